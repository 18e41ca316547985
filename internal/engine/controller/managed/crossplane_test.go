package managed

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

var rules = driver.NewKind(&driver.Definition[istio.DestinationRuleParameters, istio.DestinationRuleObservation, any]{New: istio.NewDestinationRule})

func newRule() *istio.DestinationRule {
	rule := rules.NewResource().(*istio.DestinationRule)
	rule.Namespace, rule.Name, rule.UID = "shop", "web", "uid-1"
	rule.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionAll})
	return rule
}

// A recorder is the hooks and the external client of one run, and notes each call.
type recorder struct {
	resource    traffic.Managed
	observation managed.ExternalObservation
	// ready is set by Observe, and failing names the call that returns an error.
	ready   *xpv2.Condition
	failing string
	// published is the connection Secret, if it exists.
	published *corev1.Secret
	calls     []string
}

func (r *recorder) call(name string) error {
	if r.calls = append(r.calls, name); name == r.failing {
		return errors.New("failed")
	}
	return nil
}

func (r *recorder) load(into traffic.Managed) {
	moveInto(into, r.resource)
	r.resource, r.calls = into, append(r.calls, "load")
}

func (r *recorder) connect(context.Context) (managed.ExternalClient, error) {
	return r, r.call("connect")
}
func (r *recorder) addFinalizer(context.Context) error    { return r.call("addFinalizer") }
func (r *recorder) announceCreate(context.Context) error  { return r.call("announceCreate") }
func (r *recorder) removeFinalizer(context.Context) error { return r.call("removeFinalizer") }
func (*recorder) Disconnect(context.Context) error        { return nil }

func (r *recorder) secret(_ context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	if r.calls = append(r.calls, "secret"); r.published == nil {
		return nil, apierrors.NewNotFound(corev1.Resource("secrets"), name.Name)
	}
	return r.published, nil
}

func (r *recorder) Observe(context.Context, resource.Managed) (managed.ExternalObservation, error) {
	if r.ready != nil {
		r.resource.SetConditions(*r.ready)
	}
	return r.observation, r.call("Observe")
}

func (r *recorder) Create(context.Context, resource.Managed) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, r.call("Create")
}

func (r *recorder) Update(context.Context, resource.Managed) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, r.call("Update")
}

func (r *recorder) Delete(context.Context, resource.Managed) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, r.call("Delete")
}

// An apiServer takes only the writes of a connection Secret. Any other request that gets past the hooks panics.
type apiServer struct {
	client.Client

	recorder *recorder
}

func (apiServer) Status() client.SubResourceWriter { return nil }

func (a apiServer) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	return a.recorder.call("POST:" + object.(*corev1.Secret).Name)
}

func (a apiServer) Patch(_ context.Context, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
	return a.recorder.call("PATCH:" + object.(*corev1.Secret).Name)
}

type fakeManager struct {
	manager.Manager

	client client.Client
	scheme *runtime.Scheme
}

func (m fakeManager) GetClient() client.Client   { return m.client }
func (m fakeManager) GetScheme() *runtime.Scheme { return m.scheme }

type option = func(*recorder)

func exists(r *recorder)   { r.observation.ResourceExists = true }
func upToDate(r *recorder) { r.observation.ResourceExists, r.observation.ResourceUpToDate = true, true }

func fails(call string) option { return func(r *recorder) { r.failing = call } }

func deletedWith(others ...string) option {
	return func(r *recorder) {
		r.resource.SetDeletionTimestamp(new(metav1.Now()))
		r.resource.SetFinalizers(append(others, finalizer))
	}
}

func policies(actions string) option {
	return func(r *recorder) {
		var list xpv2.ManagementPolicies
		for action := range strings.FieldsSeq(actions) {
			list = append(list, xpv2.ManagementAction(action))
		}
		r.resource.SetManagementPolicies(list)
	}
}

