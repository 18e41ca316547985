package main

import (
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/provider-traffic/provider-traffic/test/measure"
)

// samples holds each figure's value in every run. A name is a path such as provider/create/seconds.
type samples struct {
	lock   sync.Mutex
	values map[string][]float64
}

func (s *samples) add(name string, value float64) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.values == nil {
		s.values = map[string][]float64{}
	}
	s.values[name] = append(s.values[name], value)
	fmt.Fprintf(os.Stderr, "  %-56s %s\n", name, format(value))
}

// median is NaN for a figure that was not measured.
func (s *samples) median(name string) float64 { return measure.Percentile(s.values[name], 50) }

func format(value float64) string {
	switch {
	case math.IsNaN(value):
		return "-"
	case value >= 100 || value == math.Trunc(value):
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}
