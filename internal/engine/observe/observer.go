// Package observe gathers what the planner needs, in the order that costs the fewest
// requests, and returns its plan. It decides nothing and writes nothing. The controller
// and the kubectl plugin differ only in the Source from which it reads remote objects.
package observe

import (
	"context"
	"fmt"
	"slices"
	"time"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/redact"
)

// A Source reads the remote objects of a resource's kind.
type Source interface {
	// Get returns nil for an object that is absent.
	Get(ctx context.Context, key driver.Key) (*driver.Object, error)
	// List returns all the objects in a location.
	List(ctx context.Context, location string) ([]*driver.Object, error)
	// Find is driver.Capabilities.Find.
	Find(ctx context.Context, location string, mark driver.Mark, want *driver.Parameters) (*driver.Object, error)
	// Referent returns the mark and id of an object, of any kind, that can carry a mark.
	Referent(ctx context.Context, referent driver.Referent) (mark driver.Mark, id string, err error)
}

// An Observer plans for one resource. Call Connect and Bind once, and then Plan as often as needed.
type Observer struct {
	plan.Input

	Resolver *resolve.Resolver
	// Access, Connection and Remote are set by Connect.
	Access     *resolve.Access
	Connection *remote.Connection
	Remote     *driver.AnyClient
	// Adopting, if set, returns the claim of a resource whose adoption of an object is not stored yet.
	Adopting func(id string) (plan.Claim, bool)

	resolved bool
}

// New returns the observer of a resource as it is stored. The subscriber may be nil.
func New(reader *resolve.Reader, kind *driver.Kind, resource traffic.Managed, subscriber *notify.Subscriber, now time.Time) *Observer {
	resolver := reader.NewResolver(kind, resource, subscriber)
	return &Observer{Resolver: resolver, Input: plan.Input{Kind: kind, Desired: &resolver.Desired, Record: plan.Load(kind, resource, now), Now: now}}
}

// Connect checks that the config permits the resource, and opens its backend.
func (o *Observer) Connect(ctx context.Context, pool *remote.Pool) error {
	access, err := o.Resolver.Access(ctx)
	if err != nil {
		return err
	}
	if o.Connection, err = pool.Connect(access.Config.GetUID(), o.Kind.Backend, access.Settings); err != nil {
		return o.Resolver.Unusable(access, err)
	}
	o.Access, o.Remote, o.Desired.Endpoint = access, o.Connection.Client(o.Kind), o.Connection.Endpoint()
	o.Client = o.Remote
	return nil
}

// Bind settles which remote object the resource stands for.
func (o *Observer) Bind(ctx context.Context, source Source) error {
	var former *driver.Observed
	if plan.ReadBeforeBind(&o.Input) {
		key := o.Key(o.Record.Name)
		key.Deleting = true // A name or namespace that cannot exist holds nothing.
		object, err := source.Get(ctx, key)
		if err == nil {
			former, err = o.Describe(object)
		}
		if err != nil {
			return err
		}
	}
	if !o.Record.Bound {
		o.Token = driver.NewToken()
	}
	record, err := plan.Bind(&o.Input, former)
	o.Record = record
	return err
}

// Resolve completes Desired. A resource that is being deleted needs none of that.
func (o *Observer) Resolve(ctx context.Context) error {
	if o.resolved || o.Record.Deleting {
		return nil
	}
	err := o.Resolver.Spec(ctx, o.Record.References)
	o.resolved = err == nil
	return err
}

// Describe maps an object to our terms, and notes its secrets. It passes nil through.
func (o *Observer) Describe(object *driver.Object) (*driver.Observed, error) {
	if object == nil {
		return nil, nil
	}
	observed, err := o.Remote.Describe(object)
	o.Resolver.SecretValues = append(o.Resolver.SecretValues, observed.SecretValues...)
	return observed, err
}

// Redact hides every secret met so far in a text, and cuts it to a length.
func (o *Observer) Redact(text string, limit int) string {
	secrets := o.Resolver.SecretValues
	if o.Connection != nil {
		secrets = slices.Concat(secrets, o.Connection.SecretValues())
	}
	return redact.Text(text, limit, secrets)
}

// Message words an error for people. A refusal of the credentials says which ones they are.
func (o *Observer) Message(err error) string {
	var whose string
	if fault.Of(err) == fault.Denied && o.Access != nil {
		whose = "; the credentials are those of " + o.Desired.Config
		for _, secret := range o.Access.Secrets {
			whose += fmt.Sprintf(", from the Secret %s/%s", secret.Namespace, secret.Name)
		}
	}
	return o.Redact(err.Error(), redact.MessageLimit-len(whose)) + whose
}
