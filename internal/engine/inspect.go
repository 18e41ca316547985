package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// An Inspector judges resources as the provider would, and writes nothing. It
// lists each kind and location once. It is safe for concurrent use.
type Inspector struct{ world }

// A SignIn may fill in the credentials of settings, and then returns true.
type SignIn func(backend string, settings *Settings) (done bool, err error)

// NewInspector reads configs, Secrets and referents through reader. Where signIn
// declines, only a config's Secret is used, and it cannot name files or commands:
// the config's author must not reach the machine that the inspector runs on.
func NewInspector(reader client.Reader, scheme *runtime.Scheme, kinds []Kind, signIn SignIn) *Inspector {
	i := &Inspector{world{reader: reader, scheme: scheme, allowLocal: true}}
	for _, kind := range kinds {
		i.active.Store(kind.GroupVersionKind().Kind, kind)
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
				return false, fault.Invalid.Errorf("their source, %s, is open only to the provider: give credentials of your own", credentials.Source)
			}
		}
		return false, nil
	}
	return i
}

// Close ends the inspector's connections.
func (i *Inspector) Close() { i.connections.disconnect("") }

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
}

// Plan takes a resource with the metadata and status that it has on the cluster, if it is there.
func (i *Inspector) Plan(ctx context.Context, kind Kind, resource traffic.Managed) Plan {
	return kind.plan(ctx, i, resource)
}

// Found is an object on a backend.
type Found struct {
	// Resource has the object's external name and parameters, and its observation.
	Resource traffic.Managed
	Location string
	Mark     Mark
	// SecretIDs names the secrets that the backend shows the object to hold.
	SecretIDs []string
	// Err is set for an object that cannot be read.
	Err error
}

// List returns all the objects that a resource's namespace, config and location reach, by name.
func (i *Inspector) List(ctx context.Context, kind Kind, like traffic.Managed) ([]Found, error) {
	return kind.list(ctx, i, like)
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
	v, err := s.foresee(ctx, &plan)
	if err == nil {
		plan.Action, plan.Adopts, plan.Differences, err = v.action, v.standing == adoptable, s.differences(&v.comparison), v.refusal
	}
	if _, refused := errors.AsType[refusal](err); refused {
		plan.Action = ActionConflict
	}
	plan.Err = s.safe(err)
	return plan
}

func (s *subject[P, O, W]) foresee(ctx context.Context, plan *Plan) (*verdict[P, O, W], error) {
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
	if finder, assigned := s.finder(); err == nil && assigned && v.action == ActionCreate {
		if object, err = finder.Find(ctx, s.location, s.mark, v.want); object != nil {
			plan.Exists = true
			v, err = s.judge(ctx, object)
		}
	}
	if err != nil || v.action == ActionNothing || v.action == ActionConflict {
		return v, err
	}
	if err := s.checkReferents(ctx, v.want, v.have); err != nil || v.action != ActionCreate {
		return v, err
	}
	return v, s.compareWithNothing(&v.comparison)
}

func (d *Definition[P, O, W]) list(ctx context.Context, i *Inspector, like traffic.Managed) ([]Found, error) {
	s := d.inspect(i, like)
	if err := s.connect(ctx); err != nil {
		return nil, s.safe(err)
	}
	objects, err := s.listed(ctx, s.location)
	if err != nil {
		return nil, s.safe(err)
	}
	var all []Found
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		remote, err := s.describe(objects[name])
		resource := d.New()
		meta.SetExternalName(resource, name)
		*resource.Parameters(), *resource.Observation() = remote.Parameters, remote.Observation
		found := Found{Resource: resource, Location: s.location, Mark: remote.Mark, Err: s.safe(err)}
		for id, digest := range remote.SecretDigests {
			if digest != "" {
				found.SecretIDs = append(found.SecretIDs, id)
			}
		}
		slices.SortFunc(found.SecretIDs, cmp.Compare)
		all = append(all, found)
	}
	return all, nil
}
