package rest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// Limits on what a backend may make us wait for or hold.
const (
	// Timeout bounds one request, from dialling to the end of the reply.
	Timeout = 30 * time.Second
	// MaxObjectBytes bounds a watch event, and any reply that is not a page of a list.
	MaxObjectBytes = 8 << 20
	// MaxPageBytes bounds one page of a list.
	MaxPageBytes = 32 << 20
	// MaxListBytes bounds all the pages of one list together.
	MaxListBytes = 128 << 20
	// MaxPages bounds the pages of one list.
	MaxPages = 200

	// itemBytes is added to a reply's size for each item of a JSON array,
	// because three bytes, "{},", decode into a struct of hundreds.
	itemBytes = 128
)

type listKey struct{}

// ForList returns the context for the requests of one list, or for the events
// that follow it. Together they may take MaxListBytes.
func ForList(ctx context.Context) context.Context {
	return context.WithValue(ctx, listKey{}, new(atomic.Int64))
}

// ReadPages calls readPage, with a context from ForList, until there are no more pages
// or the list is over the limits. The name says in an error what was being listed.
func ReadPages(ctx context.Context, name string, readPage func(ctx context.Context) (more bool, err error)) error {
	ctx = ForList(ctx)
	for range MaxPages {
		if more, err := readPage(ctx); err != nil || !more {
			return err
		}
	}
	return fault.Unknown.Errorf("cannot list %s: it is over the limit of %d pages", name, MaxPages)
}

// A readBody is a reply's body that has passed the limits already.
type readBody struct {
	*bytes.Reader
	content []byte
}

func (readBody) Close() error { return nil }

// ReadReply reads and closes a reply's body, refusing one that is over the limits.
func ReadReply(reply *http.Response) ([]byte, error) {
	if read, ok := reply.Body.(readBody); ok {
		return read.content, nil
	}
	defer reply.Body.Close()
	ctx, limit := reply.Request.Context(), int64(MaxObjectBytes)
	if ctx.Value(listKey{}) != nil {
		limit = MaxPageBytes
	}
	if reply.ContentLength > limit {
		return nil, overLimit("reply", limit)
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, limit+1))
	if err != nil {
		return nil, Cause(err)
	}
	if err := Admit(ctx, body, limit); err != nil {
		return nil, err
	}
	return body, nil
}

// Admit refuses JSON that is over the limit, or that takes its list over MaxListBytes.
func Admit(ctx context.Context, text []byte, limit int64) error {
	size := int64(len(text)) + itemBytes*countItems(text)
	if size > limit {
		return overLimit("reply", limit)
	}
	if total, ok := ctx.Value(listKey{}).(*atomic.Int64); ok && total.Add(size) > MaxListBytes {
		return overLimit("list", MaxListBytes)
	}
	return nil
}

func overLimit(what string, limit int64) error {
	return fault.Unknown.Errorf("the backend's %s is over the limit of %d MiB", what, limit>>20)
}

// countItems counts the items of all arrays in JSON text, an empty array as one.
func countItems(text []byte) (items int64) {
	// A comma in an object is followed by a colon, as is the object's first key.
	var inString bool
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[', c == ',':
			items++
		case c == ':':
			items--
		case c == '{' && bytes.HasPrefix(bytes.TrimLeft(text[i+1:], " \t\r\n"), []byte{'"'}):
			items++
		}
	}
	// Only malformed text, which is never decoded, counts below zero.
	return max(items, 0)
}
