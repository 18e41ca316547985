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
  - name: a condition alerts only when it stays false, also across a change of pod
    interval: 1m
    input_series:
      - {series: 'traffic_resource_condition_false{condition="Ready", resource_name="new"}', values: _x10 1x20}
      - {series: 'traffic_resource_condition_false{condition="Ready", resource_name="missing", pod="old"}', values: 1x10 stale}
      - {series: 'traffic_resource_condition_false{condition="Ready", resource_name="missing", pod="new"}', values: _x10 1x20}
      - {series: 'traffic_resource_condition_false{condition="Synced", resource_name="mended"}', values: 1x15 stale}
      - {series: 'traffic_resource_condition_false{condition="Synced", resource_name="flapping"}', values: 1x8 stale 1x20}
      - {series: 'traffic_resource_condition_false{condition="Synced", resource_name="refused", pod="old"}', values: 1x10 stale}
      - {series: 'traffic_resource_condition_false{condition="Synced", resource_name="refused", pod="new"}', values: _x10 1x20}
    promql_expr_test:
      - expr: count by (alertname, resource_name) (ALERTS{alertstate="firing"})
        eval_time: 17m
        exp_samples:
          - {labels: '{alertname="TrafficResourceNotReady", resource_name="missing"}', value: 1}
          - {labels: '{alertname="TrafficResourceNotSynced", resource_name="refused"}', value: 1}
  - name: namesakes of two groups alert apart
    interval: 1m
    input_series:
      - {series: 'traffic_resource_condition_false{condition="Ready", group="a", kind="Gateway"}', values: 1x40}
      - {series: 'traffic_resource_condition_false{condition="Ready", group="b", kind="Gateway"}', values: 1x40}
      - {series: 'traffic_resource_condition_false{condition="Synced", group="a", kind="Gateway"}', values: 1x40}
      - {series: 'traffic_resource_condition_false{condition="Synced", group="b", kind="Gateway"}', values: 1x40}
      - {series: 'traffic_resource_drifted_fields{group="a", kind="Gateway"}', values: 1x40}
      - {series: 'traffic_resource_drifted_fields{group="b", kind="Gateway"}', values: 1x40}
      - {series: 'traffic_resource_deleting_since_seconds{group="a", kind="Gateway"}', values: 0x40}
      - {series: 'traffic_resource_deleting_since_seconds{group="b", kind="Gateway"}', values: 0x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="TrafficResourceNotReady"}', value: 2}
          - {labels: '{alertname="TrafficResourceNotSynced"}', value: 2}
          - {labels: '{alertname="TrafficResourceDrifted"}', value: 2}
          - {labels: '{alertname="TrafficDeletionStuck"}', value: 2}
  - name: background failures alert only when they last, however slowly they are retried
    interval: 1m
    input_series:
      - {series: 'traffic_background_failures_total{kind="URLMap", action="list"}', values: 0+2x60}
      - {series: 'traffic_background_failures_total{kind="URLMap", action="status"}', values: 0x60}
      - {series: 'traffic_background_failures_total{kind="Route", action="status"}', values: 0 1x9 2x9 3x9 4x9 5x9 6x9}
      - {series: 'traffic_background_failures_total{kind="Route", action="watch"}', values: 0+9x10 90x50}
    promql_expr_test:
      - expr: count by (alertname, kind, action) (max_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="TrafficBackgroundFailing", kind="URLMap", action="list"}', value: 1}
          - {labels: '{alertname="TrafficBackgroundFailing", kind="Route", action="status"}', value: 1}
