package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestNoQuotationOfASecretSurvives(t *testing.T) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/<\"\n"
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		letters := make([]byte, 24+random.IntN(100))
		for i := range letters {
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
		secret, user := string(letters), strings.Repeat("u", random.IntN(3))+":"
		asJSON, _ := json.Marshal(secret)
		for name, quoted := range map[string]string{
			"plain": secret, "cut short": secret[3:20], "JSON": string(asJSON), "a query": url.QueryEscape(secret),
			"base64": encode(secret), "base64 after a user name": encode(user + secret),
		} {
			got := Text("refused: "+quoted+" (try again)", 10+random.IntN(400), []string{secret})
			if !strings.HasPrefix(got, "refused: ") || !utf8.ValidString(got) {
				t.Fatalf("seed %d, %s: the message became %q", seed, name, got)
			}
			for i := range len(quoted) - fragment {
				if strings.Contains(got, quoted[i:i+fragment]) {
					t.Fatalf("seed %d, %s: %q shows part of %q", seed, name, got, quoted)
				}
			}
		}
	}
}

func TestOtherTextStays(t *testing.T) {
	if got, want := Text("the key abcd, not abc or café", 28, []string{"abcd", "abc"}), fmt.Sprintf("the key %s, not abc or caf…", Mask); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
