package gcp

import (
	"context"
	"regexp"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A client is the engine's client for one kind on one session.
type client[P, O any] struct {
	*session
	kind   *kind[P, O]
	common func(*O) *v1alpha1.ObjectObservation
}

// validName also rules out numbers, which Compute Engine would look up as ids.
var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)

func (c *client[P, O]) link(key driver.Key) (wire.Link, error) {
	link, ok := wire.ParseLink(globalLink(key.Location, c.kind.Collection, key.Name).String())
	if !validName.MatchString(key.Name) {
		return link, fault.Invalid.Errorf("cannot use the name %q: Compute Engine takes up to 63 lower-case letters, digits and hyphens, a letter first; set the annotation crossplane.io/external-name", key.Name)
	}
	if !ok || link.Project != key.Location || isNumber(link.Project) {
		return link, fault.Invalid.Errorf("cannot use the project %q: give the project's id, not its name or number", key.Location)
	}
	return link, nil
}

func (c *client[P, O]) Get(ctx context.Context, key driver.Key) (*Object, error) {
	link, err := c.link(key)
	switch {
	case err == nil:
		return c.get(ctx, link)
	case key.Deleting:
		// No object can have this name.
		return nil, nil
	}
	return nil, err
}

func (c *client[P, O]) List(ctx context.Context, project string) ([]*Object, string, error) {
	objects, err := c.list(ctx, project, c.kind.Collection)
	return objects, "", err
}

func (c *client[P, O]) Name(object *Object) string { return object.name }

func (c *client[P, O]) Describe(object *Object) (driver.Remote[P, O], error) {
	var remote driver.Remote[P, O]
	body, err := object.parse()
	if err != nil {
		return remote, err
	}
	remote.ID, remote.Mark = document.Get[string](body, "id"), cutMark(body)
	if err := wire.Decode(body, &remote.Parameters); err != nil {
		return remote, err
	}
	if err := wire.Decode(body, &remote.Observation); err != nil {
		return remote, err
	}
	common := c.common(&remote.Observation)
	common.ID = wire.Path(common.SelfLink, "", "")
	if c.kind.describe != nil {
		err = c.kind.describe(object, body, &remote)
	}
	return remote, err
}

func (c *client[P, O]) Normalize(_ context.Context, key driver.Key, want, have *P, secrets driver.Secrets) error {
	for _, side := range []*P{want, have} {
		if side == nil {
			continue
		}
		wire.Normalize(side, key.Location)
		if c.kind.tidy != nil {
			c.kind.tidy(side)
		}
	}
	if have != nil && c.kind.align != nil {
		c.kind.align(want, have)
	}
	if err := checkLinks(want); err != nil || c.kind.check == nil {
		return err
	}
	return c.kind.check(want, secrets)
}

func (c *client[P, O]) Capabilities() driver.Capabilities[P, Object] {
	return driver.Capabilities[P, Object]{Poll: c.Poll, Referents: c.Referents, ImmutableChanges: c.kind.immutable}
}

// leaveToServer drops the live value of a field that Google fills when the spec does not.
func leaveToServer[T any](want *T, have **T) {
	if want == nil {
		*have = nil
	}
}
