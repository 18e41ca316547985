# Needs a kubernetes.io/tls Secret, from cert-manager or from
#   kubectl create secret tls ledger-tls --cert tls.crt --key tls.key
apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: SSLCertificate
metadata:
  name: ledger
  namespace: default
spec:
  forProvider:
    certificateSecretRef: {name: ledger-tls, key: tls.crt}
    privateKeySecretRef: {name: ledger-tls, key: tls.key}
