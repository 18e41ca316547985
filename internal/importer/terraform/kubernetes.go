package terraform

import (
	"cmp"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer"
	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
)

func kubernetesManifest(c *conversion) error {
	upstream := &unstructured.Unstructured{Object: document.Get[document.Object](c.attributes, "manifest")}
	stored := &unstructured.Unstructured{Object: document.Get[document.Object](c.attributes, "object")}
	if upstream.Object == nil {
		upstream = stored // Nothing else is known between "terraform import" and the first apply.
	}
	if !manifest.Supported(upstream) {
		c.notef("skipped: no kind stands for the %s %s that it holds", upstream.GetAPIVersion(), upstream.GetKind())
		return nil
	}
	upstream.SetName(cmp.Or(upstream.GetName(), stored.GetName()))
	o, err := importer.FromCluster(c.address, upstream)
	if err != nil {
		return err
	}
	var fitter importer.Fitter
	if o.Parameters, err = fitter.Fit(o.Kind.Parameters, o.Parameters); err != nil {
		return err
	}
	c.object, c.unmapped = o, fitter.Unknown
	for _, setting := range []string{"timeouts", "wait", "wait_for", "computed_fields"} {
		if value, isList := c.attributes[setting].([]any); len(value) > 0 || !isList && c.attributes[setting] != nil {
			c.unmapped = append(c.unmapped, setting)
		}
	}
	return nil
}

// fitBlocks converts a resource that has the blocks metadata and spec.
func (c *conversion) fitBlocks(apiVersion string) error {
	metadata, spec := block(c.attributes, "metadata"), block(c.attributes, "spec")
	if metadata == nil || spec == nil {
		return errors.New("it has no metadata or no spec")
	}
	fitted, err := c.fit(spec, nil)
	if err != nil {
		return err
	}
	upstream := &unstructured.Unstructured{Object: document.Object{"apiVersion": apiVersion, "kind": c.kind.Kind, "metadata": metadata, "spec": fitted.Parameters}}
	// The id is namespace/name, and has both even where the server chose them.
	if namespace, name, ok := strings.Cut(c.take("id"), "/"); ok {
		upstream.SetNamespace(cmp.Or(upstream.GetNamespace(), namespace))
		upstream.SetName(cmp.Or(upstream.GetName(), name))
	}
	if c.object, err = importer.FromCluster(c.address, upstream); err != nil {
		return err
	}
	c.object.Secrets = append(c.object.Secrets, fitted.Secrets...)
	if len(block(c.attributes, "timeouts")) > 0 {
		c.unmapped = append(c.unmapped, "timeouts")
	}
	return nil
}

func route(c *conversion) error {
	weight := block(block(c.attributes, "spec"), "to")["weight"]
	if err := c.fitBlocks("route.openshift.io/v1"); err != nil {
		return err
	}
	if weight == float64(0) {
		// A wrong guess would either drain the Route or send traffic to a drained one.
		c.object.IgnoreFields = append(c.object.IgnoreFields, "to.weight")
		c.notef("a weight of 0 can also mean unset in this state, so to.weight is in ignoreFields")
	}
	return nil
}

// istioDurations are plain numbers in the state, with no unit, and Terraform's provider never sends them.
var istioDurations = []string{"connecttimeout", "idletimeout", "time", "interval", "baseejectiontime", "ttl"}

// istioUnsent are the blocks that Terraform's provider stores but does not send as written.
var istioUnsent = []string{"connectionpool", "outlierdetection", "tls", "portlevelsettings", "localitylbsetting", "consistenthash"}

func destinationRule(c *conversion) error {
	unsent := false
	var visit func(object document.Object, at string)
	visit = func(object document.Object, at string) {
		for _, name := range istioDurations {
			if number := object[name]; number != nil && !hasUnit(number) {
				if delete(object, name); number != float64(0) {
					c.unmapped = append(c.unmapped, document.Child(at, name)+" (a duration with no unit)")
				}
			}
		}
		for _, name := range istioUnsent {
			unsent = unsent || block(object, name) != nil
		}
		if policy := block(object, "h2upgradepolicy"); policy != nil {
			object["h2upgradepolicy"] = policy["name"]
		}
		if name, ok := object["subjectaltnames"].(string); ok && name != "" {
			object["subjectaltnames"] = []any{name}
		}
		for name, value := range object {
			if _, isBlock := value.([]any); isBlock {
				for _, nested := range document.Items[document.Object](value) {
					visit(nested, document.Child(at, name))
				}
			}
		}
	}
	visit(block(c.attributes, "spec"), "")
	if unsent {
		c.notef("Terraform stored parts of its traffic policy without sending them; run \"kubectl traffic diff\" to see what managing it would put into effect")
	}
	return c.fitBlocks("networking.istio.io/v1")
}

func hasUnit(duration any) bool {
	text, _ := duration.(string)
	return strings.Trim(text, "0123456789") != ""
}
