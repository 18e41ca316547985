package gcp

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2/jws" //nolint:staticcheck // Frozen, but it is what Google's clients sign with.
)

const (
	// tokenUser is who Options.Token stands for.
	tokenUser     = "user@example.com"
	tokenLifetime = time.Hour
)

type accounts struct {
	// keys maps a service account to its *rsa.PublicKey.
	keys sync.Map
	// grants maps an issued token to its grant.
	grants sync.Map
}

type grant struct {
	account string
	expires time.Time
}

func (a *accounts) issue(account string) (token string, expires time.Time) {
	token, expires = "ya29."+rand.Text(), time.Now().Add(tokenLifetime)
	a.grants.Store(token, grant{account: account, expires: expires})
	return token, expires
}

// signer returns the service account whose key signed an unexpired JWT.
func (a *accounts) signer(jwt string) (string, bool) {
	claims, err := jws.Decode(jwt)
	if err != nil {
		return "", false
	}
	stored, _ := a.keys.Load(claims.Iss)
	key, known := stored.(*rsa.PublicKey)
	return claims.Iss, known && jws.Verify(jwt, key) == nil && time.Now().Unix() < claims.Exp
}

// ServiceAccountKey returns a new key file for an account, and revokes its
// earlier key. baseURL is the simulator's root, where the file sends its holder
// for tokens.
func (s *Simulator) ServiceAccountKey(baseURL, email string) ([]byte, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, fmt.Errorf("cannot generate a key: %w", err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, fmt.Errorf("cannot encode the key: %w", err)
	}
	s.accounts.keys.Store(email, &key.PublicKey)
	_, domain, _ := strings.Cut(email, "@")
	return encode(Object{
		"type":           "service_account",
		"project_id":     strings.TrimSuffix(domain, ".iam.gserviceaccount.com"),
		"client_email":   email,
		"private_key_id": rand.Text(),
		"private_key":    string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})),
		"token_uri":      baseURL + "/token",
	}), nil
}

// authenticate returns who is calling. Like Google, it takes a JWT signed with
// a service account's key in place of an access token.
func (s *Simulator) authenticate(r *http.Request) (string, error) {
	if token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); isBearer {
		if token == s.Token() {
			return tokenUser, nil
		}
		stored, _ := s.accounts.grants.Load(token)
		if g, issued := stored.(grant); issued && time.Now().Before(g.expires) {
			return g.account, nil
		}
		if account, ok := s.accounts.signer(token); ok {
			return account, nil
		}
	}
	return "", errorWithStatus(http.StatusUnauthorized, "Request had invalid authentication credentials. Expected OAuth 2 access token.")
}

func (s *Simulator) exchangeAssertion(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer" {
		writeJSON(w, http.StatusBadRequest, Object{"error": "unsupported_grant_type", "error_description": "Invalid grant_type."})
		return
	}
	account, ok := s.accounts.signer(r.PostFormValue("assertion"))
	if !ok {
		writeJSON(w, http.StatusBadRequest, Object{"error": "invalid_grant", "error_description": "Invalid JWT Signature."})
		return
	}
	token, _ := s.accounts.issue(account)
	writeJSON(w, http.StatusOK, Object{"access_token": token, "token_type": "Bearer", "expires_in": tokenLifetime.Seconds()})
}

// generateAccessToken lets any authenticated caller impersonate any account.
func (s *Simulator) generateAccessToken(w http.ResponseWriter, r *http.Request) {
	account, ok := strings.CutSuffix(r.PathValue("call"), ":generateAccessToken")
	if !ok {
		http.NotFound(w, r)
		return
	}
	if _, err := s.authenticate(r); err != nil {
		writeError(w, err)
		return
	}
	var body struct {
		Scope []string `json:"scope"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil || len(body.Scope) == 0 {
		writeError(w, required("scope"))
		return
	}
	token, expires := s.accounts.issue(account)
	writeJSON(w, http.StatusOK, Object{"accessToken": token, "expireTime": expires.UTC().Format(time.RFC3339)})
}
