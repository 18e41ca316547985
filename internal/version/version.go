// Package version tells which build is running.
package version

import "runtime/debug"

// Version is set by the linker for a release. Otherwise it is the module's version.
var Version string

// String returns the version.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && Version == "" {
		return info.Main.Version
	}
	return Version
}
