package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// An Inspector judges resources as the provider would, and writes nothing. It
// lists each kind and location once. It is safe for concurrent use.
type Inspector struct {
	world
	// links holds the assumed link value of each resourceID, and owners the
	// namespace that is assumed to own the object behind each such value.
	links, owners sync.Map
}

// ErrNoSection is List's error for a config that does not serve the kind's backend.
var ErrNoSection = errors.New("the provider config has no section for this backend")

// A SignIn may fill in the credentials of settings, and then returns true.
type SignIn func(backend string, settings *Settings) (done bool, err error)

// NewInspector reads configs, Secrets and referents through reader. Where signIn
// declines, only a config's Secret is used, and it cannot name files or commands:
// the config's author must not reach the machine that the inspector runs on.
func NewInspector(reader client.Reader, scheme *runtime.Scheme, kinds []Kind, signIn SignIn) *Inspector {
	i := &Inspector{world: world{reader: reader, scheme: scheme, allowLocal: true}}
	for _, kind := range kinds {
		i.active.Store(kind.GroupVersionKind().Kind, assumingKind{kind, i})
	}
	var secrets sync.Map
	i.secret = func(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
		read, _ := secrets.LoadOrStore(name, sync.OnceValues(func() (*corev1.Secret, error) {
			secret := &corev1.Secret{}
			return secret, reader.Get(ctx, name, secret)
		}))
		return read.(func() (*corev1.Secret, error))()
	}
	i.signIn = func(backend string, settings *Settings) (bool, error) {
		if signIn != nil {
			if done, err := signIn(backend, settings); done || err != nil {
				return done, err
			}
		}
		settings.Restricted = true
		for _, credentials := range []*traffic.Credentials{&settings.Credentials, settings.Identity} {
			if credentials != nil && credentials.Source != traffic.SourceSecret && credentials.Source != traffic.SourceAccessToken {
				return false, fault.Invalid.Errorf("their source, %s, is open only to the provider", credentials.Source)
			}
		}
		return false, nil
	}
	return i
}

// Close ends the inspector's connections.
func (i *Inspector) Close() { i.connections.disconnect("") }

// Know tells the inspector of a resource on the cluster, so that it sees which object that holds.
func (i *Inspector) Know(resource traffic.Managed) {
	if object := heldObject(resource); object != (objectID{}) {
		i.holders.claim(object, idOf(resource))
	}
}

// Assume lets later plans take it that a resource's own plan was carried out, and
// that references to it resolve to link.
func (i *Inspector) Assume(resource traffic.Managed, link string) {
	i.links.Store(idOf(resource), link)
	if !policyOf(resource).readOnly() {
		i.owners.Store(link, resource.GetNamespace())
	}
}

type assumingKind struct {
	Kind
	inspector *Inspector
}

func (k assumingKind) linkValue(resource traffic.Managed) string {
	if link, ok := k.inspector.links.Load(idOf(resource)); ok {
		return link.(string)
	}
	return k.Kind.linkValue(resource)
}

// assumingPointer reads each referent once, and none that is assumed.
type assumingPointer[P, O, W any] struct {
	Client[P, O, W]
	inspector  *Inspector
	connection *connection
}

func (p assumingPointer[P, O, W]) Referents(ctx context.Context, key Key, parameters *P) ([]Referent, error) {
	type referentKey string
	type identity struct {
		mark Mark
		id   string
	}
	referents, err := p.Client.(Pointer[P]).Referents(ctx, key, parameters)
	for i, referent := range referents {
		if referent.Read == nil {
			continue
		}
		referents[i].Read = func(ctx context.Context) (Mark, string, error) {
			if owner, ok := p.inspector.owners.Load(referent.Names[0]); ok {
				return Mark{Namespace: owner.(string)}, "", nil
			}
			read, err := share(p.connection, referentKey(referent.Names[0]), func() func() (identity, error) {
				return sync.OnceValues(func() (identity, error) {
					mark, id, err := referent.Read(ctx)
					return identity{mark, id}, err
				})
			})()
			return read.mark, read.id, err
		}
	}
	return referents, err
}

