package inspect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/observe"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

// ErrNoSection is List's error for a config that does not serve the kind's backend.
var ErrNoSection = errors.New("the provider config has no section for this backend")

// Found is an object on a backend.
type Found struct {
	// Resource has the object's external name and parameters.
	Resource traffic.Managed
	Location string
	Mark     driver.Mark
	// SecretIDs names the secrets that the backend shows the object to hold.
	SecretIDs []string
	// Err is set for an object that cannot be read.
	Err error
}

// List returns all the objects that a resource's namespace, config and location reach, by name.
// Everywhere asks a cluster for those of all its namespaces.
func (i *Inspector) List(ctx context.Context, kind *driver.Kind, like traffic.Managed, everywhere bool) ([]Found, error) {
	o := observe.New(&i.reader, kind, like, nil, time.Now())
	if err := o.Connect(ctx, &i.pool); errors.Is(err, resolve.ErrNoSection) {
		return nil, ErrNoSection
	} else if err != nil {
		return nil, safe(o, err)
	}
	location := o.Desired.Location
	if everywhere {
		location = ""
	}
	objects, _, err := o.Remote.List(ctx, location)
	if err != nil {
		return nil, safe(o, err)
	}
	all := make([]Found, len(objects))
	for n, object := range objects {
		observed, err := o.Describe(object)
		found := Found{Resource: kind.NewResource(), Location: location, Mark: observed.Mark, Err: safe(o, err)}
		meta.SetExternalName(found.Resource, object.Name)
		if kind.SetSpec(found.Resource, observed); everywhere {
			spec, _ := kind.Spec(found.Resource) // It was decoded from JSON.
			found.Location = document.Get[string](spec.Fields, kind.LocationPath)
		}
		for id, digest := range observed.SecretDigests {
			if digest != "" {
				found.SecretIDs = append(found.SecretIDs, id)
			}
		}
		slices.Sort(found.SecretIDs)
		all[n] = found
	}
	slices.SortFunc(all, func(a, b Found) int {
		return cmp.Or(cmp.Compare(a.Location, b.Location), cmp.Compare(meta.GetExternalName(a.Resource), meta.GetExternalName(b.Resource)))
	})
	return all, nil
}
