package measure

import (
	"math"
	"testing"
)

func TestPercentile(t *testing.T) {
	values := []float64{40, 10, 30, 20}
	for percent, want := range map[float64]float64{0: 10, 25: 10, 50: 20, 51: 30, 99: 40, 100: 40} {
		if got := Percentile(values, percent); got != want {
			t.Errorf("percentile %v of %v is %v, want %v", percent, values, got, want)
		}
	}
	if got := Percentile(nil, 50); !math.IsNaN(got) {
		t.Errorf("the median of nothing is %v, want NaN", got)
	}
}