// A Vetter is a Client that refuses some specs only when it comes to write them.
type Vetter[P any] interface {
	// Vet returns that refusal, and sends nothing.
	Vet(request Request[P]) error
}

// A Plan is what the provider would do for a resource.
type Plan struct {
	// Action is empty if Err says that it could not be told.
	Action Action
	// Differences hides secrets. For ActionCreate it holds the whole object.
	Differences []traffic.Difference
	// Adopts means that the object would be marked as the resource's.
	Adopts bool
	// Err explains ActionConflict, or the lack of an action, without secrets. With
	// class fault.Waiting, a referent or a Secret is missing.
	Err error
	// Exists tells whether the object was found.
	Exists bool
	// Location and Name say where the object is, or would be.
	Location, Name string
	// LinkValue is what a reference to the object, as it is now, resolves to.
	LinkValue string
}

// Plan takes a resource with the metadata and status that it has on the cluster, if it is there.
func (i *Inspector) Plan(ctx context.Context, kind Kind, resource traffic.Managed) Plan {
	return kind.plan(ctx, i, resource)
}

// Found is an object on a backend.
type Found struct {
	// Resource has the object's external name and parameters.
	Resource traffic.Managed
	Location string
	Mark     Mark
	// SecretIDs names the secrets that the backend shows the object to hold.
	SecretIDs []string
	// Err is set for an object that cannot be read.
	Err error
}

// List returns all the objects that a resource's namespace, config and location reach, by name.
// Everywhere asks a cluster for those of all its namespaces.
func (i *Inspector) List(ctx context.Context, kind Kind, like traffic.Managed, everywhere bool) ([]Found, error) {
	return kind.list(ctx, i, like, everywhere)
}

func (d *Definition[P, O, W]) inspect(i *Inspector, resource traffic.Managed) *subject[P, O, W] {
	return &subject[P, O, W]{Definition: d, world: &i.world, resource: resource.(traffic.ManagedOf[P, O]), policy: policyOf(resource), subscribe: func(topic) {}}
}

// safe keeps an error's class and hides its secrets.
func (s *subject[P, O, W]) safe(err error) error {
	if err == nil {
		return nil
	}
	return &fault.Error{Class: fault.Of(err), RetryAfter: fault.RetryAfter(err), Err: errors.New(s.hide(err.Error(), maxMessageLength))}
}

// listed returns a location's objects by name.
func (s *subject[P, O, W]) listed(ctx context.Context, location string) (map[string]*W, error) {
	return share(s.connection, feedKey{kind: s.Definition, location: location}, func() func() (map[string]*W, error) {
		return sync.OnceValues(func() (map[string]*W, error) {
			objects, _, err := s.client.List(ctx, location)
			byName := make(map[string]*W, len(objects))
			for _, object := range objects {
				byName[s.client.Name(object)] = object
			}
			return byName, err
		})
	})()
}

func (s *subject[P, O, W]) listedObject(ctx context.Context, key Key) (*W, error) {
	objects, err := s.listed(ctx, key.Location)
	if fault.Of(err) == fault.Denied && key.Name != "" {
		return s.client.Get(ctx, key)
	}
	return objects[key.Name], err
}

func (d *Definition[P, O, W]) plan(ctx context.Context, i *Inspector, resource traffic.Managed) Plan {
	s := d.inspect(i, resource)
	var plan Plan
	v, err := s.foresee(ctx, i, &plan)
	if plan.Location, plan.Name = s.location, s.name(); err == nil {
		if d.LinkValue != nil {
			plan.LinkValue = d.LinkValue(&v.remote.Observation)
		}
		v.changes = document.Itemize(v.changes)
		plan.Action, plan.Adopts, plan.Differences, err = v.action, v.standing == adoptable, s.differences(&v.comparison), v.refusal
	}
	if _, refused := errors.AsType[refusal](err); refused {
		plan.Action = ActionConflict
	}
	plan.Err = s.safe(err)
	return plan
}

