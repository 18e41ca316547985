// Package pemkey finds PEM private keys in text that is meant to be public.
package pemkey

import (
	"regexp"
	"strings"
)

// block is not encoding/pem, which passes over a key that is cut short, indented or escaped for
// JSON. A key with no end runs to the end of the text.
var block = regexp.MustCompile(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----.*?(-----END [A-Z0-9 ]*PRIVATE KEY-----(\r?\n)?|$)`)

// In reports whether text holds any part of a private key's frame.
func In(text string) bool {
	return strings.Contains(text, "PRIVATE KEY-----")
}

// Split returns text without its private keys, and the keys.
func Split(text string) (rest string, keys []string) {
	if !In(text) {
		return text, nil
	}
	return block.ReplaceAllLiteralString(text, ""), block.FindAllString(text, -1)
}
