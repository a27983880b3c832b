// Package rig runs the shipped binaries as processes, for the tests, the chaos drill and the benchmark.
package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/lab/stack"
)

// Root returns the checkout that this program was compiled in.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Build compiles the commands into dir.
func Build(ctx context.Context, dir string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-o", dir+"/", "./cmd/...")
	cmd.Dir = Root()
	_, err := Output(cmd)
	return err
}

// Output runs a command and returns its standard output. Its error holds the standard error.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s: %w\n%.2000s%.4000s", strings.Join(cmd.Args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// Deployment is some binaries and their environment.
type Deployment struct {
	Bin, Logs string
	Env       []string
}

// Command returns a program with the deployment's variables, and no RONDO_ variable of this process.
func (d Deployment) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(d.Bin, program), args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "RONDO_") }), d.Env...)
	return cmd
}

// Rondo runs the operator's command.
func (d Deployment) Rondo(ctx context.Context, args ...string) (string, error) {
	return Output(d.Command(ctx, "rondo", args...))
}

// Process is a running worker.
type Process struct {
	*exec.Cmd
	Service, Addr, Log string
	Exited             chan struct{}
}

// Start runs a service's worker on a port of its own.
func (d Deployment) Start(ctx context.Context, service string, env ...string) (*Process, error) {
	log, err := os.CreateTemp(d.Logs, service+"-"+time.Now().Format("150405")+"-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &Process{Cmd: d.Command(ctx, service+"-worker"), Service: service, Addr: fmt.Sprint("127.0.0.1:", stack.FreePort(0)), Log: log.Name()}
	p.Env, p.Stderr = append(append(p.Env, "RONDO_HTTP_ADDR="+p.Addr), env...), log
	// In our process group, a frozen worker would be hung up on when the shell that started us exits.
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stack.DieWithParent(p.SysProcAttr, syscall.SIGKILL)
	p.Exited, err = stack.Spawn(p.Cmd)
	return p, err
}

// Ready waits until the worker's /readyz answers 200.
func (p *Process) Ready(ctx context.Context) error {
	return Until(ctx, time.Minute, p.Service+" to be ready; see "+p.Log, func() (bool, error) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.Addr+"/readyz", nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return false, err
		}
		return response.StatusCode == http.StatusOK, response.Body.Close()
	})
}

// End sends a signal and waits for the exit.
func (p *Process) End(signal syscall.Signal) {
	_ = p.Process.Signal(signal) // it may have exited already
	<-p.Exited
}

// Until polls a condition. Errors count as not yet, and the last is reported if time runs out.
func Until(ctx context.Context, limit time.Duration, what string, holds func() (bool, error)) error {
	for start := time.Now(); ; time.Sleep(min(100*time.Millisecond, 5*time.Millisecond+time.Since(start)/20)) {
		done, err := holds()
		if done && err == nil {
			return nil
		}
		if time.Since(start) > limit || ctx.Err() != nil {
			return errors.Join(fmt.Errorf("waited %s for %s", time.Since(start).Round(time.Second), what), err)
		}
	}
}

// NewDatabase makes an empty database on a server, in place of any of that name, and returns its URL.
func NewDatabase(ctx context.Context, serverURL, name string) (string, error) {
	conn, err := pgx.Connect(ctx, serverURL)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	quoted := pgx.Identifier{name}.Sanitize()
	if _, err = conn.Exec(ctx, `DROP DATABASE IF EXISTS `+quoted+` WITH (FORCE)`); err == nil {
		_, err = conn.Exec(ctx, `CREATE DATABASE `+quoted)
	}
	return Rewrite(serverURL, func(u *url.URL) { u.Path = name }), err
}

// Rewrite returns a changed copy of a valid URL.
func Rewrite(original string, change func(*url.URL)) string {
	parsed, _ := url.Parse(original)
	change(parsed)
	return parsed.String()
}