// run runs Crossplane's reconciler once.
func run(t *testing.T, options ...option) (*recorder, outcome) {
	t.Helper()
	r, scheme := &recorder{resource: newRule()}, runtime.NewScheme()
	for _, o := range options {
		o(r)
	}
	if err := errors.Join(istio.AddToScheme(scheme), traffic.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	shared := &Shared{Manager: fakeManager{client: apiServer{recorder: r}, scheme: scheme}, Pool: &remote.Pool{}, Debug: logging.NewNopLogger()}
	return r, runReconciler(t.Context(), newReconciler(shared, rules), r, client.ObjectKeyFromObject(r.resource))
}

func TestWhatTheReconcilerCallsAndAsksFor(t *testing.T) {
	const observed = "load connect Observe"
	var (
		again, poll, done = outcome{unfinished: true}, outcome{pollAfter: pollInterval}, outcome{}

		paused = func(r *recorder) {
			meta.AddAnnotations(r.resource, map[string]string{meta.AnnotationKeyReconciliationPaused: "true"})
		}
		announced = func(r *recorder) { meta.SetExternalCreatePending(r.resource, time.Now()) }
		created   = func(r *recorder) { meta.SetExternalCreateSucceeded(r.resource, time.Now()) }
		publishes = func(r *recorder) {
			r.resource.SetWriteConnectionSecretToReference(&xpv2.LocalSecretReference{Name: "address"})
			r.observation.ConnectionDetails = managed.ConnectionDetails{"host": []byte("new")}
		}
		published = func(r *recorder) { r.published = resource.LocalConnectionSecretFor(r.resource, rules.GroupVersionKind) }
	)
	for name, c := range map[string]struct {
		given []option
		calls string
		want  outcome
	}{
		"up to date":                 {[]option{upToDate}, observed + " addFinalizer", poll},
		"a create is announced":      {nil, observed + " addFinalizer announceCreate Create", again},
		"a pending create is no bar": {[]option{announced}, observed + " addFinalizer announceCreate Create", again},
		"nor is a recent one":        {[]option{created}, observed + " addFinalizer announceCreate Create", again},
		"an update":                  {[]option{exists}, observed + " addFinalizer Update", poll},
		"a delete":                   {[]option{exists, deletedWith()}, observed + " Delete", again},
		"a release":                  {[]option{deletedWith()}, observed + " removeFinalizer", done},
		"paused":                     {[]option{paused}, "load", done},

		"connect fails":         {[]option{fails("connect")}, "load connect", again},
		"Observe fails":         {[]option{fails("Observe")}, observed, again},
		"and lets nothing go":   {[]option{fails("Observe"), deletedWith()}, observed, again},
		"addFinalizer fails":    {[]option{exists, fails("addFinalizer")}, observed + " addFinalizer", again},
		"announceCreate fails":  {[]option{fails("announceCreate")}, observed + " addFinalizer announceCreate", again},
		"Create fails":          {[]option{fails("Create")}, observed + " addFinalizer announceCreate Create", again},
		"Update fails":          {[]option{exists, fails("Update")}, observed + " addFinalizer Update", again},
		"Delete fails":          {[]option{exists, deletedWith(), fails("Delete")}, observed + " Delete", again},
		"removeFinalizer fails": {[]option{deletedWith(), fails("removeFinalizer")}, observed + " removeFinalizer", again},

		"no Update without that policy":       {[]option{exists, policies("Observe Create Delete")}, observed + " addFinalizer", poll},
		"no Create without that policy":       {[]option{policies("Observe Update")}, observed + " addFinalizer", poll},
		"not even Observe without Delete":     {[]option{exists, deletedWith(), policies("Observe Create Update")}, "load removeFinalizer", done},
		"an observer's object is absent":      {[]option{policies("Observe")}, observed, poll},
		"policies that it does not support":   {[]option{policies("Update")}, "load", done},
		"no Delete under another's finalizer": {[]option{exists, deletedWith("example.com/other")}, observed, again},
		"no release either":                   {[]option{deletedWith("example.com/other")}, observed, again},

		"a new connection Secret":                    {[]option{upToDate, publishes}, observed + " secret POST:address addFinalizer", poll},
		"a changed one is not mistaken for a create": {[]option{upToDate, publishes, published}, observed + " secret PATCH:address addFinalizer", poll},
	} {
		t.Run(name, func(t *testing.T) {
			r, got := run(t, c.given...)
			equal(t, c.calls, strings.Join(r.calls, " "))
			if got != c.want {
				t.Errorf("it asks for %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestOtherFinalizersAreThoseThatStopDelete(t *testing.T) {
	for _, other := range []string{"example.com/other", metav1.FinalizerDeleteDependents, metav1.FinalizerOrphanDependents} {
		t.Run(other, func(t *testing.T) {
			r, _ := run(t, exists, deletedWith(other))
			equal(t, len(otherFinalizers(r.resource)) == 0, slices.Contains(r.calls, "Delete"))
		})
	}
}

func TestAWorkingCopyLetsACreateFinishUnderEveryPolicy(t *testing.T) {
	for actions, want := range map[string]bool{
		"Observe Create": true, "Observe Create Delete": true, "Observe Create LateInitialize": true, "Observe Create Delete LateInitialize": true,
		"Observe": false, "Observe Delete": false,
	} {
		t.Run(actions, func(t *testing.T) {
			var cached traffic.Managed
			r, _ := run(t, exists, policies(actions), func(r *recorder) {
				cached, r.resource = r.resource, workingCopy(r.resource, resolve.PolicyOf(r.resource))
			})
			equal(t, want, slices.Contains(r.calls, "Update"))
			equal(t, false, resolve.PolicyOf(cached).Update)
		})
	}
}

func readinessSamples(t *testing.T) (samples uint64) {
	t.Helper()
	registry := prometheus.NewRegistry()
	registry.MustRegister(timings)
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	for _, family := range families {
		if strings.HasSuffix(family.GetName(), "first_time_to_readiness_seconds") {
			samples += family.GetMetric()[0].GetHistogram().GetSampleCount()
		}
	}
	return samples
}

func TestReadinessIsSampledFromWhatObserveLeaves(t *testing.T) {
	for name, c := range map[string]struct {
		ready *xpv2.Condition
		want  uint64
	}{"Ready": {new(xpv2.Available()), 1}, "not Ready": {new(xpv2.Creating()), 0}, "no condition": {nil, 0}} {
		t.Run(name, func(t *testing.T) {
			before := readinessSamples(t)
			run(t, upToDate, func(r *recorder) { r.ready = c.ready })
			equal(t, c.want, readinessSamples(t)-before)
		})
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
