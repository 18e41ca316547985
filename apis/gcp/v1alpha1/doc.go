// Package v1alpha1 holds the kinds of Google Cloud's global load balancing.
//
// A field travels under its JSON name unless its compute tag, which reads
// `compute:"name,option,..."`, says otherwise. The name is Compute Engine's; it
// may be a dotted path, or "-" for a field that is not in the object's body.
//
//	link[=C]   the value is a link; a bare name is looked up in collection C
//	default=V  unset means V, and V is sent
//	implied=V  unset means V, and V is not sent, as some load balancers refuse the field
//	empty      the empty string differs from unset
//	set        the order of the list has no meaning
//	quoted     the number travels as a string
//	single     the value travels as a list of one
//
// +kubebuilder:object:generate=true
// +groupName=gcp.traffic.m.crossplane.io
// +versionName=v1alpha1
package v1alpha1
