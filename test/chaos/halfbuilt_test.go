package chaos

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A laterStep sets a field that the first request of a create cannot.
type laterStep struct {
	// call is the end of the request's path, and field is in the backend's own shape.
	call, field string
	kinds       []string
}

var laterSteps = []laterStep{
	{"setSecurityPolicy", "securityPolicy", []string{"BackendService"}},
	{"setEdgeSecurityPolicy", "edgeSecurityPolicy", []string{"BackendService"}},
	{"setLabels", "labels", []string{"GlobalAddress", "GlobalForwardingRule"}},
	{"attachNetworkEndpoints", "endpoint", []string{"GlobalNetworkEndpointGroup"}},
	{"server_ips", "server_ips", []string{"LoadBalancer"}},
}

func (s laterStep) layer() layer {
	all, name := backends(), fixture.Of(s.kinds[0]).Backend
	return all[slices.IndexFunc(all, func(at layer) bool { return at.name == name })]
}

func (s laterStep) refusal(status int, probability float64) control.Fault {
	return control.Fault{Kind: control.Status, Status: status, Probability: probability, Match: control.Match{Method: http.MethodPost, Path: "/" + s.call}}
}

// laterFields returns the part of a pattern that later steps bring about.
func laterFields(kind string, pattern fixture.Document) fixture.Document {
	later := fixture.Document{}
	for _, s := range laterSteps {
		if slices.Contains(s.kinds, kind) && pattern[s.field] != nil {
			later[s.field] = pattern[s.field]
		}
	}
	return runtime.DeepCopyJSON(later)
}

// stepwise plans, for each later step, a resource that needs it and that nobody disturbs in this round.
func (a author) stepwise(begin func(kind string) *life) {
	for _, s := range laterSteps {
		l := begin(pick(a.random, s.kinds...))
		l.refused = &s
		a.create(l, l.fixture.Full)
	}
}

// watchCreates judges each new resource when it first turns Ready. It also refuses the step of each
// stepwise life. That outlasts the storm, so it fires however late the provider gets there.
func (r *run) watchCreates(lives []*life) (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var watchers sync.WaitGroup
	for _, l := range lives {
		if len(l.later) > 0 && l.foreignBody == nil {
			watchers.Go(func() { r.judgeFirstReady(ctx, l) })
		}
		if l.refused == nil {
			continue
		}
		// The second refusal keeps a quick retry from landing before the watcher has looked.
		refusal := l.refused.refusal(http.StatusServiceUnavailable, 0)
		refusal.Count = 2
		if l.fixture.Backend == "gcp" { // 1&1's paths hold an id that is not known yet.
			refusal.Path = l.ref.Name + refusal.Path
		}
		remove, err := inject(l.refused.layer(), refusal, r.tally)
		harness.Must(r.t, err)
		watchers.Go(func() {
			<-ctx.Done()
			remove()
		})
	}
	return func() {
		cancel()
		watchers.Wait()
	}
}

// judgeFirstReady reads the object as soon as Ready is true, whatever Synced says: dependents go by Ready alone.
func (r *run) judgeFirstReady(ctx context.Context, l *life) {
	if _, err := box.Control.Await(ctx, l.empty(), sandbox.HasCondition("Ready", metav1.ConditionTrue)); err != nil {
		return
	}
	object, err := l.readThroughOutages(ctx)
	if ctx.Err() != nil || l.taken.Load() > 1 {
		return // After a second step, the first spec no longer says what the object must hold.
	}
	if err == nil {
		err = matchObject(object, l.later, r.setting.fields(hiddenFields, l.fixture.Kind))
	}
	r.tally.add(judgedCreates, 1)
	if err != nil {
		r.past.add(readyOnlyWhenBuilt, l, "it was Ready while %v", err)
	}
}

// readThroughOutages tries again, as a missing project or a spent rate limit hides an object from outsiders too.
func (l *life) readThroughOutages(ctx context.Context) (object *fixture.Object, err error) {
	for deadline := time.Now().Add(10 * spell); ; {
		credentials.RLock()
		object, err = l.remote().Get(ctx, l.ref)
		credentials.RUnlock()
		if err == nil && object == nil {
			err = errors.New("the backend holds no object")
		}
		if err == nil || time.Now().After(deadline) || !sleep(ctx, spell/10) {
			return object, err
		}
	}
}
