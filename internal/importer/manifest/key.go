package manifest

import (
	"cmp"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/pemkey"
)

// moveKey takes every private key out of a Route's parameters, and returns the Secret that they
// refer to instead. It returns nil if there was no key.
func moveKey(route *unstructured.Unstructured, parameters map[string]any) *unstructured.Unstructured {
	tls, _ := parameters["tls"].(map[string]any)
	key, _ := tls["key"].(string)
	for _, field := range []string{"certificate", "caCertificate", "destinationCACertificate"} {
		bundle, _ := tls[field].(string)
		if rest, keys := pemkey.Split(bundle); len(keys) > 0 {
			tls[field] = rest
			// Routers take the key from the certificate's bundle when it has no field of its own.
			if field == "certificate" {
				key = cmp.Or(key, keys[0])
			}
		}
	}

	metadata, _ := parameters["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	maps.DeleteFunc(annotations, func(_ string, value any) bool {
		text, _ := value.(string)
		return pemkey.In(text) || key != "" && strings.Contains(text, key)
	})
	if key == "" {
		return nil
	}

	secret := beside(route, "v1", "Secret", route.GetName()+"-route-key")
	secret.Object["stringData"] = map[string]any{corev1.TLSPrivateKeyKey: key}
	delete(tls, "key")
	tls["keySecretRef"] = map[string]any{"name": secret.GetName(), "key": corev1.TLSPrivateKeyKey}
	return secret
}
