# On its own, so that a pool for pinned repositories can be made from it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - executor-pool.yaml
