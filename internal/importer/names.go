package importer

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
)

// maxStem leaves room for what tells namesakes apart, and for the suffix of a Secret.
const maxStem = 150

var outsideNames = regexp.MustCompile(`[^a-z0-9]+`)

// name gives each resource a valid name that no other of its kind and namespace
// has. A name comes from the object, not from its place in the input, wherever
// that is enough: a second import must not swap two resources.
func (b *Batch) name() {
	type key struct {
		kind            *catalog.Kind
		namespace, name string
	}
	wanted := make(map[key]int, len(b.Objects))
	for _, o := range b.Objects {
		o.Name = cmp.Or(valid(cmp.Or(o.Name, o.ExternalName)), valid(o.ExternalName), o.Kind.LowerCase())
		wanted[key{o.Kind, o.Namespace, o.Name}]++
	}
	taken := map[key]bool{}
	for _, o := range b.Objects {
		if wanted[key{o.Kind, o.Namespace, o.Name}] == 1 {
			continue
		}
		stem := valid(o.Name[:min(len(o.Name), maxStem)] + "-" + cmp.Or(o.Location, o.ExternalName))
		k := key{o.Kind, o.Namespace, stem}
		for n := 2; wanted[k] > 0 || taken[k]; n++ {
			k.name = stem + "-" + strconv.Itoa(n)
		}
		o.Name, taken[k] = k.name, true
	}
}

// valid returns a name as it is if a resource can have it, and otherwise the nearest that it can.
func valid(name string) string {
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	name = outsideNames.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), maxStem)], "-")
}
