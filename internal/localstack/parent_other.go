//go:build !linux

package localstack

import "syscall"

// DieWithParent does nothing: only Linux can signal a child when its parent is killed.
func DieWithParent(*syscall.SysProcAttr, syscall.Signal) {}
