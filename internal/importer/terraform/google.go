package terraform

import (
	"cmp"
	"maps"
	"strings"

	gcp "github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/importer"
)

// googleComputed lists the attributes that only report, besides those in an observation.
var googleComputed = []string{
	"fingerprint", "label_fingerprint", "effective_labels", "name_prefix", "private_key_wo_version",
	"address_id", "certificate_id", "forwarding_rule_id", "map_id", "proxy_id", "oauth2_client_secret_sha256",
}

func google(c *conversion) error {
	name, project := c.take("name"), c.project()
	policy := c.take("deletion_policy")
	description, mark := driver.CutMark(c.take("description"))
	importer.EnableOldIAP(c.attributes)
	labels := googleLabels(c.attributes)

	o, err := c.fit(c.attributes, c.kind.Import.TerraformZeros, googleComputed...)
	if err != nil {
		return err
	}
	o.ExternalName, o.Location, o.Mark = name, project, mark.String()
	o.Orphan = policy == "ABANDON" || policy == "PREVENT"
	if description != "" {
		o.Parameters["description"] = description
	}
	if len(labels) > 0 && o.Kind.Parameters.Fields["labels"] != nil {
		o.Parameters["labels"] = labels
	}
	if c.kind.Is(gcp.URLMapGroupVersionKind) {
		o.Kind.Parameters.Walk(o.Parameters, spellOutZeros)
	}
	return nil
}

// project removes the attribute. The oldest versions leave it empty for the provider's own project.
func (c *conversion) project() string {
	link, _ := wire.ParseLink(wire.Path(document.Get[string](c.attributes, "self_link"), "", ""))
	return cmp.Or(link.Project, c.take("project"))
}

// googleLabels removes the labels that the configuration sets, the provider's defaults included.
func googleLabels(attributes document.Object) document.Object {
	labels := document.Object{}
	maps.Copy(labels, document.Take[document.Object](attributes, "terraform_labels"))
	maps.Copy(labels, document.Take[document.Object](attributes, "labels"))
	maps.DeleteFunc(labels, func(key string, value any) bool {
		return value == nil || key == "goog-terraform-provisioned" || strings.HasPrefix(key, "traffic-owner-")
	})
	return labels
}

// spellOutZeros restores the zeros that Terraform always sends, in blocks that recur all over a URL map.
func spellOutZeros(shape *catalog.Shape, object document.Object) {
	if shape.Fields["replace"] != nil && object["replace"] == nil {
		object["replace"] = false
	}
}

func googleEndpoint(c *conversion) error {
	endpoint := &importer.Endpoint{Origin: c.address, Project: c.take("project"), Group: c.take("global_network_endpoint_group")}
	c.take("id")
	c.take("deletion_policy")
	fitter := importer.Fitter{Terraform: true}
	fields, err := fitter.Fit(importer.EndpointShape(), c.attributes)
	endpoint.Fields, c.endpoint, c.unmapped = fields, endpoint, fitter.Unknown
	return err
}
