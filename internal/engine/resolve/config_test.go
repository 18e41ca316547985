package resolve

import (
	"slices"
	"testing"
)

func TestUnusableCredentialsHideTokensAndPasswordsOnly(t *testing.T) {
	for credentials, want := range map[string][]string{
		"token-abc:def ": {"token-abc:def"},
		"kind: Config\nserver: https://edge.example.com\nname: me@edge\nproxy-url: ftp://me:password@proxy.example.com": {"ftp://me:password@proxy.example.com"},
	} {
		if got := secretWords(credentials); !slices.Equal(got, want) {
			t.Errorf("of %q got %q, want %q", credentials, got, want)
		}
	}
}
