// Package parallel spreads work on a list over the processors.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map applies f to each item. Results keep the items' order, and the error is
// that of the first item that failed, so that a run is repeatable.
func Map[In, Out any](items []In, f func(In) (Out, error)) ([]Out, error) {
	results, errs := make([]Out, len(items)), make([]error, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				results[i], errs[i] = f(items[i])
			}
		})
	}
	workers.Wait()
	return results, cmp.Or(errs...)
}
