package engine

import "k8s.io/apimachinery/pkg/runtime/schema"

// A Kind is a Definition of any type.
type Kind interface {
	GroupVersionKind() schema.GroupVersionKind
}

// GroupVersionKind identifies the kind.
func (d *Definition[P, O, W]) GroupVersionKind() schema.GroupVersionKind {
	return d.New().GetObjectKind().GroupVersionKind()
}
