// Package inspect lets the kubectl plugin ask the planner what the provider would
// do. It lists each kind and location once, and writes nothing.
package inspect

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/observe"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/parallel"
)

// An Inspector plans for resources as the provider would. It is safe for concurrent use.
type Inspector struct {
	reader resolve.Reader
	pool   remote.Pool

	// known indexes the resources given to Know.
	known index
	// links holds the assumed link value of each plan.ResourceID, and owners the
	// namespace that is assumed to own the object behind each such value.
	links, owners sync.Map

	secrets    parallel.Memo[types.NamespacedName, *corev1.Secret]
	dependents parallel.Memo[kindIn, index]
	listings   parallel.Memo[listingKey, *listing]
	referents  parallel.Memo[referentKey, identity]
}

type kindIn struct {
	kind      *driver.Kind
	namespace string
}

// An index holds resources under their keys in every resolve.Index.
type index map[indexKey][]traffic.Managed

type indexKey struct {
	kindIn

	index *resolve.Index
	key   string
}

func (x index) add(kind *driver.Kind, resource traffic.Managed) {
	for _, by := range resolve.Indexes {
		at := indexKey{kindIn: kindIn{kind: kind}, index: by}
		if by.Namespaced {
			at.namespace = resource.GetNamespace()
		}
		for _, at.key = range by.Keys(kind, resource) {
			x[at] = append(x[at], resource)
		}
	}
}

// New reads configs, Secrets and referents through reader. Where signIn declines,
// only a config's Secret is used, and it cannot name files or commands: the config's
// author must not reach the machine that the inspector runs on.
func New(reader client.Reader, scheme *runtime.Scheme, kinds []*driver.Kind, signIn resolve.SignIn) *Inspector {
	i := &Inspector{known: index{}}
	i.reader = resolve.Reader{
		Client: reader, Scheme: scheme, Kinds: resolve.NewKinds(kinds), AllowLocalEndpoints: true,
		Secret: i.secret, Indexed: i.indexed, LinkValue: i.assumedLink,
		SignIn: func(backend string, settings *driver.Settings) (bool, error) {
			if done, err := signIn(backend, settings); done || err != nil {
				return done, err
			}
			return false, restrict(settings)
		},
	}
	for _, kind := range kinds {
		i.reader.Kinds.Activate(kind)
	}
	return i
}

func restrict(settings *driver.Settings) error {
	settings.Restricted = true
	for _, credentials := range []*traffic.Credentials{&settings.Credentials, settings.Identity} {
		if credentials != nil && credentials.Source != traffic.SourceSecret && credentials.Source != traffic.SourceAccessToken {
			return fault.Invalid.Errorf("their source, %s, is open only to the provider", credentials.Source)
		}
	}
	return nil
}

// Close ends the inspector's connections.
func (i *Inspector) Close() { i.pool.Disconnect("") }

// Know tells the inspector of a resource on the cluster, so that it sees which object
// that holds. Every call must come before the first Plan.
func (i *Inspector) Know(kind *driver.Kind, resource traffic.Managed) { i.known.add(kind, resource) }

// Assume lets later plans take it that a resource's own plan was carried out, and
// that references to it resolve to link.
func (i *Inspector) Assume(kind *driver.Kind, resource traffic.Managed, link string) {
	i.links.Store(plan.IDOf(kind, resource), link)
	if !resolve.PolicyOf(resource).ObserveOnly() {
		i.owners.Store(link, resource.GetNamespace())
	}
}

func (i *Inspector) assumedLink(kind *driver.Kind, resource traffic.Managed) (string, bool) {
	link, assumed := i.links.Load(plan.IDOf(kind, resource))
	value, _ := link.(string)
	return value, assumed
}

func (i *Inspector) secret(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	return i.secrets.Get(name, func() (*corev1.Secret, error) {
		secret := &corev1.Secret{}
		return secret, i.reader.Client.Get(ctx, name, secret)
	})
}

// indexed answers from the known resources. Only dependents are worth a list of their own.
func (i *Inspector) indexed(ctx context.Context, kind *driver.Kind, by *resolve.Index, namespace, key string) ([]traffic.Managed, error) {
	at := indexKey{kindIn: kindIn{kind: kind, namespace: namespace}, index: by, key: key}
	if by != resolve.ByReference {
		return i.known[at], nil
	}
	listed, err := i.dependents.Get(at.kindIn, func() (index, error) {
		resources, err := i.reader.List(ctx, kind, client.InNamespace(namespace))
		listed := index{}
		for _, resource := range resources {
			listed.add(kind, resource)
		}
		return listed, err
	})
	if apierrors.IsForbidden(err) {
		err = nil // The caller may see only some kinds, and dependents only ever delay an action.
	}
	return listed[at], err
}

// A Result is what the provider would do for a resource.
type Result struct {
	// Action is empty if Err says that it could not be told.
	Action plan.Action
	// Differences hides secrets. For a create it holds the whole object.
	Differences []traffic.Difference
	// Adopts means that the object would be marked as the resource's.
	Adopts bool
	// Err explains a conflict, the lack of an action, or with class fault.Waiting what
	// the action has to wait for. It holds no secret.
	Err error
	// Exists tells whether the object was found.
	Exists bool
	// Location and Name say where the object is, or would be.
	Location, Name string
	// LinkValue is what a reference to the object, as it is now, resolves to.
	LinkValue string
}

// Plan takes a resource with the metadata and status that it has on the cluster, if it is there.
func (i *Inspector) Plan(ctx context.Context, kind *driver.Kind, resource traffic.Managed) Result {
	o := observe.New(&i.reader, kind, resource, nil, time.Now())
	err := o.Connect(ctx, &i.pool)
	source := listedSource{inspector: i, observer: o}
	if err == nil {
		err = o.Bind(ctx, source)
	}
	p := o.Fail(err)
	if err == nil {
		p = o.Plan(ctx, source)
	}
	if p.Cleanup {
		p.Err = nil // The object in use is up to date.
	}

	result := Result{
		Action: p.Action, Adopts: p.Ownership == plan.Adoptable, Err: safe(o, p.Err), Exists: !p.Absent,
		Location: o.Desired.Location, Name: p.Record.CurrentName(),
	}
	switch {
	case plan.IsRefusal(p.Err):
		result.Action = plan.ActionConflict
	case p.Err != nil && fault.Of(p.Err) != fault.Waiting:
		result.Action = ""
	}
	if p.Action == plan.ActionCreate {
		p.Comparison = plan.Creation(&o.Input, &p)
	}
	p.Changes = document.Itemize(p.Changes)
	result.Differences = o.Differences(&p.Comparison)
	if p.Observed != nil {
		result.LinkValue = p.Observed.LinkValue
	}
	return result
}

// safe keeps an error's class and hides its secrets.
func safe(o *observe.Observer, err error) error {
	if err == nil {
		return nil
	}
	return &fault.Error{Class: fault.Of(err), RetryAfter: fault.RetryAfter(err), Err: errors.New(o.Message(err))}
}
