// Package jq runs an operator's jq program on payloads. A program can ask for any amount of time and memory,
// so it runs in a child process that has neither to spare, and that sees nothing but the payloads.
package jq

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/itchyny/gojq"
)

// The limits.
const (
	maxProgramBytes = 16 << 10
	maxResultBytes  = 1 << 20
	maxMemoryBytes  = 96 << 20
	// maxTime is for one payload.
	maxTime = 2 * time.Second
)

// Result is what a program made of one payload.
type Result struct {
	// True says that some output is neither false nor null.
	True bool
	// Outputs counts them, up to two. First is the first one as JSON, if that was asked for.
	Outputs int
	First   []byte
	// Error is why the program failed on this payload.
	Error string
}

type request struct {
	Program   string
	Payloads  [][]byte
	WantFirst bool
}

func compile(program string) (*gojq.Code, error) {
	if len(program) > maxProgramBytes {
		return nil, fmt.Errorf("it is over the limit of %d KiB", maxProgramBytes>>10)
	}
	query, err := gojq.Parse(program)
	if err != nil {
		return nil, err
	}
	return gojq.Compile(query)
}

// Check fails for a program that is not valid.
func Check(program string) error {
	_, err := compile(program)
	return err
}

// Runner is one program's process. Close it afterwards.
type Runner struct {
	program string
	child   *exec.Cmd
	input   io.Closer
	send    *gob.Encoder
	receive *gob.Decoder
}

// Start needs a program whose main function begins with ServeIfChild.
func Start(ctx context.Context, program string) (*Runner, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, self)
	child.Env = []string{childVariable + "=1"}
	input, _ := child.StdinPipe() // these fail only once it has started
	output, _ := child.StdoutPipe()
	return &Runner{program: program, child: child, input: input, send: gob.NewEncoder(input), receive: gob.NewDecoder(output)}, child.Start()
}

// ErrLimit says that a program was stopped.
var ErrLimit = fmt.Errorf("the jq program was stopped, as it needs over %s or %d MiB for one payload", maxTime, maxMemoryBytes>>20)

// Test runs the program on each payload.
func (r *Runner) Test(payloads [][]byte) ([]Result, error) {
	return r.run(request{Program: r.program, Payloads: payloads})
}

// Transform is Test with each first output.
func (r *Runner) Transform(payloads [][]byte) ([]Result, error) {
	return r.run(request{Program: r.program, Payloads: payloads, WantFirst: true})
}

func (r *Runner) run(q request) (results []Result, _ error) {
	if r.send.Encode(q) != nil || r.receive.Decode(&results) != nil {
		return nil, ErrLimit
	}
	return results, nil
}

// Close ends the process.
func (r *Runner) Close() {
	_ = r.input.Close()
	_ = r.child.Wait() // run has told of a failure
}
