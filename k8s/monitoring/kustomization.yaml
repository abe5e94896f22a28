# For the Prometheus Operator. Without it, the `spec` of alerts.yaml is a plain rule file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: superagent
resources:
  - pod-monitor.yaml
  - alerts.yaml
