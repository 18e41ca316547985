// Package xpkg embeds the contents of the provider's Crossplane package.
package xpkg

import "embed"

// CRDs holds one file for each kind, under crds/.
//
//go:embed crds/*.yaml
var CRDs embed.FS
