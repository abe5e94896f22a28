# Every engine replica reports the same stored gauges, hence `max`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: superagent
spec:
  groups:
    - name: superagent
      rules:
        - record: superagent:slots_wanted
          expr: sum by (pool) (max by (pool, state) (superagent_slots{state=~"held|awaited"}))

        - alert: SuperagentDown
          expr: absent(superagent_paused)
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: No engine answers, or none can reach Postgres.

        - alert: SuperagentIntakeBehind
          expr: max(superagent_event_lag_seconds) > 300
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: Events are stored but not settled. Look at the engine's log and at Redis.

        - alert: SuperagentEffectsBehind
          expr: max by (kind) (superagent_effect_lag_seconds) > 300
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: A {{ $labels.kind }} is due and has not run. Look at Redis and at its workers.

        - alert: SuperagentProblem
          expr: max by (kind) (superagent_problems{severity="problem"}) > 0
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: The Overview shows a {{ $labels.kind }} problem, with its cause.

        - alert: SuperagentParked
          expr: max(superagent_parked) > 0
          for: 30m
          labels: { severity: warning }
          annotations:
            summary: An event or Effect keeps failing, and waits on the Overview for Retry.

        - alert: SuperagentTicketsWaiting
          expr: max by (pool) (superagent_slots{state="awaited"}) > 0 unless on () superagent_paused == 1
          for: 1h
          labels: { severity: warning }
          annotations:
            summary: Tickets have been waiting for slots for an hour. Add executor-pool replicas.

        - alert: SuperagentSlowToAcknowledge
          expr: histogram_quantile(0.5, sum by (le) (rate(superagent_acknowledgement_seconds_bucket[1h]))) > 120
          for: 30m
          labels: { severity: warning }
          annotations:
            summary: Most requests wait over two minutes. Look at the webhook and at the model.

        - alert: SuperagentGitHubQuotaLow
          expr: >-
            min by (account) (superagent_github_quota{state="remaining"})
            < 0.1 * max by (account) (superagent_github_quota{state="limit"})
          for: 10m
          labels: { severity: warning }
          annotations:
            summary: Under a tenth of GitHub's hourly quota is left. Poll less often, or use an App.
