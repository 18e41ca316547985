// Package v1alpha1 holds the kinds for Rancher's Global DNS.
// +kubebuilder:object:generate=true
// +groupName=rancher.traffic.m.crossplane.io
// +versionName=v1alpha1
package v1alpha1
