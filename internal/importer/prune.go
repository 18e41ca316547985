package importer

import (
	"slices"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// prune removes what a backend reports but a spec may not say, as the kind's definition directs.
func (o *Object) prune() {
	for _, field := range o.Kind.Import.OmitEmpty {
		if list, isList := o.Parameters[field].([]any); isList && len(list) == 0 || o.Parameters[field] == "" {
			delete(o.Parameters, field)
		}
	}
	if o.Kind.Import.Prune == nil {
		return
	}
	// A secret is needed only if its reference survives. referToSecret fills the reference in.
	for _, field := range o.Secrets {
		document.Set(o.Parameters, field+SecretSuffix, document.Object{})
	}
	o.Kind.Import.Prune(o.Parameters)
	o.Secrets = slices.DeleteFunc(o.Secrets, func(field string) bool { return document.Lookup(o.Parameters, field+SecretSuffix) == nil })
}
