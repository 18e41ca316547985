package rest

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// An account records when each config's requests reach the backend.
type account struct {
	token string
	lock  sync.Mutex
	sent  map[int][]time.Time
}

func newAccount() *account { return &account{token: rand.Text(), sent: map[int][]time.Time{}} }

func (a *account) send(ctx context.Context, perMinute int) error {
	backend := roundTripper(func(r *http.Request) (*http.Response, error) {
		a.lock.Lock()
		defer a.lock.Unlock()
		a.sent[perMinute] = append(a.sent[perMinute], time.Now())
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody, Request: r}, nil
	})
	transport := &pacedTransport{next: backend, network: Network{Account: a.token}, pacing: Pacing{RequestsPerMinute: perMinute}}
	reply, err := transport.RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil))
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

func busiestMinute(times []time.Time) (most int) {
	slices.SortFunc(times, time.Time.Compare)
	for i, start := range times {
		n, _ := slices.BinarySearchFunc(times[i:], start.Add(time.Minute), time.Time.Compare)
		most = max(most, n)
	}
	return most
}

func TestConfigsWithOneTokenKeepTheirOwnLimitsAndShareTheHighest(t *testing.T) {
	for _, limits := range [][]int{{25, 600}, {25, 30}, {10, 25, 60}} {
		synctest.Test(t, func(t *testing.T) {
			a := newAccount()
			ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
			defer cancel()
			var workers sync.WaitGroup
			for _, perMinute := range slices.Repeat(limits, 4) {
				workers.Go(func() {
					for a.send(ctx, perMinute) == nil {
					}
				})
			}
			workers.Wait()

			var all []time.Time
			for _, perMinute := range limits {
				all = append(all, a.sent[perMinute]...)
				if got := busiestMinute(a.sent[perMinute]); got > perMinute || len(a.sent[perMinute]) < 15 {
					t.Errorf("%v: the config with %d sent %d in one minute and %d in all", limits, perMinute, got, len(a.sent[perMinute]))
				}
			}
			if got, quota := busiestMinute(all), slices.Max(limits); got > quota || got < quota*3/4 {
				t.Errorf("%v: together they sent %d in one minute", limits, got)
			}
		})
	}
}

func TestAQuietConfigLendsNoRateToABusyOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount()
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		var quiet sync.WaitGroup
		quiet.Go(func() {
			for a.send(ctx, 600) == nil {
				time.Sleep(time.Second)
			}
		})
		for a.send(ctx, 25) == nil {
		}
		quiet.Wait()
		if got := busiestMinute(a.sent[25]); got > 25 {
			t.Errorf("the config with 25 sent %d in one minute", got)
		}
		if got := len(a.sent[600]); got < 175 {
			t.Errorf("the config with 600 was held to %d of its 180 requests", got)
		}
	})
}

func TestEditingTheLimitGivesNoNewBurst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for a.send(ctx, 25) == nil {
		}
		for _, perMinute := range []int{26, 24} {
			if err := a.send(ctx, perMinute); fault.Of(err) != fault.Throttled {
				t.Errorf("%d a minute gave %v, want a wait", perMinute, err)
			}
		}
	})
}
