package gcp

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"golang.org/x/oauth2/google"
)

func TestCredentials(t *testing.T) {
	const account, scope = "robot@demo-project.iam.gserviceaccount.com", "https://www.googleapis.com/auth/compute"
	h := newHarness(t)
	server := httptest.NewServer(h)
	defer server.Close()
	newKey := func() []byte {
		key, err := h.ServiceAccountKey(server.URL, account)
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	exchange := func(key []byte) (string, error) {
		config, err := google.JWTConfigFromJSON(key, scope)
		if err != nil {
			t.Fatal(err)
		}
		token, err := config.TokenSource(t.Context()).Token()
		if err != nil {
			return "", err
		}
		return token.AccessToken, nil
	}

	revoked := newKey()
	token, err := exchange(newKey())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := exchange(revoked); err == nil {
		t.Error("a replaced key still gets tokens")
	}
	_, operation := h.send(token, insertService)
	h.holds(operation, `{"user":"`+account+`"}`)

	const impersonate = `POST /v1/projects/-/serviceAccounts/other@example.com:generateAccessToken {"scope":["` + scope + `"]}`
	_, granted := h.send(token, impersonate)
	_, operation = h.send(text(granted, "accessToken"), insertMap)
	h.holds(operation, `{"user":"other@example.com"}`)

	h.SetToken("rotated")
	for _, request := range []string{"GET addresses", impersonate} {
		for _, token := range []string{"", testToken} {
			if status, _ := h.send(token, request); status != http.StatusUnauthorized {
				t.Errorf("%s with token %q: status %d", request, token, status)
			}
		}
	}
}
