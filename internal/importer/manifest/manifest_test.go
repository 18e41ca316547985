package manifest_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
)

const rule = `apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: till}
spec:
  host: till
  note: |
    two
    lines
  size: 9007199254740993
`

func read(t *testing.T, text string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := manifest.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func TestReadTakesFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(rule)
	if err != nil {
		t.Fatal(err)
	}
	const asJSON = `{"apiVersion": "networking.istio.io/v1", "kind": "DestinationRule", "metadata": {"name": "till"},
		"spec": {"host": "till", "note": "two\nlines\n", "size": 9007199254740993}}`
	want := []*unstructured.Unstructured{{Object: map[string]any{
		"apiVersion": "networking.istio.io/v1", "kind": "DestinationRule", "metadata": map[string]any{"name": "till"},
		"spec": map[string]any{"host": "till", "note": "two\nlines\n", "size": int64(9007199254740993)},
	}}}
	for name, text := range map[string]string{
		"clean":           rule,
		"CRLF":            strings.ReplaceAll("---\n"+rule+"---\n", "\n", "\r\n"),
		"byte order mark": "\uFEFF" + rule,
		"UTF-16":          utf16,
		"empty documents": "---\n# nothing\n---\n" + rule + "--- # more nothing\n\n---\n",
		"other documents": "replicas: 3\n---\n" + rule,
		"JSON":            asJSON,
		"list":            `{"apiVersion": "v1", "kind": "List", "items": [` + asJSON + `]}`,
		"array":           "[" + asJSON + "]",
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, read(t, text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadNamesTheBrokenDocument(t *testing.T) {
	_, err := manifest.Read(strings.NewReader(rule + "---\nspec: [\n"))
	if err == nil || !strings.Contains(err.Error(), "document 2") {
		t.Errorf("got %v, want an error about document 2", err)
	}
}

func TestConvert(t *testing.T) {
	const (
		key    = `-----BEGIN EC PRIVATE KEY-----\nMARKER\n-----END EC PRIVATE KEY-----\n`
		route  = "apiVersion: openshift.traffic.m.crossplane.io/v1alpha1\nkind: Route\nmetadata: {name: till}\n"
		secret = "\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: till-route-key}\nstringData: {tls.key: \"" + key + "\"}"
		moved  = route + "spec: {forProvider: {tls: {certificate: public, keySecretRef: {name: till-route-key, key: tls.key}}}}" + secret
	)
	for name, c := range map[string]struct{ in, want string }{
		"an export loses only its bookkeeping": {
			in: `apiVersion: networking.istio.io/v1alpha3
kind: Gateway
metadata:
  name: edge
  namespace: shop
  uid: "1"
  labels: {team: a}
  annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}", traffic.crossplane.io/owner: x}
spec: {selector: null, servers: [{hosts: [], tls: {httpsRedirect: false}}]}
status: {}`,
			want: `apiVersion: istio.traffic.m.crossplane.io/v1alpha1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec: {forProvider: {metadata: {labels: {team: a}}, servers: [{hosts: [], tls: {httpsRedirect: false}}]}}`,
		},
		"a template's Route": {
			in:   "apiVersion: v1\nkind: Route\nmetadata: {name: till}\nspec: {host: '', tls: {key: ''}}",
			want: route + "spec: {forProvider: {host: '', tls: {key: ''}}}",
		},
		"an inline key moves to a Secret": {
			in:   "apiVersion: route.openshift.io/v1\nkind: Route\nmetadata: {name: till}\nspec: {tls: {certificate: public, key: \"" + key + "\"}}",
			want: moved,
		},
		"so does one in the certificate's bundle": {
			in:   "apiVersion: route.openshift.io/v1\nkind: Route\nmetadata: {name: till}\nspec: {tls: {certificate: \"public" + key + "\"}}",
			want: moved,
		},
		"a copy in an annotation is dropped": {
			in:   "apiVersion: v1\nkind: Route\nmetadata: {name: till, annotations: {a: b, backup: '" + key + "'}}\nspec: {}",
			want: route + "spec: {forProvider: {metadata: {annotations: {a: b}}}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			object := read(t, c.in)[0]
			converted, err := manifest.Convert(object)
			if err != nil {
				t.Fatal(err)
			}
			got := []*unstructured.Unstructured{converted.Resource}
			if converted.Secret != nil {
				got = append(got, converted.Secret)
			}
			if diff := cmp.Diff(read(t, c.want), got); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(read(t, c.in)[0], object); diff != "" {
				t.Errorf("the input changed: %s", diff)
			}
		})
	}
}

func TestConvertLeavesNamesakesAlone(t *testing.T) {
	for _, object := range read(t, "apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\n---\napiVersion: serving.knative.dev/v1\nkind: Route") {
		if _, err := manifest.Convert(object); manifest.Supported(object) || !errors.Is(err, manifest.ErrUnsupported) {
			t.Errorf("%s: got %v, want ErrUnsupported", object.GetAPIVersion(), err)
		}
	}
}
