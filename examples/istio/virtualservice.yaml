apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: VirtualService
metadata:
  name: till
  namespace: default
spec:
  # A rollout controller may move the weights; all else is put back if it changes.
  ignoreFields:
    - http[*].route[*].weight
  forProvider:
    hosts: [till, till.example.com]
    gateways: [mesh, edge]
    http:
      - name: main
        timeout: 4s
        retries: {attempts: 2, perTryTimeout: 1s}
        route:
          - destination: {host: till, subset: stable}
            weight: 90
          - destination: {host: till, subset: canary}
            weight: 10
