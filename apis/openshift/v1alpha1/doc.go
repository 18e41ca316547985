// Package v1alpha1 holds the OpenShift Route kind.
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=openshift.traffic.m.crossplane.io
// +versionName=v1alpha1
package v1alpha1