func (s *subject[P, O, W]) foresee(ctx context.Context, i *Inspector, plan *Plan) (*verdict[P, O, W], error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	if err := s.identify(ctx, s.listedObject); err != nil {
		return nil, err
	}
	object, err := s.listedObject(ctx, s.key(s.name()))
	if plan.Exists = object != nil; err != nil {
		return nil, err
	}
	if err := s.desire(ctx); err != nil {
		return nil, err
	}
	v, err := s.judge(ctx, object)
	if finder, assigned := s.finder(); err == nil && assigned && v.action == ActionCreate && s.mayFind(ctx, v.want) {
		if object, err = finder.Find(ctx, s.location, s.mark, v.want); object != nil {
			plan.Exists = true
			v, err = s.judge(ctx, object)
		}
	}
	if err != nil || v.action == ActionNothing || v.action == ActionConflict {
		return v, err
	}
	if vetter, ok := s.client.(Vetter[P]); ok && (v.differs() || v.action != ActionUpdate) {
		if err := vetter.Vet(Request[P]{Key: s.key(s.name()), Mark: s.mark, Want: v.want, Secrets: v.secrets}); err != nil {
			return nil, err
		}
	}
	if _, points := s.client.(Pointer[P]); points {
		s.client = assumingPointer[P, O, W]{s.client, i, s.connection}
	}
	if err := s.checkReferents(ctx, v.want, v.have); err != nil || v.action != ActionCreate {
		return v, err
	}
	return v, s.compareWithNothing(&v.comparison)
}

// mayFind tells from the list whether a Finder's live search, for the mark or a
// namesake, could succeed. That spares a request for each new resource.
func (s *subject[P, O, W]) mayFind(ctx context.Context, want *P) bool {
	type findableKey struct{ kind Kind }
	nameOf := func(parameters *P) string {
		fields, _ := document.From(parameters) // Parameters were decoded from JSON.
		return strings.ToLower(document.Get[string](fields, "name"))
	}
	objects, err := s.listed(ctx, s.location)
	taken := share(s.connection, findableKey{s.Definition}, func() map[string]bool {
		taken := map[string]bool{}
		for _, object := range objects {
			remote, _ := s.client.Describe(object) // What can be read of it has to do.
			taken[remote.Mark.String()], taken[nameOf(&remote.Parameters)] = true, true
		}
		return taken
	})
	return err != nil || taken[s.mark.String()] || taken[nameOf(want)]
}

func (d *Definition[P, O, W]) list(ctx context.Context, i *Inspector, like traffic.Managed, everywhere bool) ([]Found, error) {
	s := d.inspect(i, like)
	if s.readConfig(ctx) == nil && s.Backend.Section(&s.config.spec) == nil {
		return nil, ErrNoSection
	}
	if err := s.connect(ctx); err != nil {
		return nil, s.safe(err)
	}
	if everywhere {
		s.location = ""
	}
	objects, _, err := s.client.List(ctx, s.location)
	if err != nil {
		return nil, s.safe(err)
	}
	all := make([]Found, len(objects))
	for n, object := range objects {
		remote, err := s.describe(object)
		resource := d.New()
		meta.SetExternalName(resource, s.client.Name(object))
		*resource.Parameters() = remote.Parameters
		found := Found{Resource: resource, Location: s.location, Mark: remote.Mark, Err: s.safe(err)}
		if everywhere {
			fields, _ := document.From(remote.Parameters) // Parameters were decoded from JSON.
			found.Location = document.Get[string](fields, d.LocationPath)
		}
		for id, digest := range remote.SecretDigests {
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
