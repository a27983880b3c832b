package localstack

import "syscall"

// DieWithParent has a child signalled even if this process is killed outright.
func DieWithParent(attributes *syscall.SysProcAttr, signal syscall.Signal) {
	attributes.Pdeathsig = signal
}
