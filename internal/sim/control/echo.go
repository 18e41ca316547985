package control

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
)

// EchoInErrors has every later error in the backend's own shape also quote the
// request's headers and body, as a careless server would.
func (c *Control) EchoInErrors() { c.echoes.Store(true) }

// An echoWriter holds back an error reply until finish, and passes on any other.
type echoWriter struct {
	http.ResponseWriter
	status int
	held   bytes.Buffer
}

func (w *echoWriter) WriteHeader(status int) {
	if status >= http.StatusBadRequest {
		w.status = status
		w.Header().Del("Content-Length")
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *echoWriter) Write(p []byte) (int, error) {
	if w.status != 0 {
		return w.held.Write(p)
	}
	return w.ResponseWriter.Write(p)
}

// Unwrap lets a reverse proxy flush each event of a watch.
func (w *echoWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *echoWriter) finish(header http.Header, body []byte) {
	if w.status == 0 {
		return
	}
	reply := w.held.Bytes()
	var refusal map[string]any
	if json.Unmarshal(reply, &refusal) == nil {
		inner, nested := refusal["error"].(map[string]any)
		if !nested {
			inner = refusal
		}
		if message, ok := inner["message"].(string); ok {
			inner["message"] = fmt.Sprintf("%s (sent with %s%s: %s)", message, header.Get("Authorization"), header.Get("X-Token"), body)
			reply, _ = json.Marshal(refusal) // It was decoded from JSON.
		}
	}
	_, _ = w.ResponseWriter.Write(reply)
}
