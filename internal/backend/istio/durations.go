package istio

import (
	"reflect"
	"time"

	"github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

var (
	durationType       = reflect.TypeFor[v1alpha1.Duration]()
	durationOrZeroType = reflect.TypeFor[v1alpha1.DurationOrZero]()
)

// normalizeDurations gives have the spelling of want wherever a duration is the
// same. Tools built on Istio's Go types write 2m back as 120s.
func normalizeDurations[P any](want, have *P, _ driver.Secrets) {
	respell(reflect.ValueOf(want), reflect.ValueOf(have))
}

// respell does not enter maps, since none holds a duration.
func respell(want, have reflect.Value) {
	switch want.Kind() {
	case reflect.Pointer:
		if !want.IsNil() && !have.IsNil() {
			respell(want.Elem(), have.Elem())
		}
	case reflect.Struct:
		for i := range want.NumField() {
			respell(want.Field(i), have.Field(i))
		}
	case reflect.Slice:
		for i := range min(want.Len(), have.Len()) {
			respell(want.Index(i), have.Index(i))
		}
	case reflect.String:
		if t := want.Type(); (t == durationType || t == durationOrZeroType) && sameDuration(want.String(), have.String()) {
			have.SetString(want.String())
		}
	}
}

func sameDuration(a, b string) bool {
	first, errFirst := time.ParseDuration(a)
	second, errSecond := time.ParseDuration(b)
	return errFirst == nil && errSecond == nil && first == second
}
