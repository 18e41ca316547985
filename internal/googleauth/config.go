package googleauth

import traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"

// From reads the credentials of a provider config. Content is what their
// Secret, variable or file holds.
func From(config traffic.Credentials, content string, trusted bool) Credentials {
	c := Credentials{Trusted: trusted}
	switch config.Source {
	case traffic.SourceAccessToken:
		c.AccessToken = content
	case traffic.SourceInjectedIdentity:
		c.Injected = true
	case traffic.SourceImpersonateServiceAccount:
		// A Secret, if there is one, stands in for the provider's identity.
		c.JSON, c.Injected = []byte(content), content == ""
	default:
		c.JSON = []byte(content)
	}
	if account := config.ImpersonateServiceAccount; account != nil {
		c.Impersonate = account.Name
	}
	return c
}
