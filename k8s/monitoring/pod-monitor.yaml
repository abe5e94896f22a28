apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: superagent
spec:
  selector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [ingest, engine, executor-pool, outbox]
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials: { name: metrics, key: SUPERAGENT_METRICS_TOKEN }
