package control

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type latencyBody struct {
	Latency metav1.Duration `json:"latency"`
}

type rateLimitBody struct {
	Requests int             `json:"requests"`
	Period   metav1.Duration `json:"period"`
}

type tokenBody struct {
	Token string `json:"token"`
}

func (c *Control) adminRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /_sim/requests", func(w http.ResponseWriter, _ *http.Request) { reply(w, c.Counts()) })
	mux.HandleFunc("GET /_sim/log", func(w http.ResponseWriter, r *http.Request) {
		q := r.URL.Query()
		reply(w, c.Requests(Match{
			Method:     q.Get("method"),
			Path:       q.Get("path"),
			Contains:   q.Get("contains"),
			UserAgent:  q.Get("userAgent"),
			WritesOnly: q.Get("writesOnly") == "true",
		}))
	})
	mux.Handle("PUT /_sim/latency", accept(func(_ http.ResponseWriter, b latencyBody) error {
		c.SetLatency(b.Latency.Duration)
		return nil
	}))
	mux.Handle("PUT /_sim/rate-limit", accept(func(_ http.ResponseWriter, b rateLimitBody) error {
		c.SetRateLimit(b.Requests, cmp.Or(b.Period.Duration, time.Minute))
		return nil
	}))
	mux.Handle("PUT /_sim/token", accept(func(_ http.ResponseWriter, b tokenBody) error {
		c.SetToken(b.Token)
		return nil
	}))
	mux.HandleFunc("GET /_sim/switches", func(w http.ResponseWriter, _ *http.Request) { reply(w, c.Switches()) })
	mux.Handle("PATCH /_sim/switches", accept(func(_ http.ResponseWriter, switches map[string]bool) error {
		for name, on := range switches {
			if err := c.SetSwitch(name, on); err != nil {
				return err
			}
		}
		return nil
	}))
	mux.Handle("POST /_sim/faults", accept(func(w http.ResponseWriter, f Fault) error {
		id, err := c.AddFault(f)
		if err == nil {
			reply(w, map[string]int{"id": id})
		}
		return err
	}))
	mux.HandleFunc("DELETE /_sim/faults", func(http.ResponseWriter, *http.Request) { c.ClearFaults() })
	mux.HandleFunc("DELETE /_sim/faults/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.Atoi(r.PathValue("id"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		c.RemoveFault(id)
	})
	return mux
}

// accept decodes a body strictly, so that a misspelt field cannot pass for a
// fault that never fires.
func accept[T any](apply func(http.ResponseWriter, T) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body T
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&body)
		if err == nil {
			err = apply(w, body)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}
}

func reply[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // The client has gone; nobody is left to tell.
}
