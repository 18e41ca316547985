package openshift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/kube"
	"github.com/provider-traffic/provider-traffic/internal/pemkey"
)

// observe makes a Route ready once any router admits it under its present host.
func observe(object *kube.Object, r *remote) {
	r.Observation = observation{RouteParameters: *r.Parameters.DeepCopy(), Ingress: readIngress(object.Status)}
	if tls := r.Observation.TLS; tls != nil {
		tls.Certificate, tls.CACertificate, tls.DestinationCACertificate = "", "", ""
	}

	var objections []string
	for _, entry := range r.Observation.Ingress {
		switch verdict := admission(entry); {
		case !isCurrent(entry, object, &r.Parameters):
			objections = append(objections, fmt.Sprintf("router %s still reports the host %s", entry.RouterName, entry.Host))
		case verdict.Status == "False":
			objections = append(objections, fmt.Sprintf("router %s refused the Route: %s: %s", entry.RouterName, verdict.Reason, verdict.Message))
		case verdict.Status == "True" && r.Host == "":
			r.Host, r.Address = entry.Host, entry.RouterCanonicalHostname
		}
	}
	if r.Host == "" {
		r.NotReady = cmp.Or(strings.Join(objections, "; "), "no router has admitted the Route yet")
		return
	}
	r.Observation.Host = r.Host
	r.Note = strings.Join(objections, "; ")
}

func readIngress(text []byte) []v1alpha1.Ingress {
	var status struct {
		Ingress []v1alpha1.Ingress `json:"ingress"`
	}
	_ = json.Unmarshal(text, &status) // A missing or unreadable status admits nothing.
	slices.SortStableFunc(status.Ingress, func(a, b v1alpha1.Ingress) int { return cmp.Compare(a.RouterName, b.RouterName) })
	for _, entry := range status.Ingress {
		for i := range entry.Conditions {
			entry.Conditions[i].Message, _ = pemkey.Split(entry.Conditions[i].Message)
		}
	}
	return status.Ingress
}

func admission(entry v1alpha1.Ingress) v1alpha1.IngressCondition {
	for _, condition := range entry.Conditions {
		if condition.Type == "Admitted" {
			return condition
		}
	}
	return v1alpha1.IngressCondition{}
}

// isCurrent tells a verdict on the present host from one that lingers after a
// change. A router may put its own name in place of a generated one.
func isCurrent(entry v1alpha1.Ingress, object *kube.Object, spec *parameters) bool {
	switch {
	case entry.Host == "", strings.EqualFold(entry.Host, spec.Host):
		return true
	case spec.Host == "":
		return spec.Subdomain == "" || strings.HasPrefix(entry.Host, spec.Subdomain+".")
	default:
		return object.Annotations[annotationHostGenerated] == "true" && strings.HasPrefix(spec.Host, object.Name+"-"+object.Namespace+".")
	}
}

// admittedHost is what a reference to a Route resolves to.
func admittedHost(o *observation) string {
	if slices.ContainsFunc(o.Ingress, func(entry v1alpha1.Ingress) bool { return entry.Host == o.Host && admission(entry).Status == "True" }) {
		return o.Host
	}
	return ""
}
