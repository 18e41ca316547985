package kube

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const (
	pageSize = 500
	// watchTime is the least that a watch lasts. Each lasts up to twice that, so that they do not restart together.
	watchTime = 4 * time.Minute
)

func (c *collection) List(ctx context.Context, namespace string) ([]*Object, string, error) {
	var objects []*Object
	var version string
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	err := rest.ReadPages(ctx, c.Plural, func(ctx context.Context) (bool, error) {
		var page struct {
			Kind     string          `json:"kind"`
			Metadata metav1.ListMeta `json:"metadata"`
			Items    []wireObject    `json:"items"`
		}
		if err := c.do(ctx, call{method: http.MethodGet, namespace: namespace, query: query}, &page); err != nil {
			return false, err
		}
		if page.Kind != c.Kind+"List" {
			return false, errUnreadable
		}
		for i := range page.Items {
			objects = append(objects, page.Items[i].compact())
		}
		version = page.Metadata.ResourceVersion
		query.Set("continue", page.Metadata.Continue)
		return page.Metadata.Continue != "", nil
	})
	if err != nil {
		return nil, "", err
	}
	return objects, version, nil
}

func (c *collection) Watch(ctx context.Context, namespace, cursor string, report func(object *Object, deleted bool)) (string, error) {
	length := wait.Jitter(watchTime, 1)
	ctx, cancel := context.WithTimeout(ctx, length+rest.Timeout)
	defer cancel()
	unanswered := time.AfterFunc(rest.Timeout, cancel)
	reply, err := c.send(ctx, call{method: http.MethodGet, namespace: namespace, query: url.Values{
		"watch":               {"true"},
		"resourceVersion":     {cursor},
		"allowWatchBookmarks": {"true"},
		"timeoutSeconds":      {strconv.Itoa(int(length.Seconds()))},
	}})
	unanswered.Stop()
	if err != nil {
		return cursor, err
	}
	defer reply.Body.Close()

	// Each event is one line.
	lines := bufio.NewScanner(reply.Body)
	lines.Buffer(nil, rest.MaxObjectBytes)
	for lines.Scan() {
		if err := rest.Admit(ctx, lines.Bytes(), rest.MaxObjectBytes); err != nil {
			return cursor, err
		}
		var event struct {
			Type   watch.EventType `json:"type"`
			Object wireObject      `json:"object"`
		}
		if json.Unmarshal(lines.Bytes(), &event) != nil {
			return cursor, errUnreadable
		}
		switch event.Type {
		case watch.Added, watch.Modified, watch.Deleted:
			report(event.Object.compact(), event.Type == watch.Deleted)
		case watch.Bookmark:
		case watch.Error:
			return cursor, statusError(event.Object.Code, &metav1.Status{Message: event.Object.Message})
		default:
			return cursor, errUnreadable
		}
		cursor = event.Object.Metadata.ResourceVersion
	}
	if err := lines.Err(); err != nil {
		return cursor, rest.Cause(err)
	}
	return cursor, nil
}
