package driver

import (
	"crypto/rand"
	"encoding/hex"
	"regexp"
	"strings"
)

// A Mark on a remote object says which resource owns it. Each part is at most
// 63 characters of a-z, 0-9 and "-"; Name may also hold ".".
type Mark struct {
	Namespace, Name, Token string
}

const (
	maxMarkName   = 63
	markSuffixTag = "[provider-traffic:"
)

var markPattern = regexp.MustCompile(`^([a-z0-9-]{1,63})/([a-z0-9.-]{1,63})/([a-z0-9-]{1,63})$`)

// NewMark returns the mark of a resource that has this token.
func NewMark(namespace, name, token string) Mark {
	return Mark{Namespace: namespace, Name: markName(name), Token: token}
}

// NewToken returns a random token for a mark.
func NewToken() string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // It cannot fail.
	return hex.EncodeToString(random[:])
}

// Names reports whether the mark is that of a resource with this namespace and name.
func (m Mark) Names(namespace, name string) bool {
	return m.Namespace == namespace && m.Name == markName(name)
}

// markName shortens a resource's name to fit a label.
func markName(name string) string {
	if len(name) <= maxMarkName {
		return name
	}
	hash := "--" + Digest(name)[:16]
	return name[:maxMarkName-len(hash)] + hash
}

// ParseMark reads what String wrote. Other text, except the empty string,
// still gives a mark, which is nobody's: a damaged mark does not make an object free.
func ParseMark(text string) Mark {
	if parts := markPattern.FindStringSubmatch(text); parts != nil {
		return Mark{Namespace: parts[1], Name: parts[2], Token: parts[3]}
	}
	if text == "" {
		return Mark{}
	}
	return Mark{Namespace: "-", Name: "unreadable", Token: Digest(text)[:16]}
}

// IsZero reports whether there is no mark.
func (m Mark) IsZero() bool { return m == Mark{} }

// String returns namespace/name/token, the value of the annotation traffic.AnnotationMark.
func (m Mark) String() string {
	if m.IsZero() {
		return ""
	}
	return m.Namespace + "/" + m.Name + "/" + m.Token
}

// AppendTo returns a description with the mark as its suffix.
func (m Mark) AppendTo(description string) string {
	if m.IsZero() {
		return description
	}
	if description != "" {
		description += " "
	}
	return description + markSuffixTag + m.String() + "]"
}

// CutMark splits a description into the user's text and the mark. It also finds
// a mark that someone has typed more text after; that text is then drift.
func CutMark(description string) (string, Mark) {
	start := strings.LastIndex(description, markSuffixTag)
	if start < 0 {
		return description, Mark{}
	}
	text, after, closed := strings.Cut(description[start+len(markSuffixTag):], "]")
	if !closed || text == "" {
		return description, Mark{}
	}
	return strings.TrimSuffix(description[:start], " ") + after, ParseMark(text)
}
