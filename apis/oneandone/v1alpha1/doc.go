// Package v1alpha1 holds the kinds of the 1&1 (IONOS) Cloud Panel API.
// +kubebuilder:object:generate=true
// +groupName=oneandone.traffic.m.crossplane.io
// +versionName=v1alpha1
package v1alpha1
