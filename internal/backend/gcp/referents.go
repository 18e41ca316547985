package gcp

import (
	"context"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// checkLinks refuses a link that does not plainly name one object, as it could
// not be held against sharedObjects.
func checkLinks(parameters any) (err error) {
	wire.Links(parameters, func(field, link string) {
		if err == nil && (field != "target" || !isBundle(link)) {
			err = checkLink(field, link)
		}
	})
	return err
}

func checkLink(field, path string) error {
	link, ok := wire.ParseLink(path)
	switch {
	case !ok:
		return fault.Invalid.Errorf("cannot read %s: %q is not a link such as projects/PROJECT/global/COLLECTION/NAME", field, path)
	case link.InCompute() && (isNumber(link.Project) || isNumber(link.Name)):
		return fault.Invalid.Errorf("cannot use %s: %q holds a number, which would read back as a name; give the project's id and the object's name", field, path)
	}
	return nil
}

func (c *client[P, O]) Referents(_ context.Context, _ driver.Key, parameters *P) ([]driver.Referent, error) {
	var referents []driver.Referent
	seen := map[wire.Link]bool{}
	wire.Links(parameters, func(field, path string) {
		if link, ok := wire.ParseLink(path); ok && !seen[link] {
			seen[link] = true
			referents = append(referents, c.referent(field, link))
		}
	})
	return referents, nil
}

func (s *session) referent(field string, link wire.Link) driver.Referent {
	referent := driver.Referent{Path: field, Names: []string{link.String()}}
	if link.Location == "global" && markedCollections[link.Collection] {
		referent.Read = func(ctx context.Context) (driver.Mark, string, error) {
			body, err := s.getReferent(ctx, field, link)
			if err != nil {
				return driver.Mark{}, "", err
			}
			return cutMark(body), document.Get[string](body, "id"), nil
		}
	}
	return referent
}

func (s *session) getReferent(ctx context.Context, field string, link wire.Link) (document.Object, error) {
	object, err := s.get(ctx, link)
	if err != nil {
		return nil, err
	}
	if object == nil {
		return nil, fault.Waiting.Errorf("%s names %s, which does not exist", field, link)
	}
	return object.parse()
}
