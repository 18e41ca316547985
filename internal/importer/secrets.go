package importer

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// SecretSuffix turns the name of a secret field into that of its reference.
const SecretSuffix = "SecretRef"

// tlsKeys lets a Secret of type kubernetes.io/tls serve.
var tlsKeys = map[string]string{"certificate": corev1.TLSCertKey, "privateKey": corev1.TLSPrivateKeyKey, "tls.key": corev1.TLSPrivateKeyKey}

// RequireSecrets adds the secrets that the object must have, whether or not its source holds them.
func (o *Object) RequireSecrets() {
	for block, secrets := range o.Kind.Import.RequiredSecrets {
		if block == "" || document.Get[document.Object](o.Parameters, block) != nil {
			o.Secrets = append(o.Secrets, secrets...)
		}
	}
}

// referToSecret points all of an object's secret fields at one Secret, and says how to create it.
func (b *Batch) referToSecret(o *Object) {
	if len(o.Secrets) == 0 {
		return
	}
	slices.Sort(o.Secrets)
	o.Secrets = slices.Compact(o.Secrets)
	name := valid(o.Name + "-" + o.Kind.LowerCase())
	command := "kubectl create secret generic " + name
	if o.Namespace != "" {
		command += " -n " + o.Namespace
	}
	for _, field := range o.Secrets {
		key := cmp.Or(tlsKeys[field], field[strings.LastIndex(field, ".")+1:])
		document.Set(o.Parameters, field+SecretSuffix, document.Object{"name": name, "key": key})
		command += " --from-file=" + key + "=FILE"
	}
	b.Notef(o.Origin, "create a Secret for %s: %s", strings.Join(o.Secrets, " and "), command)
}
