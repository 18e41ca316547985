// Package catalog describes the managed kinds to tools that handle all of them
// alike, as JSON trees: their fields, their links and their admission rules.
package catalog

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/provider"
)

// GroupSuffix ends the API group of every managed kind.
const GroupSuffix = ".traffic.m.crossplane.io"

// A Kind is one managed kind.
type Kind struct {
	schema.GroupVersionKind
	driver.Traits

	// Title names the kind in output: Route, or Gateway.istio if another group has a Gateway too.
	Title string
	// Singular and Plural are the names that the kind's CRD gives its API resource.
	Singular, Plural string
	// Definition is the engine's own view of the kind.
	Definition *driver.Kind
	// Parameters and Observation are the shapes of forProvider and atProvider.
	Parameters, Observation *Shape

	goType    reflect.Type
	admission func() (*admission, error)
}

// All returns every managed kind.
var All = sync.OnceValue(func() []*Kind {
	kinds, shapes := make([]*Kind, len(provider.Kinds)), shapes{}
	names := crdNames()
	for i, definition := range provider.Kinds {
		kind := &Kind{GroupVersionKind: definition.GroupVersionKind, Traits: definition.Traits, Definition: definition}
		kind.Singular, kind.Plural = names[kind.GroupKind()].Singular, names[kind.GroupKind()].Plural
		kind.goType = reflect.TypeOf(definition.NewResource()).Elem()
		root := shapes.of(kind.goType)
		kind.Parameters, kind.Observation = root.Fields["spec"].Fields["forProvider"].Shape, root.Fields["status"].Fields["atProvider"].Shape
		kind.admission = sync.OnceValues(kind.compile)
		kinds[i] = kind
	}
	setTitles(kinds)
	return kinds
})

var byGroupKind = sync.OnceValue(func() map[schema.GroupKind]*Kind {
	kinds := map[schema.GroupKind]*Kind{}
	for _, kind := range All() {
		kinds[kind.GroupKind()] = kind
	}
	return kinds
})

// Of returns the kind of that group and name, whatever the version, or nil.
func Of(gvk schema.GroupVersionKind) *Kind { return byGroupKind()[gvk.GroupKind()] }

// OfObject returns the kind of a typed resource or list, or nil. It goes by the
// Go type, because an object that is about to be read has no apiVersion yet.
func OfObject(object runtime.Object) *Kind {
	t := reflect.TypeOf(object).Elem()
	for _, kind := range All() {
		if kind.goType.PkgPath() == t.PkgPath() && kind.goType.Name() == strings.TrimSuffix(t.Name(), "List") {
			return kind
		}
	}
	return nil
}

// Lookup reads a kind as people type it: singular or plural, in any case, and
// with or without the start of its group.
func Lookup(text string) (*Kind, error) { return lookup(All(), text) }

func lookup(kinds []*Kind, text string) (*Kind, error) {
	name, group, _ := strings.Cut(strings.ToLower(text), ".")
	found := slices.DeleteFunc(slices.Clone(kinds), func(k *Kind) bool {
		named := name == k.LowerCase() || name == k.Singular || name == k.Plural
		return !named || !strings.HasPrefix(k.Group, group)
	})
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("there is no kind %q; the kinds are %s", text, strings.Join(arguments(kinds), ", "))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%q fits more than one kind: write %s", text, strings.Join(arguments(found), " or "))
}

// Names lists the Argument of every kind.
func Names() []string { return arguments(All()) }

func arguments(kinds []*Kind) []string {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Argument())
	}
	slices.Sort(names)
	return names
}

// setTitles adds the API to each name that two kinds share.
func setTitles(kinds []*Kind) {
	count := map[string]int{}
	for _, kind := range kinds {
		count[kind.Kind]++
	}
	for _, kind := range kinds {
		if kind.Title = kind.Kind; count[kind.Kind] > 1 {
			kind.Title += "." + kind.API()
		}
	}
}

// Is reports whether the kind has that group and name, whatever the version.
func (k *Kind) Is(gvk schema.GroupVersionKind) bool { return k.GroupKind() == gvk.GroupKind() }

// LowerCase is the kind's name in lower case.
func (k *Kind) LowerCase() string { return strings.ToLower(k.Kind) }

// Argument is the usual way to name the kind on a command line.
func (k *Kind) Argument() string { return strings.ToLower(k.Title) }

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
