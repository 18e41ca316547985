package sandbox

import "syscall"

// dieWithParent also gives the child a process group of its own, so that
// Ctrl-C reaches only the sandbox, which would otherwise restart the provider.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
