# An example: replicas that run only the repositories whose `pool` setting is `payments`.
# List a copy for each pool among your overlay's resources.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: superagent
nameSuffix: -payments
labels:
  - pairs:
      app.kubernetes.io/instance: payments
    includeSelectors: true
resources:
  - ../base/executor-pool
patches:
  - patch: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: executor-pool
      spec:
        template:
          spec:
            containers:
              - name: executor-pool
                env:
                  - { name: SUPERAGENT_POOL, value: payments }
