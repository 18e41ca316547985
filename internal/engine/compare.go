package engine

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// Limits on status.drift.
const (
	maxDifferences = 50
	maxValueLength = 256
)

// writtenSecret starts the entry of a secret in status.writtenKeys.
const writtenSecret = "secret:"

// A comparison is how an object differs from its spec.
type comparison[P any] struct {
	// want and have are as in Request, and so is secrets.
	want, have *P
	secrets    Secrets
	changes    []document.Change
	// changedSecrets holds IDs.
	changedSecrets []string
	// fixed holds the changed paths that need a new object.
	fixed []string
	// written is what status.writtenKeys should be.
	written []string
}

func (c *comparison[P]) differs() bool { return len(c.changes)+len(c.changedSecrets) > 0 }

func (c *comparison[P]) paths() document.Paths {
	var paths document.Paths
	for _, change := range c.changes {
		paths = append(paths, change.Path)
	}
	return append(paths, c.changedSecrets...)
}

// compare takes a nil remote before creation.
func (s *subject[P, O, W]) compare(ctx context.Context, remote *Remote[P, O], ignored []document.Pattern) (c comparison[P], err error) {
	c = comparison[P]{want: new(P), secrets: s.secrets}
	if err := document.Into(s.spec, c.want); err != nil {
		return c, err
	}
	if remote != nil {
		// The observation may share memory with the parameters, which Settle rewrites.
		c.have = any(&remote.Parameters).(interface{ DeepCopy() *P }).DeepCopy()
	}
	if s.policy.readOnly() && s.onlyIdentifies() {
		return c, nil
	}
	if err := s.client.Settle(ctx, s.key(s.name()), c.want, c.have, s.secrets); err != nil {
		return c, err
	}
	want, err := document.From(c.want)
	if err != nil {
		return c, err
	}
	c.written = s.sharedPaths(want)
	for id := range s.secrets {
		c.written = append(c.written, writtenSecret+id)
	}
	if remote != nil {
		s.compareSecrets(&c, remote)
		if !reflect.DeepEqual(c.want, c.have) {
			err = s.compareFields(&c, want, ignored)
		}
	}
	slices.Sort(c.written)
	return c, err
}

// onlyIdentifies reports whether the spec says no more than where the object is.
func (s *subject[P, O, W]) onlyIdentifies() bool {
	var spec document.Object
	if document.Into(s.spec, &spec) != nil {
		return false
	}
	document.Drop(spec, s.LocationPath)
	return len(spec) == 0
}

func (s *subject[P, O, W]) compareFields(c *comparison[P], want document.Object, ignored []document.Pattern) error {
	have, err := document.From(c.have)
	if err != nil {
		return err
	}
	if kept := s.keepShared(c, want, have); kept || len(ignored) > 0 {
		for _, pattern := range ignored {
			pattern.Cede(want, have, s.ItemKeys)
		}
		c.want = new(P)
		if err := document.Into(want, c.want); err != nil {
			return err
		}
	}
	s.dropUncompared(want)
	s.dropUncompared(have)
	if c.changes = document.Diff(want, have); len(c.changes) == 0 {
		return nil
	}
	for _, field := range s.Fixed {
		if c.paths().Has(field) && len(document.Diff(document.Object{"": document.Lookup(want, field)}, document.Object{"": document.Lookup(have, field)})) > 0 {
			c.fixed = append(c.fixed, field)
		}
	}
	if fixer, ok := s.client.(Fixer[P]); ok {
		c.fixed = append(c.fixed, fixer.FixedChanges(c.want, c.have)...)
	}
	return nil
}

// eachShared visits the shared fields that an object has.
func (s *subject[P, O, W]) eachShared(object document.Object, visit func(parent, key string, value any)) {
	for _, shared := range s.Shared {
		parent, key := "", shared
		if dot := strings.LastIndex(shared, "."); dot >= 0 {
			parent, key = shared[:dot], shared[dot+1:]
		}
		fields, _ := document.Lookup(object, parent).(document.Object)
		for name, value := range fields {
			if key == "*" || key == name {
				visit(parent, name, value)
			}
		}
	}
}

