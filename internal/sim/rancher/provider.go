package rancher

import (
	"github.com/rancher/norman/httperror"
	"github.com/rancher/norman/types"
)

// providerStore adds Rancher's handling of secrets, and its guard against deleting a provider in use.
type providerStore struct{ *store[Provider] }

func (s providerStore) Update(request *types.APIContext, schema *types.Schema, data document, id string) (document, error) {
	destroys := len(data) == 0
	for _, name := range []string{"route53ProviderConfig", "cloudflareProviderConfig", "alidnsProviderConfig"} {
		if block, ok := data[name].(document); ok && block != nil && len(block) == 0 {
			destroys = true
		}
	}
	if destroys {
		s.edit(id, destroySecrets)
	}
	return s.store.Update(request, schema, data, id)
}

func (s providerStore) Delete(request *types.APIContext, schema *types.Schema, id string) (document, error) {
	// Rancher's secret layer runs before the guard, so a refusal comes too late to save the key.
	if !s.sim.Switch(SwitchRefusedDeleteKeepsSecret) {
		s.edit(id, destroySecrets)
	}
	for _, entry := range s.sim.entries.visible(callerOf(request), s.sim.entries.records) {
		if entry.Spec.ProviderName == id {
			s.sim.refusedDeletes++
			return nil, httperror.NewAPIError(httperror.PermissionDenied, "the provider cannot be deleted while Global DNS entries refer to it")
		}
	}
	return s.store.Delete(request, schema, id)
}

func destroySecrets(provider *Provider) {
	if block := provider.Spec.Route53; block != nil {
		block.SecretKey = ""
	}
	if block := provider.Spec.Cloudflare; block != nil {
		block.APIKey = ""
	}
	if block := provider.Spec.Alidns; block != nil {
		block.SecretKey = ""
	}
}
