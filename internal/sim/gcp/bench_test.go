package gcp

import "testing"

const benchmarkRules = 10_000

func BenchmarkFullProject(b *testing.B) {
	h := newHarness(b)
	h.addRules(benchmarkRules)
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			harness{h.Simulator, b}.listAll(forwardingRules)
		}
	})
	b.Run("insert-delete", func(b *testing.B) {
		for b.Loop() {
			harness{h.Simulator, b}.do(`POST forwardingRules {"name":"a","target":"global/targetHttpProxies/sandbox-proxy"}`, "DELETE forwardingRules/a")
		}
	})
}
