//go:build !linux

package sandbox

import "syscall"

// dieWithParent can do no more here than leave the child in our process group.
func dieWithParent() *syscall.SysProcAttr { return nil }
