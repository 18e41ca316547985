# Run with make test-alerts. Time starts at zero.
rule_files: [../../cluster/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: drift alerts only when it lasts, also across a change of pod
    interval: 1m
    input_series:
      - {series: 'traffic_resource_drifted_fields{kind="Route", resource_namespace="a", resource_name="brief"}', values: 1x5 stale}
      - {series: 'traffic_resource_drifted_fields{kind="Route", resource_namespace="a", resource_name="stuck", pod="old"}', values: 2x10 stale}
      - {series: 'traffic_resource_drifted_fields{kind="Route", resource_namespace="a", resource_name="stuck", pod="new"}', values: _x10 2x20}
    promql_expr_test:
      - expr: count by (resource_name) (ALERTS{alertname="TrafficResourceDrifted", alertstate="firing"})
        eval_time: 16m
        exp_samples: [{labels: '{resource_name="stuck"}', value: 1}]
  - name: repairs and throttling alert only when they recur
    interval: 1m
    input_series:
      - {series: 'traffic_drift_repairs_total{kind="URLMap"}', values: 0+1x30}
      - {series: 'traffic_drift_repairs_total{kind="Route"}', values: 0 1x29}
      - {series: 'traffic_throttled_total{backend="gcp"}', values: 0+1x30}
      - {series: 'traffic_throttled_total{backend="rancher"}', values: 0 9x29}
    promql_expr_test:
      - expr: count by (alertname, kind, backend) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="TrafficDriftRecurring", kind="URLMap"}', value: 1}
          - {labels: '{alertname="TrafficBackendThrottling", backend="gcp"}', value: 1}
  - name: deletions and certificates alert by their age
    interval: 1m
    input_series:
      - {series: 'traffic_resource_deleting_since_seconds{kind="URLMap", resource_name="stuck"}', values: 0x40}
      - {series: 'traffic_resource_deleting_since_seconds{kind="URLMap", resource_name="recent"}', values: _x20 1200x20}
      - {series: 'traffic_certificate_expiry_seconds{kind="Route", resource_name="60-days"}', values: 5184000x40}
      - {series: 'traffic_certificate_expiry_seconds{kind="Route", resource_name="10-days"}', values: 864000x40}
      - {series: 'traffic_certificate_expiry_seconds{kind="Route", resource_name="1-day"}', values: 86400x40}
    promql_expr_test:
      - expr: count by (alertname, resource_name, severity) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="TrafficDeletionStuck", resource_name="stuck", severity="warning"}', value: 1}
          - {labels: '{alertname="TrafficCertificateExpiring", resource_name="10-days", severity="warning"}', value: 1}
          - {labels: '{alertname="TrafficCertificateExpiring", resource_name="1-day", severity="warning"}', value: 1}
          - {labels: '{alertname="TrafficCertificateExpiring", resource_name="1-day", severity="critical"}', value: 1}
