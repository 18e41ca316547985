// Package isolation has the benchmarks behind make isolation: what a backend
// that hangs, throttles or refuses costs other connections and the backend itself.
package isolation
