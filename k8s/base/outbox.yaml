apiVersion: apps/v1
kind: Deployment
metadata:
  name: outbox
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: outbox
  template:
    metadata:
      labels:
        app.kubernetes.io/name: outbox
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: outbox
      containers:
        - name: outbox
          image: superagent
          args: [serve, outbox]
          envFrom:
            - secretRef: { name: stores }
            - secretRef: { name: platforms }
            - secretRef: { name: metrics, optional: true }
          ports:
            - { name: http, containerPort: 8423 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: outbox
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: outbox
