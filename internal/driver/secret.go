package driver

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// A SecretField is one value that comes from a Secret in the resource's namespace.
type SecretField struct {
	// ID names the value in Request.Secrets, Info.SecretDigests and drift, such as "tls.key".
	ID string
	// Path is the field that holds the reference. It is left out of comparisons.
	Path string
	// Secret is the Secret and key.
	Secret traffic.SecretKeyReference
	// Optional lets the key be missing from the Secret.
	Optional bool
}

// Secrets holds secret values by SecretField.ID, each as TidySecret returns it.
type Secrets map[string]string

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// TidySecret undoes what editors and shells add to a value. Line ends become LF
// and outer white space is trimmed, but PEM text ends in one newline.
func TidySecret(value string) string {
	// A byte-order mark selects the encoding; other text passes unchanged.
	value, _, _ = transform.String(unicode.BOMOverride(transform.Nop), value)
	value = strings.TrimSpace(lineEnds.Replace(value))
	if strings.HasSuffix(value, "-----") && strings.Contains(value, "-----END ") {
		value += "\n"
	}
	return value
}

// Digest returns the hexadecimal SHA-256 of a value.
func Digest(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:])
}

// DigestAsRead is the Digest that a value would have if it came from a Secret.
func DigestAsRead(value string) string { return Digest(TidySecret(value)) }
