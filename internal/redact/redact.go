// Package redact keeps secrets out of text that people will see.
package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
)

const (
	// Mask stands where a secret was.
	Mask = "[redacted]"
	// MessageLimit is the length to which a condition, an event or a log line is cut.
	MessageLimit = 2000
	// Any run of this many bytes of a secret is hidden, which covers one that a
	// backend cut short, wrapped or escaped in its own way.
	fragment = 12
	// Shorter secrets would match ordinary words.
	shortest = 4
)

// Text hides the secrets in text, and cuts it to about limit bytes.
func Text(text string, limit int, secrets []string) string {
	// Only what can be shown is searched, and enough more to know a secret at the cut.
	searched := text[:min(len(text), limit+fragment)]
	hidden := make([]bool, len(searched))
	for _, secret := range secrets {
		if len(secret) < shortest {
			continue
		}
		for _, form := range forms(secret) {
			width := min(len(form), fragment)
			for i := 0; i+width <= len(searched); i++ {
				if strings.Contains(form, searched[i:i+width]) {
					for j := range width {
						hidden[i+j] = true
					}
				}
			}
		}
	}

	var out strings.Builder
	for i := range min(len(text), limit) {
		if !hidden[i] {
			out.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			out.WriteString(Mask)
		}
	}
	if len(text) > limit {
		out.WriteString("…")
	}
	return strings.ToValidUTF8(out.String(), "")
}

func forms(secret string) []string {
	quoted, _ := json.Marshal(secret) //nolint:errchkjson // A string always encodes.
	all := []string{secret, base64.StdEncoding.EncodeToString([]byte(secret))}
	// Inside longer base64 text, such as a Basic header, a secret can start at any of three offsets.
	for offset := 1; offset < 3 && len(secret) >= fragment; offset++ {
		all = append(all, base64.StdEncoding.EncodeToString([]byte(secret[offset:])))
	}
	for _, escaped := range []string{string(quoted[1 : len(quoted)-1]), url.QueryEscape(secret)} {
		if escaped != secret {
			all = append(all, escaped)
		}
	}
	return all
}
