// Package cli is the rondo command: flags in, the packages admin and shop in the middle, text out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/forward"
	"github.com/rondo/rondo/cmd/rondo/internal/jq"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/text"
)

// Streams are a run's standard input, results and progress.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// app is one run of the command.
type app struct {
	Streams
	settings func() (config.Settings, error)
	actor    string
	patience time.Duration
	figures  map[string]any
	began    bool // the arguments were accepted
}

// errReported fails a command whose output already says why.
var errReported = errors.New("reported")

// Main runs the process's command line, and returns its exit code.
func Main() int {
	jq.ServeIfChild()
	args, err := config.TakeEnvFile(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "rondo:", err)
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return Run(ctx, args, Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, func() (config.Settings, error) {
		settings, err := config.Load()
		return settings, errors.Join(config.Misspelt(allSettings()...), err)
	})
}

func allSettings() []config.Spec {
	return []config.Spec{&config.Settings{}, &order.Settings{}, &payment.Settings{}, &notify.Settings{}, &step.Settings{}, &forward.Settings{}, &consoleSettings{}}
}

// Run returns 0 if all is fine, 1 if the command failed or found a problem, and 2 for bad usage.
func Run(ctx context.Context, args []string, streams Streams, settings func() (config.Settings, error)) int {
	a := &app{Streams: streams, settings: settings, figures: map[string]any{}}
	root := a.root()
	root.SetArgs(append([]string{}, args...))
	ran, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		a.notef("rondo: %s", err)
	}
	if !a.began {
		a.notef("Usage: %s\nSee `%s --help`.", ran.UseLine(), ran.CommandPath())
		return 2
	}
	if _, misused := errors.AsType[admin.UsageError](err); misused {
		return 2
	}
	return 1
}

// sayf prints a result, and notef progress or a warning. Users' text in either stays text.
func (a *app) sayf(format string, args ...any)  { printSafely(a.Out, fmt.Sprintf(format, args...)) }
func (a *app) notef(format string, args ...any) { printSafely(a.Err, fmt.Sprintf(format, args...)) }

func printSafely(out io.Writer, lines string) { fmt.Fprintln(out, text.SafeLines(lines, 8<<20)) }

// open returns a file, or standard input for "-".
func (a *app) open(path string) (io.ReadCloser, error) {
	if file, isFile := a.In.(*os.File); isFile && path == "-" {
		return file, nil
	} else if path == "-" {
		return io.NopCloser(a.In), nil
	}
	return os.Open(path)
}

// readSmall reads a text file that holds one message.
func (a *app) readSmall(path string) ([]byte, error) {
	return a.readMessage(path, unicode.BOMOverride(transform.Nop))
}

// readMessage reads a file that holds one message, through a decoder.
func (a *app) readMessage(path string, decoder transform.Transformer) ([]byte, error) {
	const limit = 4 << 20
	file, err := a.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, decoder), limit+1))
	if len(data) > limit {
		return nil, admin.Usagef("%s is over the limit of 4 MiB", path)
	}
	return data, err
}
