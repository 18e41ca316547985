package config

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

const pageSize = 500

// users finds the resources that use a config.
type users struct {
	cache *resolve.Reader
	live  client.Reader
}

// cached names them from the index.
func (u users) cached(ctx context.Context, config types.NamespacedName) (names []string, _ error) {
	for _, kind := range u.cache.Kinds.Active(resolve.ByConfig.Covers) {
		resources, err := u.cache.Indexed(ctx, kind, resolve.ByConfig, "", config.String())
		if err != nil {
			return nil, err
		}
		for _, resource := range resources {
			names = append(names, plan.IDOf(kind, resource).String())
		}
	}
	return names, nil
}

// exist is true unless every installed kind has been listed live and shows none. A
// cache may lack a resource that was created a moment ago, or a kind that has not started.
func (u users) exist(ctx context.Context, config types.NamespacedName) (bool, error) {
	if names, err := u.cached(ctx, config); err != nil || len(names) > 0 {
		return true, err
	}
	for _, kind := range u.cache.Kinds.All() {
		if found, err := u.existOfKind(ctx, kind, config); found || err != nil {
			return true, err
		}
	}
	return false, nil
}

func (u users) existOfKind(ctx context.Context, kind *driver.Kind, config types.NamespacedName) (bool, error) {
	for next := ""; ; {
		resources, after, err := resolve.ListPage(ctx, u.live, u.cache.Scheme, kind, client.InNamespace(config.Namespace), client.Limit(pageSize), client.Continue(next))
		if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
			return false, nil // The kind is not installed.
		}
		for _, resource := range resources {
			if slices.Contains(resolve.ByConfig.Keys(kind, resource), config.String()) {
				return true, nil
			}
		}
		if next = after; err != nil || next == "" {
			return false, err
		}
	}
}
