# Each rule aggregates the pod away, so that a new pod continues the same alert.
groups:
  - name: provider-traffic
    rules:
      - alert: TrafficResourceNotReady
        expr: max by (group, kind, resource_namespace, resource_name) (traffic_resource_condition_false{condition="Ready"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.resource_name }} is not Ready"
          description: Its object is missing or not usable. Read its Ready condition, then Synced.
      - alert: TrafficResourceNotSynced
        expr: max by (group, kind, resource_namespace, resource_name) (traffic_resource_condition_false{condition="Synced"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.resource_name }} is not Synced"
          description: The provider cannot do what its spec asks. Its Synced condition says why.
      # The window spans the pauses between retries. It is shorter than the wait, so that one burst passes.
      - alert: TrafficBackgroundFailing
        expr: sum by (kind, action) (rate(traffic_background_failures_total[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The provider's {{ $labels.action }} requests for kind {{ $labels.kind }} keep failing
          description: Conditions may be stale, and drift may go unseen. The provider's log has each error.
      - alert: TrafficResourceDrifted
        expr: max by (group, kind, resource_namespace, resource_name) (traffic_resource_drifted_fields) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.resource_name }} differs from its spec"
          description: Its status.drift lists the fields, and its Synced condition says why they stay.
      - alert: TrafficDriftRecurring
        expr: sum by (kind) (increase(traffic_drift_repairs_total[1h])) > 5
        labels: {severity: warning}
        annotations:
          summary: Something keeps changing objects of kind {{ $labels.kind }}
          description: Stop the other writer, or leave it its fields with spec.ignoreFields.
      - alert: TrafficDeletionStuck
        expr: time() - min by (group, kind, resource_namespace, resource_name) (traffic_resource_deleting_since_seconds) > 30 * 60
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.resource_name }} is not gone after 30 minutes"
          description: Its Synced condition says what still uses it, or what the backend answers.
      - alert: TrafficBackendThrottling
        expr: sum by (backend) (rate(traffic_throttled_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.backend }} backend keeps asking for pauses
          description: Lower requestsPerMinute in the provider config, or raise the quota.
      - alert: TrafficCertificateExpiring
        expr: min by (group, kind, resource_namespace, resource_name) (traffic_certificate_expiry_seconds) - time() < 21 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The certificate of {{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.resource_name }} has under 21 days left
          description: &renew Renew its Secret. For a managed certificate, check that each domain resolves to the balancer.
      - alert: TrafficCertificateExpiring
        expr: min by (group, kind, resource_namespace, resource_name) (traffic_certificate_expiry_seconds) - time() < 5 * 86400
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: The certificate of {{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.resource_name }} has under 5 days left
          description: *renew
