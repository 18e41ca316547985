package gcp

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A setter is a call that changes one field.
type setter struct {
	field, method string
	// argument names the value in the request, if not as the object does.
	argument string
	// unscoped means that the call's path leaves out "global".
	unscoped bool
}

func (c *client[P, O]) Create(ctx context.Context, request driver.Request[P]) (driver.Result[Object], error) {
	if _, err := c.link(request.Key); err != nil {
		return driver.Result[Object]{}, err
	}
	body, err := c.insertBody(request)
	if err != nil {
		return driver.Result[Object]{}, err
	}
	return c.write(ctx, call{method: http.MethodPost, path: collectionPath(request.Location, c.kind.Collection), body: body})
}

func (c *client[P, O]) Validate(request driver.Request[P], _ *Object) error {
	if _, err := c.link(request.Key); err != nil {
		return err
	}
	_, err := c.insertBody(request)
	return err
}

func (c *client[P, O]) insertBody(request driver.Request[P]) (document.Object, error) {
	body := wire.Encode(request.Want)
	// An insert drops labels, or for Private Service Connect fails on them.
	delete(body, "labels")
	return body, c.complete(body, nil, request)
}

func (c *client[P, O]) complete(body, live document.Object, request driver.Request[P]) error {
	body["name"] = request.Name
	body["description"] = request.Mark.AppendTo(document.Get[string](body, "description"))
	if c.kind.complete == nil {
		return nil
	}
	return c.kind.complete(body, live, request)
}

func (c *client[P, O]) Update(ctx context.Context, request driver.Request[P], object *Object) (driver.Result[Object], error) {
	link, err := c.link(request.Key)
	if err != nil {
		return driver.Result[Object]{}, err
	}
	live, err := object.parse()
	if err != nil {
		return driver.Result[Object]{}, err
	}
	next, err := c.nextCall(link, request, live)
	if err != nil {
		return driver.Result[Object]{}, err
	}
	return c.change(ctx, link, next)
}

// change makes a call on an object that was there a moment ago.
func (s *session) change(ctx context.Context, link wire.Link, next call) (driver.Result[Object], error) {
	result, err := s.write(ctx, next)
	if isAbsent(err, link) {
		err = fault.Stale.Errorf("%w", err)
	}
	return result, err
}

// nextCall picks one step. The mark comes first, so that only an object which
// shows that it is ours is changed.
func (c *client[P, O]) nextCall(link wire.Link, request driver.Request[P], live document.Object) (call, error) {
	switch {
	case c.kind.labelled && (request.SetMark || request.Changed.Has("labels")):
		return setLabels(link, request, live), nil
	case c.kind.replaced && request.SetMark:
		return c.put(link, request, live)
	}
	if next, ok := c.nextSetter(link, request); ok {
		return next, nil
	}
	if request.Changed.Has(c.kind.patched...) {
		changed := slices.DeleteFunc(slices.Clone(c.kind.patched), func(field string) bool { return !request.Changed.Has(field) })
		patch := wire.Pick(request.Want, changed...)
		patch["fingerprint"] = live["fingerprint"]
		return call{method: http.MethodPatch, path: link.String(), body: patch}, nil
	}
	if c.kind.replaced {
		return c.put(link, request, live)
	}
	return call{}, fault.Invalid.Errorf("cannot change %s: Compute Engine has no call for it", strings.Join(request.Changed, ", "))
}

// nextSetter sets values before it clears any, so that a proxy which moves
// between a certificate list and a certificate map is never without both.
func (c *client[P, O]) nextSetter(link wire.Link, request driver.Request[P]) (next call, found bool) {
	for _, s := range c.kind.setters {
		if !request.Changed.Has(s.field) {
			continue
		}
		body := document.Object{}
		for name, value := range wire.Pick(request.Want, s.field) {
			if value != nil {
				body[cmp.Or(s.argument, name)] = value
			}
		}
		path := link.String()
		if s.unscoped {
			path = "projects/" + link.Project + "/" + link.Collection + "/" + link.Name
		}
		next, found = call{method: http.MethodPost, path: path + "/" + s.method, body: body}, true
		if len(body) > 0 {
			break
		}
	}
	return next, found
}

// put writes the whole object on top of the live one, whose fingerprint and
// unmodelled fields it keeps.
func (c *client[P, O]) put(link wire.Link, request driver.Request[P], live document.Object) (call, error) {
	var modelled P
	if err := wire.Decode(live, &modelled); err != nil {
		return call{}, err
	}
	want := wire.Encode(request.Want)
	if len(request.Changed) == 0 {
		// Only the mark is due. Our defaults and our order of sets would show in the former owner's plan.
		description := want["description"]
		want = wire.Encode(&modelled)
		want["description"] = description
	}
	if err := c.complete(want, live, request); err != nil {
		return call{}, err
	}
	body := document.Rebase(live, wire.Encode(&modelled), want, c.kind.ItemKeys...)
	nullRemoved(body, live)
	method := http.MethodPut
	if c.kind.unsendable != nil {
		if field := c.kind.unsendable(live, request); field != "" {
			// With its removals spelled out, the body means the same as a merge patch.
			method = http.MethodPatch
			delete(body, field)
		}
	}
	return call{method: method, path: link.String(), body: body}, nil
}

// nullRemoved spells out each removal, as Google does not say whether a PUT
// clears what it leaves out.
func nullRemoved(body, live document.Object) {
	for key, was := range live {
		now, kept := body[key]
		wasObject, _ := was.(document.Object)
		if !kept {
			body[key] = nil
		} else if nowObject, ok := now.(document.Object); ok {
			nullRemoved(nowObject, wasObject)
		}
	}
}

func (c *client[P, O]) Delete(ctx context.Context, key driver.Key, _ *Object) (driver.Result[Object], error) {
	link, err := c.link(key)
	if err != nil {
		return driver.Result[Object]{}, err
	}
	result, err := c.write(ctx, call{method: http.MethodDelete, path: link.String()})
	if isAbsent(err, link) {
		err = nil
	}
	result.Gone = err == nil && result.Operation == ""
	return result, err
}
