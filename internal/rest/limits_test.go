package rest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func TestAReplyIsRefusedOnlyPastItsLimit(t *testing.T) {
	text := func(size int) string { return `"` + strings.Repeat("[", size-2) + `"` }
	for name, c := range map[string]struct {
		reply   string
		paged   bool
		refusal string
	}{
		"the largest object":      {reply: text(MaxObjectBytes)},
		"a byte more":             {reply: text(MaxObjectBytes + 1), refusal: "reply is over the limit of 8 MiB"},
		"the largest page":        {reply: text(MaxPageBytes), paged: true},
		"a byte more in a page":   {reply: text(MaxPageBytes + 1), paged: true, refusal: "reply is over the limit of 32 MiB"},
		"small, with many items":  {reply: "[" + strings.Repeat("{},", MaxObjectBytes/itemBytes) + "{}]", refusal: "reply is over the limit of 8 MiB"},
		"a map with as many keys": {reply: "{" + strings.Repeat(`"a":1,`, MaxObjectBytes/itemBytes) + `"a":1}`},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(c.reply)) }))
		client, err := Network{}.Client(t.Context(), Pacing{})
		if err != nil {
			t.Fatal(err)
		}
		ctx := t.Context()
		if c.paged {
			ctx = ForList(ctx)
		}
		got, err := (&API{Client: client, BaseURL: server.URL}).Send(ctx, http.MethodPost, "/", nil)
		server.Close()
		if c.refusal == "" && (err != nil || string(got) != c.reply) {
			t.Errorf("%s: got %d bytes and %v", name, len(got), err)
		}
		// The write may have taken effect.
		if c.refusal != "" && (err == nil || fault.Of(err) != fault.Unknown || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
	}
}

func FuzzCountItems(f *testing.F) {
	for _, seed := range []string{`[]`, `{}`, `[{},{ },{ "a":[1,2]},null]`, `{"a,[":"\",{:","b":{"c":[[0],"\\"]}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := countItems([]byte(text))
		if !json.Valid([]byte(text)) {
			return
		}
		// Tokens, unlike a decoded map, keep repeated keys.
		var want int64
		var open []json.Delim
		var previous json.Token
		tokens := json.NewDecoder(strings.NewReader(text))
		tokens.UseNumber()
		for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
			closes := token == json.Delim(']') || token == json.Delim('}')
			if len(open) > 0 && open[len(open)-1] == '[' && (!closes || previous == json.Delim('[')) {
				want++
			}
			if delimiter, ok := token.(json.Delim); closes {
				open = open[:len(open)-1]
			} else if ok {
				open = append(open, delimiter)
			}
			previous = token
		}
		if got != want {
			t.Fatalf("counted %d items in %s, want %d", got, text, want)
		}
	})
}
