package paths

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// followNameLinks connects the objects of a cluster, which know each other only by host and name.
func followNameLinks(vertices []*vertex) {
	x := clusterIndex{byName: map[key]*vertex{}, byHost: map[string][]*vertex{}}
	for _, v := range vertices {
		x.add(v)
	}
	for _, v := range vertices {
		if len(v.kind.Tree.NameLinks) == 0 {
			continue
		}
		v.kind.Parameters.Walk(v.fields, func(_ *catalog.Shape, object document.Object) {
			for _, link := range v.kind.Tree.NameLinks {
				for _, to := range x.follow(link, document.Lookup(object, link.Path), v.location) {
					v.pointsAt(to)
				}
			}
		})
	}
}

func (v *vertex) texts(field string) []string { return document.Items[string](v.fields[field]) }

// A clusterIndex holds resources by their object's namespace/name, and by the hosts that they apply to.
type clusterIndex struct {
	byName map[key]*vertex
	byHost map[string][]*vertex
}

func (x clusterIndex) add(v *vertex) {
	x.byName[key{v.kind, v.location + "/" + cmp.Or(meta.GetExternalName(v.resource), v.Name)}] = v
	for _, host := range v.texts(v.kind.Tree.HostsField) {
		host = qualify(host, v.location)
		x.byHost[host] = append(x.byHost[host], v)
	}
}

// follow returns what the value of a link's field points at, seen from a namespace.
func (x clusterIndex) follow(link driver.NameLink, value any, namespace string) (found []*vertex) {
	texts := document.Items[string](value)
	for _, object := range document.Items[document.Object](value) {
		texts = append(texts, cmp.Or(document.Get[string](object, "namespace"), namespace)+"/"+document.Get[string](object, "name"))
	}
	for _, text := range texts {
		switch {
		case text == "":
		case link.ByHost:
			found = append(found, x.serving(link.Kinds, qualify(text, namespace))...)
		case strings.Contains(text, "/"):
			found = append(found, x.named(link.Kinds, text)...)
		default:
			found = append(found, x.named(link.Kinds, namespace+"/"+text)...)
		}
	}
	return found
}

func (x clusterIndex) named(kinds []schema.GroupVersionKind, name string) (found []*vertex) {
	for _, gvk := range kinds {
		if v := x.byName[key{catalog.Of(gvk), name}]; v != nil {
			found = append(found, v)
		}
	}
	return found
}

// serving returns the resources with the most specific match for a host, as Istio chooses.
func (x clusterIndex) serving(kinds []schema.GroupVersionKind, host string) (found []*vertex) {
	for {
		for _, v := range x.byHost[host] {
			if slices.ContainsFunc(kinds, v.kind.Is) {
				found = append(found, v)
			}
		}
		if len(found) > 0 || host == "*" {
			return found
		}
		_, parent, _ := strings.Cut(strings.TrimPrefix(host, "*."), ".")
		host = strings.TrimSuffix("*."+parent, ".")
	}
}

// qualify spells out a Service's short name, which is relative to the namespace of the object that uses it.
func qualify(host, namespace string) string {
	if host != "*" && !strings.Contains(host, ".") {
		host += "." + namespace + ".svc.cluster.local"
	}
	return strings.ToLower(host)
}
