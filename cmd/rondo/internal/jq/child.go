package jq

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/itchyny/gojq"
)

const childVariable = "JQ_FOR_RONDO"

// ServeIfChild never returns in a process that Start made.
func ServeIfChild() {
	if os.Getenv(childVariable) == "" {
		return
	}
	// The watch could miss one huge allocation. The runtime maps more than it uses, so this has room to spare.
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 4 * maxMemoryBytes, Max: 4 * maxMemoryBytes})
	debug.SetMemoryLimit(maxMemoryBytes / 2)
	debug.SetGCPercent(400)
	debug.SetMaxStack(maxMemoryBytes / 2)
	var began atomic.Pointer[time.Time]
	go watch(&began)

	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var q request
		if requests.Decode(&q) != nil {
			os.Exit(0)
		}
		code, err := compile(q.Program)
		results := make([]Result, len(q.Payloads))
		for i := 0; err == nil && i < len(results); i++ {
			began.Store(new(time.Now()))
			results[i] = evaluate(code, q.Payloads[i], q.WantFirst)
		}
		began.Store(nil)
		if err != nil || replies.Encode(results) != nil {
			os.Exit(1)
		}
	}
}

// watch ends the process once it is past a limit.
func watch(began *atomic.Pointer[time.Time]) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(heap)
		if since := began.Load(); heap[0].Value.Uint64() > maxMemoryBytes || since != nil && time.Since(*since) > maxTime {
			os.Exit(1)
		}
	}
}

func evaluate(code *gojq.Code, payload []byte, wantFirst bool) (r Result) {
	var input any
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.UseNumber() // an id or an amount keeps its digits
	if decoder.Decode(&input) != nil || len(bytes.TrimSpace(payload[decoder.InputOffset():])) > 0 {
		return Result{Error: "the payload is not JSON"}
	}
	for outputs := code.Run(input); r.Outputs < 2 || !wantFirst && !r.True; {
		output, more := outputs.Next()
		if err, failed := output.(error); failed {
			return Result{Error: fmt.Sprintf("%.300s", err)}
		} else if !more {
			break
		}
		if r.Outputs = min(r.Outputs+1, 2); r.Outputs == 1 && wantFirst {
			r.First, _ = gojq.Marshal(output) // it takes all that a program can make
		}
		r.True = r.True || output != nil && output != false
	}
	if len(r.First) > maxResultBytes {
		return Result{Error: "the result is over the limit of 1 MiB"}
	}
	return r
}
