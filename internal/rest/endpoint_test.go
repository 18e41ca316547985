package rest_test

import (
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/rest"
)

var spellings = map[string]string{
	"HTTPS://Example.COM:443/Path//": "https://example.com/Path",
	"http://example.com:80/":         "http://example.com",
	"http://example.com:443":         "http://example.com:443",
	"https://example.com:8443":       "https://example.com:8443",
	"https://[2001:DB8::443]:443":    "https://[2001:db8::443]",
	"https://example.com/a%2F/":      "https://example.com/a%2F",
	"https://example.com/é":          "https://example.com/%C3%A9",
	"":                               "",
	"Example.com:443/":               "Example.com:443/",
	"No URL/":                        "No URL/",
	"https://Example.com/%zz/":       "https://Example.com/%zz/",
}

func TestNormalizeEndpoint(t *testing.T) {
	for endpoint, want := range spellings {
		if got := rest.NormalizeEndpoint(endpoint); got != want {
			t.Errorf("%q became %q, want %q", endpoint, got, want)
		}
	}
}

func FuzzNormalizeEndpointIsIdempotent(f *testing.F) {
	for endpoint := range spellings {
		f.Add(endpoint)
	}
	f.Add("https://example.com:443:443")
	f.Fuzz(func(t *testing.T, endpoint string) {
		once := rest.NormalizeEndpoint(endpoint)
		if twice := rest.NormalizeEndpoint(once); twice != once {
			t.Errorf("%q became %q and then %q", endpoint, once, twice)
		}
	})
}