func (s *subject[P, O, W]) sharedPaths(object document.Object) (paths []string) {
	s.eachShared(object, func(parent, key string, _ any) { paths = append(paths, document.Child(parent, key)) })
	return paths
}

// keepShared copies into want the shared fields that someone else set and the spec does not name.
func (s *subject[P, O, W]) keepShared(c *comparison[P], want, have document.Object) (kept bool) {
	s.eachShared(have, func(parent, key string, value any) {
		wanted, _ := document.Lookup(want, parent).(document.Object)
		switch path := document.Child(parent, key); {
		case wanted[key] != nil:
		case slices.Contains(s.status().WrittenKeys, path):
			c.written = append(c.written, path) // It stays on record until it is gone.
		case document.Get[document.Object](s.spec, parent)[key] != nil:
			// The spec asks for its removal, with a value that Settle turns into none.
		default:
			document.Ensure(want, parent)[key] = value
			kept = true
		}
	})
	return kept
}

func (s *subject[P, O, W]) compareSecrets(c *comparison[P], remote *Remote[P, O]) {
	stamps := s.status().SecretStamps
	for _, field := range s.secretFields {
		value, wanted := s.secrets[field.ID]
		if !wanted {
			continue
		}
		digest, revealed := remote.SecretDigests[field.ID]
		stamp, stamped := stamps[field.ID]
		var differs bool
		switch {
		case slices.ContainsFunc(s.resource.CommonSpec().IgnoreFields, func(ignored string) bool { return document.Within(field.Path, ignored) }):
			c.secrets = maps.Clone(c.secrets)
			delete(c.secrets, field.ID)
		case revealed:
			differs = digest != Digest(value)
		case s.Rotates: // Its key must fit its certificate, which is revealed.
		case stamped:
			differs = stamp != s.stamp(value)
		default: // What the backend holds is unknown until we have sent ours.
			differs = s.policy.update
		}
		if differs {
			c.changedSecrets = append(c.changedSecrets, field.ID)
		}
	}
	for _, key := range s.status().WrittenKeys {
		id, isSecret := strings.CutPrefix(key, writtenSecret)
		if _, wanted := s.secrets[id]; !isSecret || wanted || s.policy.readOnly() {
			continue
		}
		if digest, revealed := remote.SecretDigests[id]; digest != "" || (!revealed && stamps[id] != "") {
			c.changedSecrets, c.written = append(c.changedSecrets, id), append(c.written, key)
		}
	}
}

// differences words a comparison for people.
func (s *subject[P, O, W]) differences(c *comparison[P]) []traffic.Difference {
	var drift []traffic.Difference
	for _, id := range c.changedSecrets {
		difference := traffic.Difference{Path: id}
		if c.have != nil {
			difference.Observed = "(another secret value)"
		}
		if _, wanted := s.secrets[id]; wanted {
			difference.Desired = "(the Secret's value)"
		}
		drift = append(drift, difference)
	}
	for _, change := range c.changes {
		drift = append(drift, traffic.Difference{
			Path:     s.hide(change.Path, maxValueLength),
			Desired:  s.hide(document.Render(change.Want), maxValueLength),
			Observed: s.hide(document.Render(change.Have), maxValueLength),
		})
	}
	slices.SortStableFunc(drift, func(a, b traffic.Difference) int { return cmp.Compare(a.Path, b.Path) })
	return drift
}

// compareWithNothing fills in the changes of a comparison made before creation.
func (s *subject[P, O, W]) compareWithNothing(c *comparison[P]) error {
	want, err := document.From(c.want)
	s.dropUncompared(want)
	c.changes, c.changedSecrets = document.Diff(want, document.Object{}), slices.Collect(maps.Keys(c.secrets))
	return err
}

func (s *subject[P, O, W]) dropUncompared(side document.Object) {
	document.Drop(side, s.LocationPath)
	for _, field := range s.secretFields {
		document.Drop(side, field.Path)
	}
}
