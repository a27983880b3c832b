package rig

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func Shipped(t *testing.T, env ...string) testkit.Deployment {
	t.Parallel()
	return testkit.Deployment{Bin: Must(Binaries()), Env: env}
}

func ProjectFile(path string) string {
	return string(Must(os.ReadFile(filepath.Join(testkit.Root(), path))))
}

var peakResidentKiB = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// PeakMemory is the most bytes that a process has had resident, or 0 once it has exited.
func PeakMemory(p *testkit.Process) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	match := peakResidentKiB.FindSubmatch(status)
	if match == nil {
		return 0
	}
	return Must(strconv.Atoi(string(match[1]))) << 10
}

// Binaries builds the programs. The packages of scenarios share a folder for each checkout, so only the first links them.
var Binaries = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "rondo", "test-bin", events.DeriveID(testkit.Root()).String())
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	return dir, testkit.Build(context.Background(), dir)
})
