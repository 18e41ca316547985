apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: webendpoint
spec:
  compositeTypeRef:
    apiVersion: platform.traffic.crossplane.io/v1alpha1
    kind: WebEndpoint
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: crossplane-contrib-function-go-templating
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- /* Every value passes through toJson, so that a user's text stays text. */}}
            {{- $xr := .observed.composite.resource }}
            {{- $spec := $xr.spec }}
            {{- $observed := .observed.resources | default dict }}
            {{- $owner := $xr.metadata }}
            {{- if not $owner.namespace }}
              {{- $owner = $spec.claimRef }}
              {{- if not $owner }}{{ fail "an XWebEndpoint needs a claim: create a WebEndpointClaim, or a WebEndpoint" }}{{ end }}
            {{- end }}

            {{- /* Namespaces share GCP projects and accounts, so the name has a hash. It has no UID, so it survives a restore. */}}
            {{- $hash := printf "%s/%s/%s" $xr.kind $owner.namespace $owner.name | sha256sum | trunc 10 }}
            {{- $name := printf "web-%s-%s" ($owner.name | replace "." "-" | trunc 36) $hash }}
            {{- $c := dict "name" $name "namespace" $owner.namespace "config" $spec.providerConfigRef "observed" $observed "composed" dict }}

            {{- /* Starts a managed resource, up to forProvider, and records it for the status. */}}
            {{- define "resource" }}
              {{- $c := index . 0 }}{{ $id := index . 1 }}{{ $backend := index . 2 }}{{ $kind := index . 3 }}
              {{- $_ := set $c.composed $id $kind }}
            ---
            apiVersion: {{ $backend }}.traffic.m.crossplane.io/v1alpha1
            kind: {{ $kind }}
            metadata:
              namespace: {{ toJson $c.namespace }}
              name: {{ hasPrefix "redirect" $id | ternary "-redirect" "" | print $c.name | toJson }}
              annotations:
                {{ setResourceNameAnnotation $id }}
                gotemplating.fn.crossplane.io/ready: {{ (dig $id dict $c.observed | getResourceCondition "Ready").Status | toJson }}
            spec:
              providerConfigRef: {{ toJson $c.config }}
              forProvider:
            {{- end }}

            {{- /* The cluster's ingress. The router is outside the mesh, so with a mesh it must go through the gateway. */}}
            {{- template "resource" (list $c "route" "openshift" "Route") }}
                host: {{ toJson $spec.host }}
                {{- with $spec.mesh }}
                {{- with .gateway.namespace }}
                metadata: {namespace: {{ toJson . }}}
                {{- end }}
                to: {name: {{ toJson .gateway.service }}}
                port: {targetPort: http2}
                {{- else }}
                to: {name: {{ toJson $spec.service.name }}}
                port: {targetPort: {{ toJson $spec.service.port }}}
                {{- end }}
                tls:
                  termination: edge
                  insecureEdgeTerminationPolicy: Redirect
                  {{- with $spec.tlsSecretName }}
                  secretRef: {name: {{ toJson . }}}
                  {{- end }}
            {{- $router := "" }}
            {{- range $ingress := dig "route" "resource" "status" "atProvider" "ingress" list $observed }}
              {{- range $ingress.conditions }}
                {{- if and (eq .type "Admitted") (eq .status "True") }}{{ $router = $router | default $ingress.routerCanonicalHostname }}{{ end }}
              {{- end }}
            {{- end }}
            {{- $address := $router }}

            {{- with $mesh := $spec.mesh }}
            {{- template "resource" (list $c "gateway" "istio" "Gateway") }}
                selector: {{ toJson $mesh.gateway.selector }}
                servers:
                  - port: {number: 80, name: http, protocol: HTTP}
                    hosts: [{{ print "./" $spec.host | toJson }}]

            {{- $weights := dict $mesh.version 100 }}
            {{- with $mesh.canary }}{{ $weights = dict $mesh.version (sub 100 .weight) .version .weight }}{{ end }}
            {{- $subsets := dict }}
            {{- $destinations := list }}
            {{- range $version, $weight := $weights }}
              {{- $subset := printf "%s-%s" (regexReplaceAll "[^a-z0-9]" (lower $version) "-" | trunc 40) (sha256sum $version | trunc 6) }}
              {{- $_ := set $subsets $subset (dict "name" $subset "labels" (dict "version" $version)) }}
              {{- $destination := dict "host" $spec.service.name "subset" $subset "port" (dict "number" $spec.service.port) }}
              {{- $destinations = append $destinations (dict "destination" $destination "weight" $weight) }}
            {{- end }}

            {{- /* Istio answers 503 for a subset that is missing. So a subset is stored before it gets requests, and stays while it does. */}}
            {{- $http := list (dict "route" $destinations) }}
            {{- $stored := dict }}
            {{- range dig "subsets" "resource" "status" "atProvider" "subsets" list $observed }}{{ $_ := set $stored .name . }}{{ end }}
            {{- $previous := dig "split" "resource" "spec" "forProvider" "http" list $observed }}
            {{- range keys $subsets }}
              {{- if and $previous (not (hasKey $stored .)) }}{{ $http = $previous }}{{ end }}
            {{- end }}
            {{- range concat $previous (dig "split" "resource" "status" "atProvider" "http" list $observed) }}
              {{- range .route }}
                {{- with get $stored (dig "destination" "subset" "" .) }}{{ $_ := merge $subsets (dict .name .) }}{{ end }}
              {{- end }}
            {{- end }}

            {{- template "resource" (list $c "subsets" "istio" "DestinationRule") }}
                host: {{ toJson $spec.service.name }}
                subsets:
                  {{- range $subsets }}
                  - {{ toJson . }}
                  {{- end }}
            {{- template "resource" (list $c "split" "istio" "VirtualService") }}
                hosts: [{{ toJson $spec.host }}]
                gateways: [{{ toJson $name }}]
                http: {{ toJson $http }}
            {{- end }}

            {{- $balancer := $spec.balancer | default dict }}
            {{- with $balancer.oneandone }}
            {{- $address = dig "balancer" "resource" "status" "atProvider" "address" "" $observed }}
            {{- template "resource" (list $c "balancer" "oneandone" "LoadBalancer") }}
                datacenter: {{ toJson .datacenter }}
                serverIps: {{ toJson .serverIps }}
                rules:
                  - {protocol: TCP, portBalancer: 80, portServer: 80}
                  - {protocol: TCP, portBalancer: 443, portServer: 443}
            {{- end }}

            {{- $origin := "" }}
            {{- if hasKey $balancer "gcp" }}
            {{- $address = dig "address" "resource" "status" "atProvider" "address" "" $observed }}
            {{- $ref := dict "name" $name | toJson }}
            {{- $redirect := dict "name" (print $name "-redirect") | toJson }}
            {{- /* The last origin is kept while no router reports one. */}}
            {{- $origin = coalesce $balancer.gcp.origin $router (dig "origin" "resource" "spec" "forProvider" "endpoint" "fqdn" "" $observed) }}
            {{- template "resource" (list $c "origin" "gcp" "GlobalNetworkEndpointGroup") }}
                networkEndpointType: INTERNET_FQDN_PORT
                defaultPort: 443
                {{- with $origin }}
                endpoint: {fqdn: {{ toJson . }}}
                {{- end }}
            {{- template "resource" (list $c "backend" "gcp" "BackendService") }}
                loadBalancingScheme: EXTERNAL_MANAGED
                protocol: HTTPS
                enableCdn: {{ toJson $balancer.gcp.cdn }}
                backend: [{groupRef: {{ $ref }}}]
            {{- template "resource" (list $c "url-map" "gcp" "URLMap") }}
                defaultServiceRef: {{ $ref }}
            {{- template "resource" (list $c "certificate" "gcp" "ManagedSSLCertificate") }}
                managed: {domains: [{{ toJson $spec.host }}]}
            {{- template "resource" (list $c "proxy" "gcp" "TargetHTTPSProxy") }}
                urlMapRef: {{ $ref }}
                sslCertificatesRefs: [{name: {{ toJson $name }}, kind: ManagedSSLCertificate}]
            {{- template "resource" (list $c "address" "gcp" "GlobalAddress") }}
                addressType: EXTERNAL
            {{- template "resource" (list $c "rule" "gcp" "GlobalForwardingRule") }}
                loadBalancingScheme: EXTERNAL_MANAGED
                portRange: "443"
                ipAddressRef: {{ $ref }}
                targetRef: {name: {{ toJson $name }}, kind: TargetHTTPSProxy}
            {{- template "resource" (list $c "redirect-map" "gcp" "URLMap") }}
                defaultUrlRedirect: {httpsRedirect: true, stripQuery: false, redirectResponseCode: PERMANENT_REDIRECT}
            {{- template "resource" (list $c "redirect-proxy" "gcp" "TargetHTTPProxy") }}
                urlMapRef: {{ $redirect }}
            {{- template "resource" (list $c "redirect-rule" "gcp" "GlobalForwardingRule") }}
                loadBalancingScheme: EXTERNAL_MANAGED
                portRange: "80"
                ipAddressRef: {{ $ref }}
                targetRef: {name: {{ print $name "-redirect" | toJson }}, kind: TargetHTTPProxy}
            {{- end }}

            {{- with $spec.dns }}
            {{- template "resource" (list $c "dns" "rancher" "GlobalDNS") }}
                fqdn: {{ .fqdn | default $spec.host | toJson }}
                providerId: {{ toJson .providerId }}
                projectIds: {{ toJson .projectIds }}
                ttl: {{ toJson .ttl }}
            {{- end }}

            {{- /* Crossplane passes no message of a composed resource up, so a condition of our own does. */}}
            {{- $failures := list }}
            {{- $waits := list }}
            {{- range $id, $kind := $c.composed }}
              {{- $resource := dig $id dict $observed }}
              {{- $synced := getResourceCondition "Synced" $resource }}
              {{- $ready := getResourceCondition "Ready" $resource }}
              {{- $subject := printf "%s %s" $kind (dig "resource" "metadata" "name" $name $resource) }}
              {{- if and (eq $synced.Status "False") (not (has (toString $synced.Reason) (list "Waiting" "Throttled"))) }}
                {{- $failures = append $failures (printf "%s: %s" $subject ($synced.Message | default $synced.Reason)) }}
              {{- else if or (ne $synced.Status "True") (ne $ready.Status "True") }}
                {{- $waits = append $waits (printf "%s: %s" $subject (coalesce $synced.Message $ready.Message "not ready yet")) }}
              {{- end }}
            {{- end }}
            {{- with getResourceCondition "Synced" $xr }}
              {{- if and (eq .Status "False") (hasPrefix "Unsynced resources" .Message) }}
                {{- $failures = append $failures (printf "%s: see the events of %s %s" .Message $xr.kind $xr.metadata.name) }}
              {{- end }}
            {{- end }}
            {{- $originless := and (hasKey $balancer "gcp") (not (dig "origin" "resource" "status" "atProvider" "endpoint" "fqdn" "" $observed)) }}
            {{- if and $originless (not $waits) }}
              {{- $waits = list ($origin | empty | ternary "no router has reported its name: set balancer.gcp.origin" "the balancer has no origin yet") }}
            {{- end }}
            ---
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: ClaimConditions
            conditions:
              - type: ResourcesHealthy
                target: CompositeAndClaim
                {{- if $failures }}
                status: "False"
                reason: Failed
                message: {{ join "; " $failures | toJson }}
                {{- else if $waits }}
                status: "False"
                reason: Waiting
                message: {{ join "; " $waits | toJson }}
                {{- else }}
                status: "True"
                reason: Healthy
                {{- end }}

            {{- $url := print "https://" $spec.host }}
            ---
            apiVersion: {{ $xr.apiVersion }}
            kind: {{ $xr.kind }}
            {{- if $originless }}
            metadata:
              annotations: {gotemplating.fn.crossplane.io/ready: "False"}
            {{- end }}
            status:
              url: {{ toJson $url }}
              {{- with $address }}
              address: {{ toJson . }}
              {{- end }}
              {{- with dig "certificate" "resource" "status" "atProvider" "status" "" $observed }}
              certificate: {{ toJson . }}
              {{- end }}

            {{- /* Only a claim has connection details of its own. A namespaced composite composes a Secret. */}}
            ---
            {{- if $xr.metadata.namespace }}
            apiVersion: v1
            kind: Secret
            metadata:
              name: {{ printf "%s-webendpoint" $owner.name | toJson }}
              annotations:
                {{ setResourceNameAnnotation "connection" }}
                gotemplating.fn.crossplane.io/ready: "True"
            {{- else }}
            apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
            kind: CompositeConnectionDetails
            {{- end }}
            data:
              host: {{ b64enc $spec.host | toJson }}
              url: {{ b64enc $url | toJson }}
              {{- with $address }}
              address: {{ b64enc . | toJson }}
              {{- end }}
