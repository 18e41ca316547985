package oneandone

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
)

func TestTheDefaultEndpointIsTheLiveHost(t *testing.T) {
	session, err := open(t.Context(), driver.Settings{Secret: testToken})
	must(t, err)
	if got := session.Endpoint(); got != "https://cloudpanel-api.ionos.com/v1" {
		t.Errorf("got %s", got)
	}
}

// https://github.com/ansible-collections/community.general/pull/10994
func TestADeadHostIsNotAbsence(t *testing.T) {
	const id = "AB404C00000000000000000000000001"
	c := clientOn(func(r *http.Request) (*http.Response, error) {
		return nil, &net.DNSError{Err: "no such host", Name: r.URL.Host, IsNotFound: true}
	})
	_, err := c.Get(t.Context(), driver.Key{Name: id})
	refused(t, err, fault.Unavailable, "cannot resolve")
	_, err = c.Find(t.Context(), "", ourMark, &parameters{})
	refused(t, err, fault.Unavailable, "cannot resolve")
	_, err = c.Delete(t.Context(), driver.Key{Name: id}, &Balancer{ID: id})
	refused(t, err, fault.Unavailable, "cannot resolve")
}

// serve returns a way to connect to the account through the real transport.
// Its connections do not linger, so that synctest's clock can move.
func (a *account) serve() (connect func(t *testing.T, perMinute int) *client) {
	server := httptest.NewUnstartedServer(a)
	server.Config.SetKeepAlivesEnabled(false)
	server.Start()
	a.t.Cleanup(server.Close)
	key := rand.Text()
	return func(t *testing.T, perMinute int) *client {
		opened, err := open(t.Context(), driver.Settings{
			Section: driver.Section{Endpoint: server.URL},
			Secret:  testToken,
			Network: rest.Network{Account: key, RequestsPerMinute: perMinute},
		})
		must(t, err)
		return newClient(opened.(session).API)
	}
}

// https://github.com/jclouds/jclouds-labs/pull/338
func TestA429PausesEveryUserOfTheKey(t *testing.T) {
	for want, switches := range map[time.Duration][]string{17 * time.Second: nil, time.Minute: {sim.OmitReset}} {
		a := newAccount(t, switches...)
		connect := a.serve()
		// The simulator's window runs on the real clock, so the 26th call opens it.
		throttle := func() {
			a.SetRateLimit(1, 17*time.Second)
			a.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/v1/ping", nil))
		}
		throttleNow, throttled := make(chan struct{}), make(chan struct{})
		go func() { <-throttleNow; throttle(); close(throttled) }()

		synctest.Test(t, func(t *testing.T) {
			clients := []*client{connect(t, 6000), connect(t, 6000)}
			create := func(ctx context.Context, i int) error {
				want := web()
				must(t, clients[i%2].Normalize(ctx, driver.Key{Resource: strconv.Itoa(i)}, &want, nil, nil))
				_, err := clients[i%2].Create(ctx, request{Mark: ourMark, Want: &want})
				return err
			}
			for i := range 25 {
				must(t, create(t.Context(), i))
			}
			close(throttleNow)
			<-throttled
			err := create(t.Context(), 25)
			refused(t, err, fault.Throttled)
			if got := fault.RetryAfter(err); got != want {
				t.Errorf("asked to wait %s, want %s", got, want)
			}

			a.SetRateLimit(0, 0)
			time.Sleep(want - time.Second)
			refused(t, create(t.Context(), 26), fault.Throttled)
			time.Sleep(time.Second)
			cancelled, cancel := context.WithCancel(t.Context())
			cancel()
			if create(cancelled, 26) == nil {
				t.Error("a cancelled create went ahead")
			}
			for i := 25; i < 30; i++ {
				must(t, create(t.Context(), i))
			}
		})
		if balancers, writes := len(a.Balancers()), a.Counts().Writes; balancers != 30 || writes != 31 {
			t.Errorf("%d balancers from %d writes, want 30 and one refusal", balancers, writes)
		}
	}
}

func TestAResetMayBeAUnixTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)))
		for offset, want := range map[int64]time.Duration{17: 17 * time.Second, -5: time.Second} {
			header := http.Header{"X-Rate-Limit-Reset": {strconv.FormatInt(time.Now().Unix()+offset, 10)}}
			if got := pause(&http.Response{StatusCode: http.StatusTooManyRequests, Header: header}, nil); got != want {
				t.Errorf("a reset %d s away gave %s, want %s", offset, got, want)
			}
		}
	})
}

func TestByDefaultNoMinuteHasMoreThan25Requests(t *testing.T) {
	connect := newAccount(t).serve()
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, 0)
		var sent []time.Time
		for i := range 80 {
			_, _, err := c.List(t.Context(), "")
			must(t, err)
			if sent = append(sent, time.Now()); i >= 25 && sent[i].Sub(sent[i-25]) < time.Minute {
				t.Fatalf("requests %d to %d fell within %s", i-25, i, sent[i].Sub(sent[i-25]))
			}
		}
	})
}
