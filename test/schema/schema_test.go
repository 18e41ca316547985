// Package schema compares our schemas with Istio's and OpenShift's own CRDs, so
// that moving to a new release of theirs shows what is missing.
package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	openshift "github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

type schema = extv1.JSONSchemaProps

var newParameters = map[string]func() any{
	"DestinationRule": func() any { return &istio.DestinationRuleParameters{} },
	"VirtualService":  func() any { return &istio.VirtualServiceParameters{} },
	"Gateway":         func() any { return &istio.GatewayParameters{} },
	"ServiceEntry":    func() any { return &istio.ServiceEntryParameters{} },
	"Route":           func() any { return &openshift.RouteParameters{} },
}

var ourOwnFields = []string{".metadata", ".tls.keySecretRef", ".tls.secretRef"}

func specs(t *testing.T, crds []*unstructured.Unstructured) map[string]schema {
	t.Helper()
	byKind := map[string]schema{}
	for _, object := range crds {
		var crd extv1.CustomResourceDefinition
		harness.Must(t, document.Into(object, &crd))
		byKind[crd.Spec.Names.Kind] = crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
	}
	return byKind
}

func upstreamSpecs(t *testing.T) map[string]schema {
	t.Helper()
	crds, err := sandbox.TargetCRDs(t.Context())
	harness.Must(t, err)
	if len(crds) != len(newParameters) {
		t.Fatalf("got %d upstream CRDs, want %d", len(crds), len(newParameters))
	}
	return specs(t, crds)
}

func TestSchemasFollowUpstream(t *testing.T) {
	crds, err := sandbox.ProviderCRDs()
	harness.Must(t, err)
	ours := specs(t, crds)
	for kind, theirs := range upstreamSpecs(t) {
		t.Run(kind, func(t *testing.T) {
			parameters := ours[kind].Properties["forProvider"]
			// Top-level fields are required by a rule, so that an observer can leave them out.
			for _, field := range theirs.Required {
				if strings.Contains(rules(ours[kind]), "has(self.forProvider."+field+")") {
					parameters.Required = append(parameters.Required, field)
				}
			}
			compare(t, "", parameters, theirs)
		})
	}
}

func compare(t *testing.T, path string, ours, theirs schema) {
	for _, problem := range slices.Concat(shapeProblems(ours, theirs), limitProblems(ours, theirs), choiceProblems(ours, theirs)) {
		t.Errorf("%s: %s", path, problem)
	}
	for name, field := range ours.Properties {
		if _, upstream := theirs.Properties[name]; !upstream && !slices.Contains(ourOwnFields, path+"."+name) {
			t.Errorf("%s.%s: upstream has no such field", path, name)
		}
		if field.Description == "" {
			t.Errorf("%s.%s: it has no description", path, name)
		}
	}
	for name, field := range theirs.Properties {
		if our, found := ours.Properties[name]; found {
			compare(t, path+"."+name, our, field)
		} else {
			t.Errorf("%s.%s: it is missing", path, name)
		}
	}
	if our, their := element(ours), element(theirs); our != nil && their != nil {
		compare(t, path+"[*]", *our, *their)
	}
}

// element returns the schema of a list's items or of a map's values.
func element(s schema) *schema {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	}
	return nil
}

func rules(s schema) string { return fmt.Sprint(s.XValidations) }

func shapeProblems(ours, theirs schema) (problems []string) {
	type shape struct {
		Type               string
		IntOrString, Holds bool
		Enum, Required     []string
	}
	of := func(s schema) shape {
		var enum []string
		for _, value := range s.Enum {
			enum = append(enum, string(value.Raw))
		}
		slices.Sort(enum)
		// The server fills in a required field that has a default.
		required := slices.DeleteFunc(slices.Sorted(slices.Values(s.Required)), func(name string) bool { return s.Properties[name].Default != nil })
		return shape{s.Type, s.XIntOrString, element(s) != nil, enum, append([]string(nil), required...)}
	}
	if diff := cmp.Diff(of(theirs), of(ours)); diff != "" {
		problems = append(problems, "it differs (-upstream +ours):\n"+diff)
	}
	if ours.Format == "int32" && theirs.Format != "int32" && (theirs.Maximum == nil || *theirs.Maximum > math.MaxInt32) {
		problems = append(problems, "int32 cannot hold what the target may")
	}
	return problems
}

