package gcp

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// TestEitherWay takes every fixture through its states twice: as the simulator
// behaves by default, and with the other answer to each open question.
func TestEitherWay(t *testing.T) {
	t.Parallel()
	// Left out are the switches under which no client could make a change stick.
	otherAnswers := []string{
		sim.SmallPages, sim.BlankIAPClientID, sim.DottedDomains, sim.DropInvalidEnums, sim.EmptyItems, sim.EndpointPortOmitted,
		sim.ExpandIPv6, sim.HideUntilInserted, sim.LateAlreadyExists, sim.NeighboursNotReady, sim.NoHealthCheckDefaults,
		sim.NoRuleDefaults, sim.OmitDisabledLogConfig, sim.OmitIPVersion, sim.PutKeepsOmitted, sim.ReorderSets,
		sim.RequestIDForgets, sim.ReservedIPOnly, sim.StandardTierProject,
	}
	for name, switches := range map[string][]string{"default": nil, "other": otherAnswers} {
		for kind := range registered {
			t.Run(name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				c := newCloud(t)
				for _, name := range switches {
					must(t, c.SetSwitch(name, true))
				}
				// The patterns describe the default answers.
				c.liveThrough(fixture.Of(kind), switches == nil)
			})
		}
	}
}

func (c *cloud) liveThrough(f fixture.Fixture, checkPatterns bool) {
	t, remote := c.t, f.Remote(c.box)
	ref := fixture.Ref{Namespace: "team"}
	c.prepare(f.Expand(c.box, ref, f.Prerequisites))
	parse := func(text string) document.Object { return fixture.Parse(f.Expand(c.box, ref, text)) }
	apply := func(spec document.Object) error {
		return testerOf(f.Kind).converge(c, ref.Name, withLinks(spec).(document.Object))
	}
	reach := func(step string, spec document.Object, pattern string) {
		if err := apply(spec); err != nil {
			t.Fatalf("%s, %s: %v", ref.Name, step, err)
		}
		object, err := remote.Get(t.Context(), ref)
		must(t, err)
		if err := fixture.Match(object.Fields, f.Expand(c.box, ref, pattern)); err != nil && checkPatterns {
			t.Errorf("%s, %s: %v", ref.Name, step, err)
		}
	}

	for name, changes := range map[string][]fixture.Change{"changes": f.Changes, "removals": f.Removals} {
		ref.Name = name
		spec := parse(f.Full.ForProvider)
		reach("full", spec, f.Full.Remote)
		for _, change := range changes {
			spec = fixture.Merge(spec, parse(change.Patch))
			reach(change.Field, spec, change.Remote)
		}
	}

	ref.Name = "adopted"
	must(t, remote.Create(t.Context(), ref, parse(f.Foreign)))
	minimal := parse(f.Minimal.ForProvider)
	reach("minimal", minimal, f.Minimal.Remote)
	for _, drift := range []*fixture.Drift{f.Edit, f.Addition} {
		if drift != nil {
			must(t, remote.Patch(t.Context(), ref, parse(drift.Patch)))
			before := len(c.calls(ref.Name))
			if reach(drift.Field, minimal, f.Minimal.Remote); len(c.calls(ref.Name)) == before {
				t.Errorf("the drift of %s went unnoticed", drift.Field)
			}
		}
	}
	if f.Immutable != nil {
		if err := apply(fixture.Merge(minimal, parse(f.Immutable.Patch))); !errors.Is(err, errImmutable) {
			t.Errorf("changing %s gave %v, want it to be immutable", f.Immutable.Field, err)
		}
	}
}

func (c *cloud) prepare(manifests string) {
	objects, err := sandbox.Decode([]byte(manifests))
	must(c.t, err)
	for _, object := range objects {
		texts, _ := object.Object["stringData"].(document.Object)
		for key, value := range texts {
			c.secrets[traffic.SecretKeyReference{Name: object.GetName(), Key: key}] = value.(string)
		}
		if spec, ok := object.Object["spec"].(document.Object); ok {
			must(c.t, testerOf(object.GetKind()).converge(c, object.GetName(), spec["forProvider"].(document.Object)))
		}
	}
}

// withLinks resolves a fixture's references, whose targets are named after their role.
func withLinks(value any) any {
	if list, ok := value.([]any); ok {
		list = slices.Clone(list)
		for i := range list {
			list[i] = withLinks(list[i])
		}
		return list
	}
	object, ok := value.(document.Object)
	if !ok {
		return value
	}
	if labels, ok := object["matchLabels"].(document.Object); ok {
		return "team-" + labels["role"].(string)
	}
	out := maps.Clone(object)
	for key, value := range object {
		field, value := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(key, "Selector"), "Refs"), "Ref"), withLinks(value)
		if field == key || strings.HasSuffix(key, "SecretRef") {
			out[key] = value
			continue
		}
		references, isList := value.([]any)
		if !isList {
			references = []any{value}
		}
		for i, reference := range references {
			if named, ok := reference.(document.Object); ok {
				references[i] = named["name"]
			}
		}
		delete(out, key)
		switch field {
		case "sslCertificates", "healthChecks":
			out[field] = references
		case "target":
			out[field] = "global/targetHttpProxies/" + references[0].(string)
		default:
			out[field] = references[0]
		}
	}
	return out
}
