package catalog

import (
	"maps"
	"net/netip"
	"slices"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// A Slot is a field that can be filled by reference, in the object that holds it.
type Slot struct {
	driver.Link

	Holder document.Object
	Field  string
}

// RefField is the name of the field that holds the slot's references.
func (s Slot) RefField() string {
	if s.Many {
		return s.Field + "Refs"
	}
	return s.Field + "Ref"
}

// SelectorField is the name of the field that holds the slot's selector.
func (s Slot) SelectorField() string { return s.Field + "Selector" }

// Values returns the slot's literal values.
func (s Slot) Values() []string { return document.Items[string](s.Holder[s.Field]) }

// Refs returns the slot's references.
func (s Slot) Refs() []document.Object {
	return document.Items[document.Object](s.Holder[s.RefField()])
}

// Slots lists the slots in a kind's parameters, whether filled or not, in a stable order.
func (k *Kind) Slots(parameters document.Object) []Slot {
	if len(k.Links) == 0 {
		return nil
	}
	var slots []Slot
	names := slices.Sorted(maps.Keys(k.Links))
	k.Parameters.Walk(parameters, func(shape *Shape, object document.Object) {
		for _, name := range names {
			if slot := (Slot{k.Links[name], object, name}); shape.Fields[slot.SelectorField()] != nil {
				slots = append(slots, slot)
			}
		}
	})
	return slots
}

// Walk visits an object of this shape, and then each object within it.
func (s *Shape) Walk(object document.Object, visit func(*Shape, document.Object)) {
	visit(s, object)
	var nested []string
	for name := range object {
		if field := s.Fields[name]; field != nil && field.element().Type == Struct {
			nested = append(nested, name)
		}
	}
	slices.Sort(nested)
	for _, name := range nested {
		for _, item := range document.Items[document.Object](object[name]) {
			s.Fields[name].element().Walk(item, visit)
		}
	}
}

func (s *Shape) element() *Shape {
	if s.Type == List {
		return s.Item
	}
	return s
}

// An Index finds things by the literal values with which other objects point at them.
type Index[T any] struct {
	items map[handle][]T
}

type handle struct {
	kind  *Kind
	value string
}

// Add records an object, given its external name and its parameters or observation.
func (x *Index[T]) Add(kind *Kind, project, externalName string, fields document.Object, item T) {
	if x.items == nil {
		x.items = map[handle][]T{}
	}
	values := []string{externalName}
	if kind.LinkField != "" {
		values = document.Items[string](fields[kind.LinkField])
	}
	if kind.AddressField != "" {
		values = append(values, document.Items[string](fields[kind.AddressField])...)
	}
	for _, value := range values {
		key := kind.handle(value, project)
		x.items[key] = append(x.items[key], item)
	}
}

// Find returns what a link's value points at, seen from an object in the project.
func (x *Index[T]) Find(link driver.Link, project, value string) []T {
	var found []T
	for _, gvk := range link.Kinds {
		found = append(found, x.items[Of(gvk).handle(value, project)]...)
	}
	return found
}

func (k *Kind) handle(value, project string) handle {
	if address, err := netip.ParseAddr(value); err == nil {
		value = address.String()
	}
	return handle{k, k.Link(project, value)}
}
