package plan

import (
	"maps"
	"slices"
	"strings"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// A LinkValue is one value of a field in driver.Traits.Links.
type LinkValue struct{ Field, Value string }

// LinksOnlyIn lists the links that some parameters have and others, which may be nil, lack.
func LinksOnlyIn(kind *driver.Kind, these, others *driver.Parameters) (links []LinkValue) {
	if len(kind.Links) == 0 || these == nil {
		return nil
	}
	seen := map[string]bool{}
	if others != nil {
		eachLink(kind, others.Fields, func(link LinkValue) { seen[link.Value] = true })
	}
	eachLink(kind, these.Fields, func(link LinkValue) {
		if !seen[link.Value] {
			links, seen[link.Value] = append(links, link), true
		}
	})
	slices.SortFunc(links, func(a, b LinkValue) int { return strings.Compare(a.Value, b.Value) })
	return links
}

func eachLink(kind *driver.Kind, object document.Object, visit func(LinkValue)) {
	for field, value := range object {
		if _, isLink := kind.Links[field]; isLink {
			for _, text := range document.Items[string](value) {
				visit(LinkValue{Field: field, Value: text})
			}
		}
		for _, child := range document.Items[document.Object](value) {
			eachLink(kind, child, visit)
		}
	}
}

// keepLinks returns want with every member that the object's lists of links have now.
// It is for while a member is not Ready, which may be meant to take over from any of them.
func keepLinks(in *Input, want, have document.Object) document.Object {
	want = maps.Clone(want)
	for field, link := range in.Kind.Links {
		if !link.Many || have[field] == nil {
			continue
		}
		var list []any
		for _, value := range slices.Concat(document.Items[string](have[field]), document.Items[string](want[field])) {
			if value = in.renewed(value); !slices.Contains(list, any(value)) {
				list = append(list, value)
			}
		}
		want[field] = list
	}
	return want
}

// renewed returns what the resource that once supplied a value supplies now. Any other value stays as it is.
func (in *Input) renewed(value string) string {
	for _, was := range in.Record.References {
		for _, is := range in.Desired.References {
			if was.Value == value && was.Kind == is.Kind && was.Name == is.Name {
				return is.Value
			}
		}
	}
	return value
}

// linkedReferences returns the references to keep on record, where they keep their resources from being deleted.
func linkedReferences(in *Input, p *Plan) []traffic.ResolvedReference {
	switch {
	case p.Differs():
		return addReferences(in.Record.References, in.Desired.References) // The object may still hold the old links.
	case in.Desired.Pending == nil:
		return in.Desired.References
	}
	held := LinksOnlyIn(in.Kind, p.Have, nil)
	return addReferences(slices.DeleteFunc(slices.Clone(in.Record.References), func(reference traffic.ResolvedReference) bool {
		return !slices.ContainsFunc(held, func(link LinkValue) bool { return link.Value == reference.Value })
	}), in.Desired.References)
}

func addReferences(to, references []traffic.ResolvedReference) []traffic.ResolvedReference {
	to = slices.Clip(to)
	for _, reference := range references {
		if !slices.Contains(to, reference) {
			to = append(to, reference)
		}
	}
	return to
}
