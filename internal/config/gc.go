package config

import (
	"os"
	"runtime/debug"
)

// TuneGC has a participant collect rarely and yet stay small, unless GOGC or GOMEMLIMIT is set.
// Its heap is a few batches in flight, which Go's default would collect many times a second.
func TuneGC() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(100 << 20)
	}
}
