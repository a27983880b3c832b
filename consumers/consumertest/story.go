package consumertest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

// story is the test of one seed. Each failure tells what led to it, and its cleanups run when it ends.
type story struct {
	testing.TB
	seed     uint64
	cleanups []func()

	mu    sync.Mutex
	lines []string
}

func (s *story) tell(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

func (s *story) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprintf("The story of seed %d, which Seeds: []uint64{%[1]d} runs again:\n%s", s.seed, strings.Join(s.lines, "\n"))
}

func (s *story) Errorf(format string, args ...any) {
	s.Helper()
	s.TB.Errorf("%s\n%s", fmt.Sprintf(format, args...), s)
}

func (s *story) Fatalf(format string, args ...any) {
	s.Helper()
	s.TB.Fatalf("%s\n%s", fmt.Sprintf(format, args...), s)
}

func (s *story) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

func (s *story) end() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}
