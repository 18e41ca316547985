// Package measure has what the benchmarks share, so that their figures compare.
package measure

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Percentile uses the nearest rank, so 100 gives the largest value. It is NaN if there are no values.
func Percentile(values []float64, percent float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	rank := int(math.Ceil(percent * float64(len(values)) / 100))
	return slices.Sorted(slices.Values(values))[max(rank, 1)-1]
}

// InParallel calls do for each item, with so many calls under way. The first error cancels the context of the others.
func InParallel[T any](ctx context.Context, clients int, items []T, do func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for _, item := range items {
		group.Go(func() error { return do(ctx, item) })
	}
	return group.Wait()
}