// limitProblems finds values that upstream refuses and we would let through.
func limitProblems(ours, theirs schema) (problems []string) {
	for name, looser := range map[string]bool{
		"minimum":       isLooser(ours.Minimum, theirs.Minimum, -1),
		"maximum":       isLooser(ours.Maximum, theirs.Maximum, 1),
		"minLength":     isLooser(ours.MinLength, theirs.MinLength, -1),
		"maxLength":     isLooser(ours.MaxLength, theirs.MaxLength, 1),
		"minItems":      isLooser(ours.MinItems, theirs.MinItems, -1),
		"maxItems":      isLooser(ours.MaxItems, theirs.MaxItems, 1),
		"maxProperties": isLooser(ours.MaxProperties, theirs.MaxProperties, 1),
		"pattern":       theirs.Pattern != "" && ours.Pattern == "",
		"unique keys":   len(theirs.XListMapKeys) > 0 && len(ours.XListMapKeys) == 0,
		"duration rule": strings.Contains(rules(theirs), "duration('1ms')") != strings.Contains(rules(ours), "duration('1ms')"),
	} {
		if looser {
			problems = append(problems, "it lacks upstream's "+name)
		}
	}
	return problems
}

func isLooser[N int64 | float64](ours, theirs *N, direction N) bool {
	return theirs != nil && (ours == nil || (*ours-*theirs)*direction > 0)
}

// choiceProblems finds upstream's "at most one of" groups that no rule of ours covers.
func choiceProblems(ours, theirs schema) (problems []string) {
	for _, group := range append([]schema{theirs}, theirs.AllOf...) {
		for _, choice := range group.OneOf {
			for _, field := range choice.Required {
				if !strings.Contains(rules(ours), "has(self."+field+")") && (ours.MaxProperties == nil || *ours.MaxProperties > 1) {
					problems = append(problems, "nothing keeps "+field+" from its alternatives")
				}
			}
		}
	}
	return problems
}

func TestAnySpecSurvivesOurTypes(t *testing.T) {
	for kind, theirs := range upstreamSpecs(t) {
		t.Run(kind, func(t *testing.T) {
			// To OpenShift, an empty text is the same as none.
			g := generator{Rand: rand.New(rand.NewPCG(1, 2)), emptyText: kind != "Route"}
			for range 300 {
				text, err := json.Marshal(g.value(theirs))
				harness.Must(t, err)
				parameters := newParameters[kind]()
				var want document.Object
				harness.Must(t, utiljson.Unmarshal(text, parameters))
				harness.Must(t, utiljson.Unmarshal(text, &want))
				got, err := document.From(parameters)
				harness.Must(t, err)
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("the spec changed (-before +after):\n%s", diff)
				}
			}
		})
	}
}

// A generator makes values of a schema's shape, favouring the empty and the extreme.
type generator struct {
	*rand.Rand
	emptyText bool
}

func (g generator) pick(values ...any) any { return values[g.IntN(len(values))] }

func (g generator) value(s schema) any {
	switch {
	case s.XIntOrString:
		return g.pick(8080, "8080", "http")
	case s.Type == "boolean":
		return g.pick(false, true)
	case s.Type == "number":
		return g.pick(0, 0.1, 100)
	case s.Type == "integer" && s.Maximum != nil:
		return g.pick(0, int64(*s.Maximum))
	case s.Type == "integer" && s.Format == "int32":
		return g.pick(0, math.MinInt32, math.MaxInt32)
	case s.Type == "integer":
		return g.pick(0, int64(math.MaxInt64))
	case s.Type == "string" && g.emptyText && g.IntN(3) == 0:
		return ""
	case s.Type == "string":
		return g.pick("2m", "DISABLE", "<é\"\n")
	case s.Type == "array":
		items := make([]any, g.IntN(3))
		for i := range items {
			items[i] = g.value(*element(s))
		}
		return items
	}
	fields := document.Object{}
	if values := element(s); values != nil && g.IntN(2) == 0 {
		fields["a.b/c"] = g.value(*values)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if slices.Contains(s.Required, name) || g.IntN(2) == 0 {
			fields[name] = g.value(s.Properties[name])
		}
	}
	return fields
}
