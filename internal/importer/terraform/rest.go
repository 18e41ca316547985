package terraform

import (
	"cmp"
	"maps"
	"strings"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

func rancher(c *conversion) error {
	name := c.take("name")
	_, idName, _ := strings.Cut(c.take("id"), ":")
	for _, service := range []string{"route53", "cloudflare", "alidns"} {
		if config := document.Take[any](c.attributes, service+"_config"); config != nil {
			c.attributes[service] = config
		}
	}
	// Terraform takes the zone type in any case.
	if route53 := block(c.attributes, "route53"); route53 != nil {
		route53["zone_type"] = strings.ToLower(document.Get[string](route53, "zone_type"))
	}
	mark, _ := document.Get[document.Object](c.attributes, "annotations")[traffic.AnnotationMark].(string)
	for _, field := range []string{"labels", "annotations"} {
		maps.DeleteFunc(document.Get[document.Object](c.attributes, field), func(key string, _ any) bool {
			return strings.Contains(key, "cattle.io/") || key == traffic.AnnotationMark
		})
	}
	o, err := c.fit(c.attributes, []string{"cloudflare.proxySetting"}, "dns_provider")
	if err != nil {
		return err
	}
	o.ExternalName, o.Mark = cmp.Or(idName, name), mark
	return nil
}

func loadBalancer(c *conversion) error {
	id := c.take("id")
	description, mark := driver.CutMark(c.take("description"))
	o, err := c.fit(c.attributes, nil, "id", "ip")
	if err != nil {
		return err
	}
	o.ExternalName, o.Name, o.Mark = id, document.Get[string](o.Parameters, "name"), mark.String()
	if description != "" {
		o.Parameters["description"] = description
	}
	return nil
}
