package rest_test

import (
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

func TestEverySpellingOfAURLIsOneEndpoint(t *testing.T) {
	for url, want := range map[string]string{
		"https://rancher.example.com":          "https://rancher.example.com/v3",
		"https://rancher.example.com/":         "https://rancher.example.com/v3",
		"HTTPS://Rancher.example.com:443/v3/":  "https://rancher.example.com/v3",
		"http://rancher.example.com:443/v3":    "http://rancher.example.com:443/v3",
		"https://example.com:8443/rancher-v3/": "https://example.com:8443/rancher-v3/v3",
		"https://example.com/a%2Fb/v3":         "https://example.com/a%2Fb/v3",
	} {
		if got, err := rest.BaseURL(url, "/v3"); got != want {
			t.Errorf("%s: got %s and %v, want %s", url, got, err, want)
		}
	}
}

func TestATokenStandsAlone(t *testing.T) {
	if err := rest.CheckToken("token-abc:s3cret"); err != nil {
		t.Error(err)
	}
	for _, token := range []string{"Bearer abc", "abc\r\nX-Other: 1", "\ufeffabc"} {
		if err := rest.CheckToken(token); fault.Of(err) != fault.Invalid {
			t.Errorf("%q gave %v", token, err)
		}
	}
}
