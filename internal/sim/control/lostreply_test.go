package control_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

func TestAfterRunsOnlyForARequestThatTookEffect(t *testing.T) {
	for status, want := range map[int]bool{http.StatusAccepted: true, http.StatusConflict: false} {
		c, ran := control.New(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }), control.Options{}), false
		if _, err := c.AddFault(control.Fault{Kind: control.LostReply, After: func() { ran = true }}); err != nil {
			t.Fatal(err)
		}
		b := &backend{t: t, server: httptest.NewServer(c)}
		b.expect(http.MethodPost, "/", "", dropped)
		b.server.Close()
		if ran != want {
			t.Errorf("with status %d, After ran: %t", status, ran)
		}
	}
}
