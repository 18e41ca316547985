// Package catalog describes the managed kinds to tools that handle all of them
// alike, as JSON trees: their fields, their links and their admission rules.
package catalog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/internal/engine"
	"github.com/provider-traffic/provider-traffic/internal/provider"
)

// GroupSuffix ends the API group of every managed kind.
const GroupSuffix = ".traffic.m.crossplane.io"

// A Kind is one managed kind.
type Kind struct {
	schema.GroupVersionKind
	engine.Outline

	// Definition is the engine's own view of the kind.
	Definition engine.Kind
	// Parameters and Observation are the shapes of forProvider and atProvider.
	Parameters, Observation *Shape

	admission func() (*admission, error)
}

// All returns every managed kind.
var All = sync.OnceValue(func() []*Kind {
	kinds, shapes := make([]*Kind, len(provider.Kinds)), shapes{}
	for i, definition := range provider.Kinds {
		kind := &Kind{GroupVersionKind: definition.GroupVersionKind(), Outline: definition.Outline(), Definition: definition}
		root := shapes.of(reflect.TypeOf(definition.NewResource()))
		kind.Parameters, kind.Observation = root.Fields["spec"].Fields["forProvider"].Shape, root.Fields["status"].Fields["atProvider"].Shape
		kind.admission = sync.OnceValues(kind.compile)
		kinds[i] = kind
	}
	return kinds
})

// Of returns the kind of exactly that name, or nil.
func Of(name string) *Kind {
	return find(func(k *Kind) bool { return k.Kind == name })
}

// Lookup reads a kind as people type it: singular or plural, in any case, and
// with or without its group.
func Lookup(text string) (*Kind, error) {
	name, group, _ := strings.Cut(strings.ToLower(text), ".")
	kind := find(func(k *Kind) bool {
		return (name == k.Singular() || name == k.Plural()) && strings.HasPrefix(k.Group, group)
	})
	if kind == nil {
		return nil, fmt.Errorf("there is no kind %q; the kinds are %s", text, strings.Join(Names(), ", "))
	}
	return kind, nil
}

// Names lists the kinds in lower case.
func Names() []string {
	var names []string
	for _, kind := range All() {
		names = append(names, kind.Singular())
	}
	slices.Sort(names)
	return names
}

func find(match func(*Kind) bool) *Kind {
	if i := slices.IndexFunc(All(), match); i >= 0 {
		return All()[i]
	}
	return nil
}

// Singular is the kind in lower case.
func (k *Kind) Singular() string { return strings.ToLower(k.Kind) }

// Plural is the name of the kind's API resource.
func (k *Kind) Plural() string {
	if k.Kind == "Gateway" {
		return "gateways" // The guess is gatewaies.
	}
	plural, _ := meta.UnsafeGuessKindToResource(k.GroupVersionKind)
	return plural.Resource
}

// API is the first label of the group, such as istio.
func (k *Kind) API() string { return strings.TrimSuffix(k.Group, GroupSuffix) }

// OnCluster reports whether the kind's objects live in a namespace of a target cluster.
func (k *Kind) OnCluster() bool { return k.LocationPath == "metadata.namespace" }

// NewList returns an empty list of the kind's resources.
func (k *Kind) NewList() *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(k.GroupVersion().WithKind(k.Kind + "List"))
	return list
}
