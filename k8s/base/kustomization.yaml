# The four services, for a Postgres and a Redis that you run elsewhere: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: superagent
labels:
  - pairs:
      app.kubernetes.io/part-of: superagent
    includeTemplates: true
resources:
  - namespace.yaml
  - migrate.yaml
  - ingest.yaml
  - engine.yaml
  - outbox.yaml
  - executor-pool
  - network-policies.yaml
