package kube

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/pemkey"
)

// An Object is an object of the target cluster, in the form in which it is cached.
type Object struct {
	// ObjectMeta has no managedFields. An update without them keeps the server's.
	metav1.ObjectMeta
	Spec, Status json.RawMessage
	// Writer is the last manager, other than us, of anything but the status.
	Writer string
}

// wireObject is an object as the API server sends it.
type wireObject struct {
	Kind     string `json:"kind"`
	Metadata struct {
		metav1.ObjectMeta
		// ManagedFields hides ObjectMeta's, so that the sets of fields are skipped, not decoded.
		ManagedFields []struct {
			Manager     string `json:"manager"`
			Subresource string `json:"subresource"`
			Time        string `json:"time"`
		} `json:"managedFields"`
	} `json:"metadata"`
	Spec   json.RawMessage `json:"spec"`
	Status json.RawMessage `json:"status"`

	// A Status may come in place of the object.
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (w *wireObject) compact() *Object {
	object := &Object{ObjectMeta: w.Metadata.ObjectMeta, Spec: w.Spec, Status: w.Status}
	if object.Spec == nil {
		// Istio's CRDs do not require a spec.
		object.Spec = json.RawMessage("{}")
	}
	latest := ""
	for _, entry := range w.Metadata.ManagedFields {
		// The times are in UTC, so they sort as text.
		if entry.Manager != manager && entry.Subresource == "" && entry.Time >= latest {
			object.Writer, latest = entry.Manager, entry.Time
		}
	}
	return object
}

// outgoing is the body of a create or an update.
type outgoing struct {
	APIVersion string             `json:"apiVersion"`
	Kind       string             `json:"kind"`
	Metadata   *metav1.ObjectMeta `json:"metadata"`
	Spec       any                `json:"spec"`
}

// IsApplyRecord reports whether an annotation is a tool's copy of the whole manifest, secrets included.
func IsApplyRecord(annotation string) bool {
	return annotation == corev1.LastAppliedConfigAnnotation || annotation == "kapp.k14s.io/original"
}

// visibleMetadata leaves out the mark and every annotation that may hold a secret.
func (o *Object) visibleMetadata(secrets []string) *traffic.ObjectMetadata {
	visible := &traffic.ObjectMetadata{Namespace: o.Namespace, Labels: maps.Clone(o.Labels)}
	for key, value := range o.Annotations {
		quotes := func(secret string) bool { return strings.Contains(value, secret) }
		if key == traffic.AnnotationMark || IsApplyRecord(key) || pemkey.In(value) || slices.ContainsFunc(secrets, quotes) {
			continue
		}
		if visible.Annotations == nil {
			visible.Annotations = map[string]string{}
		}
		visible.Annotations[key] = value
	}
	return visible
}
