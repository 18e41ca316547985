apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-traffic
spec:
  # A fixed name keeps bindings and workload identities valid across upgrades.
  serviceAccountTemplate:
    metadata:
      name: provider-traffic
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: provider-traffic
        spec:
          securityContext:
            runAsNonRoot: true
            runAsUser: 2000
            runAsGroup: 2000
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: package-runtime
              args:
                # The old and the new pod overlap during an upgrade.
                - --leader-election
                - --health-probe-bind-address=:8081
              env:
                # Makes the garbage collector work harder before the limit kills the pod.
                - name: GOMEMLIMIT
                  value: 900MiB
              resources:
                requests: {cpu: 50m, memory: 128Mi}
                limits: {memory: 1Gi}
              livenessProbe:
                httpGet: {path: /healthz, port: 8081}
                timeoutSeconds: 5
                failureThreshold: 6
              readinessProbe:
                httpGet: {path: /readyz, port: 8081}
                timeoutSeconds: 5
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
