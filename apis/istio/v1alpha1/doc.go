// Package v1alpha1 holds the Istio networking kinds. Each kind's parameters are the spec of the
// Istio object, field for field. Scalars are pointers and lists are omitzero, so that 0, false, ""
// and [] reach the target cluster as they were written.
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=istio.traffic.m.crossplane.io
// +versionName=v1alpha1
package v1alpha1
