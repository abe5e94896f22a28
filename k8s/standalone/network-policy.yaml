apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: stores
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: store
  policyTypes: [Ingress]
  ingress:
    - ports:
        - { port: 5432 }
        - { port: 6379 }
      from:
        - podSelector: {}
