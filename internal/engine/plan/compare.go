package plan

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// secretKey starts the entry of a secret in status.writtenKeys.
const secretKey = "secret:"

// A Comparison is how an object differs from its spec.
type Comparison struct {
	// Want, Have and Secrets are as in driver.Request.
	Want, Have *driver.Parameters
	Secrets    driver.Secrets
	Changes    []document.Change
	// ChangedSecrets holds IDs.
	ChangedSecrets []string

	// immutable holds the changed paths that need a new object.
	immutable []string
	// written is what status.writtenKeys should be.
	written []string
}

// Differs reports whether there is any drift.
func (c *Comparison) Differs() bool { return len(c.Changes)+len(c.ChangedSecrets) > 0 }

func (c *Comparison) paths() document.Paths { return append(pathsOf(c.Changes), c.ChangedSecrets...) }

func pathsOf(changes []document.Change) document.Paths {
	var paths document.Paths
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

func (p *Plan) difference() string { return digest(p.Action, p.Changes, p.ChangedSecrets) }

// digest identifies what a write sets out to change.
func digest(action Action, changes []document.Change, secrets []string) string {
	parts := append([]string{string(action)}, secrets...)
	for _, change := range changes {
		parts = append(parts, change.Path, document.Render(change.Have))
	}
	return driver.Digest(strings.Join(parts, "\x00"))[:16]
}

func compare(in *Input, o *Object, ignored []document.Pattern) (c Comparison, err error) {
	if o.Want == nil {
		return c, nil
	}
	c = Comparison{Want: o.Want, Have: o.Have, Secrets: in.Desired.Secrets, written: writtenKeys(in, o.Want)}
	compareSecrets(in, &c, o.SecretDigests)
	if o.Want != o.Have {
		err = compareFields(in, &c, ignored)
	}
	slices.Sort(c.written)
	return c, err
}

func compareFields(in *Input, c *Comparison, ignored []document.Pattern) error {
	want, leaving := withShared(in, c.Want.Fields, c.Have.Fields)
	have := c.Have.Fields
	c.written = append(c.written, leaving...) // They stay on record until they are gone.
	if in.Desired.Pending != nil {
		want = keepLinks(in, want, have)
	}
	if len(ignored) > 0 {
		want, have = runtime.DeepCopyJSON(want), runtime.DeepCopyJSON(have)
		for _, pattern := range ignored {
			pattern.Cede(want, have, in.Kind.ItemKeys)
		}
	}
	if len(ignored) > 0 || len(in.Kind.Shared) > 0 || in.Desired.Pending != nil {
		c.Want = &driver.Parameters{Fields: want}
	}
	want, have = in.compared(want), in.compared(have)
	if c.Changes = document.Diff(want, have); len(c.Changes) == 0 {
		return nil
	}
	paths := c.paths()
	for _, field := range in.Kind.Immutable {
		// A change above the field need not touch it.
		if paths.Has(field) && len(document.Diff(document.Object{"": document.Lookup(want, field)}, document.Object{"": document.Lookup(have, field)})) > 0 {
			c.immutable = append(c.immutable, field)
		}
	}
	byValue, err := in.Client.ImmutableChanges(c.Want, c.Have)
	c.immutable = append(c.immutable, byValue...)
	return err
}

// Creation returns the plan's comparison with the whole new object as its changes.
func Creation(in *Input, p *Plan) Comparison {
	c := p.Comparison
	c.Changes, c.ChangedSecrets = document.Diff(in.compared(c.Want.Fields), document.Object{}), slices.Sorted(maps.Keys(c.Secrets))
	return c
}

// compared returns the fields without those that say where the object or a secret is.
func (in *Input) compared(fields document.Object) document.Object {
	paths := []string{in.Kind.LocationPath, in.Kind.SublocationPath}
	for _, field := range in.Desired.SecretFields {
		paths = append(paths, field.Path)
	}
	return without(fields, paths...)
}

func without(fields document.Object, paths ...string) document.Object {
	for _, path := range paths {
		if path != "" {
			fields = copyAlong(fields, path)
			document.Drop(fields, path)
		}
	}
	return fields
}

// copyAlong copies an object and those on a path within it, so that they can be changed. The rest is shared.
func copyAlong(object document.Object, path string) document.Object {
	object = maps.Clone(object)
	key, rest, _ := strings.Cut(path, ".")
	if child, ok := object[key].(document.Object); ok {
		object[key] = copyAlong(child, rest)
	}
	return object
}

// eachShared visits the shared fields that an object has.
func eachShared(kind *driver.Kind, object document.Object, visit func(parent, key string, value any)) {
	for _, shared := range kind.Shared {
		parent, key := document.Split(shared)
		for name, value := range document.Get[document.Object](object, parent) {
			if key == "*" || key == name {
				visit(parent, name, value)
			}
		}
	}
}

// writtenKeys lists the shared fields and the secrets that the spec sets.
func writtenKeys(in *Input, want *driver.Parameters) (keys []string) {
	eachShared(in.Kind, want.Fields, func(parent, key string, _ any) { keys = append(keys, document.Child(parent, key)) })
	for id := range in.Desired.Secrets {
		keys = append(keys, secretKey+id)
	}
	slices.Sort(keys)
	return keys
}

// withShared returns want with the shared fields that someone else set, and the
// paths of those that we set and that the spec no longer has.
func withShared(in *Input, want, have document.Object) (_ document.Object, leaving []string) {
	copied := map[string]bool{}
	eachShared(in.Kind, have, func(parent, key string, value any) {
		switch path := document.Child(parent, key); {
		case document.Get[document.Object](want, parent)[key] != nil:
		case slices.Contains(in.Record.WrittenKeys, path):
			leaving = append(leaving, path)
		case document.Get[document.Object](in.Desired.Spec.Fields, parent)[key] != nil:
			// The spec switches it off, in words that normalize to nothing.
		default:
			if !copied[parent] {
				want, copied[parent] = copyAlong(want, parent), true
			}
			document.Ensure(want, parent)[key] = value
		}
	})
	return want, leaving
}

func compareSecrets(in *Input, c *Comparison, digests map[string]string) {
	d, r := in.Desired, &in.Record
	for _, field := range d.SecretFields {
		value, wanted := d.Secrets[field.ID]
		if !wanted {
			continue
		}
		digest, revealed := digests[field.ID]
		stamp, stamped := r.SecretStamps[field.ID]
		var differs bool
		switch {
		case slices.ContainsFunc(d.IgnoreFields, func(ignored string) bool { return document.Within(field.Path, ignored) }):
			c.Secrets = maps.Clone(c.Secrets)
			delete(c.Secrets, field.ID)
		case revealed:
			differs = digest != driver.Digest(value)
		case in.Kind.Rotates: // Its key must fit its certificate, which is revealed.
		case stamped:
			differs = stamp != r.stamp(value)
		default: // What the backend holds is unknown until we have sent ours.
			differs = d.Policy.Update
		}
		if differs {
			c.ChangedSecrets = append(c.ChangedSecrets, field.ID)
		}
	}
	for _, key := range r.WrittenKeys {
		id, isSecret := strings.CutPrefix(key, secretKey)
		if _, wanted := d.Secrets[id]; !isSecret || wanted || d.Policy.ObserveOnly() {
			continue
		}
		if digest, revealed := digests[id]; digest != "" || (!revealed && r.SecretStamps[id] != "") {
			c.ChangedSecrets, c.written = append(c.ChangedSecrets, id), append(c.written, key)
		}
	}
}

func containsAll(keys, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(key string) bool { return !slices.Contains(keys, key) })
}
