package importer

import (
	"slices"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// link turns the values that point at other objects of the batch into references.
func (b *Batch) link() {
	var index catalog.Index[*Object]
	for _, o := range b.Objects {
		index.Add(o.Kind, o.Location, o.ExternalName, o.Parameters, o)
	}
	for _, o := range b.Objects {
		for _, slot := range o.Kind.Slots(o.Parameters) {
			if refs := references(&index, o, slot); refs != nil {
				delete(slot.Holder, slot.Field)
				slot.Holder[slot.RefField()] = oneOrAll(slot, refs)
			} else if values := slot.Values(); len(values) > 0 && o.Kind.API() == "gcp" {
				paths := make([]any, len(values))
				for i, value := range values {
					// A state's links can start with a custom endpoint or an older API version.
					paths[i] = wire.Path(value, o.Location, "")
				}
				slot.Holder[slot.Field] = oneOrAll(slot, paths)
			}
		}
	}
}

// references returns nil unless each of the slot's values names exactly one
// resource, as a field takes either values or references.
func references(index *catalog.Index[*Object], from *Object, slot catalog.Slot) []any {
	var refs []any
	for _, value := range slot.Values() {
		found := slices.DeleteFunc(index.Find(slot.Link, from.Location, value), func(to *Object) bool { return to.Namespace != from.Namespace })
		if len(found) != 1 {
			return nil
		}
		ref := document.Object{"name": found[0].Name}
		if len(slot.Kinds) > 1 {
			ref["kind"] = found[0].Kind.Kind
		}
		refs = append(refs, ref)
	}
	return refs
}

func oneOrAll(slot catalog.Slot, items []any) any {
	if slot.Many {
		return items
	}
	return items[0]
}
