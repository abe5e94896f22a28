# An example: one replica for every three Tickets that hold or await a slot. It needs the rules in
# ../monitoring, and prometheus-adapter with this among its `externalRules`:
#
#   - seriesQuery: superagent:slots_wanted
#     metricsQuery: max(<<.Series>>{<<.LabelMatchers>>})
#     resources: { namespaced: false }
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: executor-pool
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: executor-pool }
  # The Router runs in these replicas, so with none no Ticket would come to wait.
  minReplicas: 1
  maxReplicas: 10
  metrics:
    - type: External
      external:
        metric:
          name: superagent:slots_wanted
          selector:
            matchExpressions:
              - { key: pool, operator: DoesNotExist }
        # Keep it equal to the setting execution.slotsPerReplica.
        target: { type: AverageValue, averageValue: '3' }
  behavior:
    # A replica that is removed hands its Tickets on, and they must prepare their directories again.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - { type: Pods, value: 1, periodSeconds: 300 }
