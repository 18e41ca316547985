# For the Prometheus Operator. The label comes from runtime-config.yaml.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  namespace: crossplane-system
  name: provider-traffic
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: provider-traffic
  podMetricsEndpoints:
    - port: metrics
