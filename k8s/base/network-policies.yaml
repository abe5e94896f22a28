# Nothing goes in or out but what is named here. Add a policy of your own for a GitHub Enterprise
# Server, a model or a package registry on a private address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: dns-only
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53, protocol: TCP }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-stores
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [migrate, ingest, engine, executor-pool, outbox]
  policyTypes: [Egress]
  egress:
    # Any address, since only you know theirs. Narrow it: the sandbox shares its pod's network.
    - ports:
        - { port: 5432 }
        - { port: 6379 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-internet
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [ingest, engine, executor-pool, outbox]
  policyTypes: [Egress]
  egress:
    - ports:
        - { port: 443 }
      to:
        - ipBlock:
            cidr: 0.0.0.0/0
            # Private networks, and the ranges where clouds serve a node's credentials.
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
---
# Label the namespaces of your ingress controller and of Prometheus.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-labelled-namespaces
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [ingest, engine, executor-pool, outbox]
  policyTypes: [Ingress]
  ingress:
    - ports:
        - { port: http }
      from:
        - namespaceSelector:
            matchLabels:
              superagent-access: 'true'
