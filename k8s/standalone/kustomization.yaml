# The base with a Postgres and a Redis of its own. Neither is replicated, and backups are yours to take.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: superagent
resources:
  - ../base
  - postgres.yaml
  - redis.yaml
  - network-policy.yaml
patches:
  - target: { kind: NetworkPolicy, name: to-stores }
    patch: |
      - op: add
        path: /spec/egress/0/to
        value: [{ podSelector: { matchLabels: { app.kubernetes.io/component: store } } }]
