apiVersion: gcp.traffic.m.crossplane.io/v1alpha1
kind: GlobalNetworkEndpointGroup
metadata:
  name: till
  namespace: default
spec:
  forProvider:
    networkEndpointType: INTERNET_FQDN_PORT
    endpoint:
      # To take the admitted host of a Route in its place:
      # fqdnRef: {name: till}
      fqdn: origin.example.com
      port: 443
