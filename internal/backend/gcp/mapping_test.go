package gcp

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/randfill"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// testerOf returns the tester of a kind, whose types only its own methods know.
func testerOf(name string) kindTester { return registered[name].(kindTester) }

func (k *kind[P, O]) converge(c *cloud, name string, spec document.Object) error {
	return converge(k.definition, c, name, spec)
}

func (k *kind[P, O]) properties(t *testing.T) { checkMapping(t, k.definition) }

func TestMapping(t *testing.T) {
	t.Parallel()
	for _, kind := range Kinds {
		name := kind.Kind
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testerOf(name).properties(t)
		})
	}
}

// plain reaches the client inside one that extends it.
func (c *client[P, O]) plain() *client[P, O] { return c } //nolint:unused // checkMapping calls it through a generic interface.

func checkMapping[P, O any](t *testing.T, d *driver.Definition[P, O, Object]) {
	const seeds = 60
	c := d.Client(&session{}).(interface{ plain() *client[P, O] }).plain()
	chain, key := fixture.KeyPair()
	requestFor := func(spec *P, live *Object) driver.Request[P] {
		r := driver.Request[P]{Key: keyOf("shop"), Mark: testMark, Want: new(P), Secrets: driver.Secrets{chainSecret: chain, keySecret: key}}
		must(t, document.Into(spec, r.Want))
		if live != nil {
			remote, err := c.Describe(live)
			must(t, err)
			if r.Have = &remote.Parameters; remote.Mark != testMark {
				t.Fatalf("the mark reads back as %v", remote.Mark)
			}
		}
		must(t, c.Normalize(t.Context(), r.Key, r.Want, r.Have, r.Secrets))
		if live != nil {
			r.Changed = differences(t, r.Want, r.Have).Without(d.SetAfterCreate...)
		}
		return r
	}

	for seed := range uint64(seeds) {
		spec := randomSpec[P](seed)
		request := requestFor(spec, nil)
		if changed := differences(t, request.Want, requestFor(request.Want, nil).Want); len(changed) > 0 {
			t.Fatalf("seed %d: settling twice changes %v", seed, changed)
		}

		body, err := c.insertBody(request)
		must(t, err)
		fitsGoogleType(t, body, fixture.Of(driver.NewKind(d).Kind).GoogleType)
		body["newerThanUs"] = "kept"
		if body["IPAddress"] == nil && body["ipVersion"] == "IPV6" {
			body["IPAddress"] = "2001:db8::7"
		}
		live := stored(t, body)
		if changed := requestFor(spec, live).Changed; len(changed) > 0 {
			t.Fatalf("seed %d: %v differ after an insert of %s", seed, changed, live.json)
		}
		if !c.kind.replaced {
			continue
		}

		next := randomSpec[P](seeds + seed)
		before, err := live.parse()
		must(t, err)
		put, err := c.put(wire.Link{}, requestFor(next, live), before)
		must(t, err)
		sent := treeOf(t, put.body)
		for meaning, base := range map[string]document.Object{"replaces": {}, "merges": before} {
			after := fixture.Merge(base, sent)
			if changed := requestFor(next, stored(t, after)).Changed; len(changed) > 0 || after["newerThanUs"] != "kept" {
				t.Fatalf("seed %d: %v differ, or a field that we do not model is lost, after a PUT that %s: %v", seed, changed, meaning, after)
			}
		}
	}
}

func stored(t *testing.T, body document.Object) *Object {
	t.Helper()
	text, err := json.Marshal(body)
	must(t, err)
	return &Object{json: text}
}

// fitsGoogleType holds every name, in its case, and every type against Google's own.
func fitsGoogleType(t *testing.T, body document.Object, google any) {
	t.Helper()
	target := reflect.New(withoutMethods(reflect.TypeOf(google)))
	unknown, err := strictjson.UnmarshalStrict(stored(t, body).json, target.Interface())
	if err != nil || len(unknown) > 0 {
		t.Fatalf("the body does not fit %T: %v %v", google, err, unknown)
	}
}

// withoutMethods rebuilds a type without the decoders that would hide unknown fields.
func withoutMethods(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return reflect.PointerTo(withoutMethods(t.Elem()))
	case reflect.Slice:
		return reflect.SliceOf(withoutMethods(t.Elem()))
	case reflect.Struct:
		var fields []reflect.StructField
		for field := range t.Fields() {
			if field.Tag.Get("json") != "-" {
				fields = append(fields, reflect.StructField{Name: field.Name, Tag: field.Tag, Type: withoutMethods(field.Type)})
			}
		}
		return reflect.StructOf(fields)
	default:
		return t
	}
}

// randomSpec draws from few values, so that zeros, defaults and repeats are common.
// It leaves out what the engine resolves, and mends what admission would refuse.
func randomSpec[P any](seed uint64) *P {
	random := rand.New(rand.NewPCG(seed, 0))
	number := func() int64 { return []int64{0, 1, 5, 30, 300, 3600}[random.IntN(6)] }
	spec := new(P)
	randfill.NewWithSeed(int64(seed)).NilChance([]float64{0, 0.3, 0.7}[seed%3]).NumElements(1, 2).Funcs(
		func(s *string, _ randfill.Continue) { *s = []string{"shop", "till", "none", "b-2"}[random.IntN(4)] },
		func(n *int32, _ randfill.Continue) { *n = int32(number()) },
		func(n *int64, _ randfill.Continue) { *n = number() },
		func(f *float64, _ randfill.Continue) { *f = []float64{0, 0.1, 0.85, 1}[random.IntN(4)] },
		func(d *v1alpha1.TextDuration, _ randfill.Continue) {
			d.Seconds, d.Nanos = new(strconv.FormatInt(number(), 10)), new(int32(number()))
		},
		func(**traffic.Reference, randfill.Continue) {},
		func(*[]traffic.Reference, randfill.Continue) {},
		func(**traffic.Selector, randfill.Continue) {},
		func(**traffic.SecretKeyReference, randfill.Continue) {},
	).Fill(spec)
	reflect.ValueOf(spec).Elem().FieldByName("Project").SetZero()

	switch spec := any(spec).(type) {
	case *rule:
		spec.Target, spec.PortRange = new("global/targetHttpProxies/shop"), new(fmt.Sprint(number()+1))
		if spec.Subnetwork != nil {
			spec.Subnetwork = new("regions/europe-west1/subnetworks/shop")
		}
		spec.IPAddress, spec.IPVersion = nil, []*string{nil, new("IPV4"), new("IPV6")}[random.IntN(3)]
	case *address:
		if spec.IPCollection != nil {
			spec.IPCollection = new("locations/global/internalRanges/shop")
		}
	case *urlMap:
		spec.DefaultService = new("shop")
	case *service:
		for i := range spec.Backend {
			spec.Backend[i].Group = new(fmt.Sprintf("zones/europe-west1-b/instanceGroups/g%d-%d", i, number()))
		}
	case *healthCheck:
		blocks, chosen := reflect.ValueOf(spec).Elem(), random.IntN(len(probeTypes))
		for i, name := range []string{"HTTP", "HTTPS", "HTTP2", "TCP", "SSL", "GRPC", "GRPCTLS"} {
			if block := blocks.FieldByName(name + "HealthCheck"); i != chosen {
				block.SetZero()
			} else if block.IsNil() {
				block.Set(reflect.New(block.Type().Elem()))
			}
		}
		if spec.GRPCHealthCheck != nil {
			spec.GRPCHealthCheck.Port = new(int32(number() + 1))
		}
	}
	return spec
}
