// Package openshift stands in for the two parts of OpenShift that the bare
// Route CRD lacks: the API server's own rules, and a router.
package openshift

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// Domain is the suffix of generated hosts.
	Domain = "apps.example.com"
	// RouterName names the router's entry in status.ingress.
	RouterName = "default"

	// LabelNoRouter, with any value, puts a Route outside the router's shard,
	// so that a test can write its status.
	LabelNoRouter = "sandbox.traffic.crossplane.io/no-router"
	// LabelNoExternalCertificate, with any value, treats a Route as OpenShift
	// does while that feature's gate is off: the field is dropped silently.
	LabelNoExternalCertificate = "sandbox.traffic.crossplane.io/no-external-certificate"
)

// Routes is the resource that the stand-in acts on.
var Routes = schema.GroupVersionResource{Group: "route.openshift.io", Version: "v1", Resource: "routes"}

// A route holds the fields that the stand-in reads.
type route struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Host              string    `json:"host"`
		Subdomain         string    `json:"subdomain"`
		Path              string    `json:"path"`
		WildcardPolicy    string    `json:"wildcardPolicy"`
		To                *backend  `json:"to"`
		AlternateBackends []backend `json:"alternateBackends"`
		TLS               *routeTLS `json:"tls"`
	} `json:"spec"`
	Status struct {
		Ingress []ingress `json:"ingress"`
	} `json:"status"`
}

type backend struct {
	Kind string `json:"kind"`
}

type routeTLS struct {
	certificates `json:",inline"`

	Termination string `json:"termination"`
}

type certificates struct {
	Certificate              string `json:"certificate,omitempty"`
	Key                      string `json:"key,omitempty"`
	CACertificate            string `json:"caCertificate,omitempty"`
	DestinationCACertificate string `json:"destinationCACertificate,omitempty"`
	ExternalCertificate      struct {
		Name string `json:"name"`
	} `json:"externalCertificate,omitzero"`
}

func (r *route) certificates() certificates {
	if r.Spec.TLS == nil {
		return certificates{}
	}
	return r.Spec.TLS.certificates
}

type ingress struct {
	Host                    string      `json:"host,omitempty"`
	RouterName              string      `json:"routerName,omitempty"`
	RouterCanonicalHostname string      `json:"routerCanonicalHostname,omitempty"`
	WildcardPolicy          string      `json:"wildcardPolicy,omitempty"`
	Conditions              []condition `json:"conditions,omitempty"`
}

type condition struct {
	Type               string      `json:"type"`
	Status             string      `json:"status"`
	Reason             string      `json:"reason,omitempty"`
	Message            string      `json:"message,omitempty"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
}
