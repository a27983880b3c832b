// Package testkit runs the shipped binaries as processes, for the tests, the chaos drill and the benchmark.
package testkit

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

	"github.com/rondo/rondo/internal/localstack"
)

// Root returns the checkout that this program was compiled in.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Build compiles the commands into dir.
func Build(ctx context.Context, dir string) error { return BuildFrom(ctx, Root(), "./cmd/...", dir) }

// BuildFrom compiles some packages of the module in the folder source into bin.
func BuildFrom(ctx context.Context, source, packages, bin string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-o", bin+"/", packages)
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0") // as they are shipped, also under the race detector
	_, err := Output(cmd)
	return err
}

// Output runs a command and returns its standard output. Its error holds the standard error.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		line := strings.Join(cmd.Args, " ")
		return stdout.String(), fmt.Errorf("%s: %w\n%.2000s%.4000s", line, err, &stdout, &stderr)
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
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "RONDO_") })
	cmd.Env = append(inherited, d.Env...)
	return cmd
}

// Rondo runs the operator's command.
func (d Deployment) Rondo(ctx context.Context, args ...string) (string, error) {
	return Output(d.Command(ctx, "rondo", args...))
}

// Process is a running worker, or another program that serves HTTP.
type Process struct {
	*exec.Cmd
	Service, Addr, Log string
	Exited             chan struct{}
}

// Start runs a service's worker on a port of its own.
func (d Deployment) Start(ctx context.Context, service string, env ...string) (*Process, error) {
	return d.serve(service, d.Command(ctx, service+"-worker"), env)
}

// Serve runs an operator's command that serves HTTP, such as console, on a port of its own.
func (d Deployment) Serve(ctx context.Context, command string, args ...string) (*Process, error) {
	return d.serve(command, d.Command(ctx, "rondo", append([]string{command}, args...)...), nil)
}

func (d Deployment) serve(name string, cmd *exec.Cmd, env []string) (*Process, error) {
	log, err := os.CreateTemp(d.Logs, name+"-"+time.Now().Format("150405")+"-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &Process{Cmd: cmd, Service: name, Addr: fmt.Sprint("127.0.0.1:", localstack.FreePort(0)), Log: log.Name()}
	p.Env = slices.Concat(p.Env, []string{"RONDO_HTTP_ADDR=" + p.Addr}, env)
	p.Stderr = log
	// In our process group, a frozen worker would be hung up on when the shell that started us exits.
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	localstack.DieWithParent(p.SysProcAttr, syscall.SIGKILL)
	p.Exited, err = localstack.Spawn(p.Cmd)
	return p, err
}

// Ready waits until the worker's /readyz answers 200.
func (p *Process) Ready(ctx context.Context) error { return p.Answers(ctx, "/readyz") }

// Answers waits until a GET of the path gives 200.
func (p *Process) Answers(ctx context.Context, path string) error {
	return Until(ctx, time.Minute, p.Service+" to answer at "+path+"; see "+p.Log, func() (bool, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.Addr+path, nil)
		if err != nil {
			return false, err
		}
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
	start := time.Now()
	for {
		done, err := holds()
		if done && err == nil {
			return nil
		}
		waited := time.Since(start)
		if waited > limit || ctx.Err() != nil {
			return errors.Join(fmt.Errorf("waited %s for %s", waited.Round(time.Second), what), err)
		}
		time.Sleep(min(5*time.Millisecond+waited/20, 100*time.Millisecond)) // the longer it takes, the rarer the looks
	}
}

// NewDatabase makes an empty database on a server, in place of any of that name, and returns its URL.
func NewDatabase(ctx context.Context, serverURL, name string) (string, error) {
	return CopyDatabase(ctx, serverURL, name, "template1")
}

// CopyDatabase is NewDatabase from a template, which no one may be connected to.
func CopyDatabase(ctx context.Context, serverURL, name, template string) (string, error) {
	conn, err := pgx.Connect(ctx, serverURL)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	quoted := pgx.Identifier{name}.Sanitize()
	if _, err := conn.Exec(ctx, `DROP DATABASE IF EXISTS `+quoted+` WITH (FORCE)`); err != nil {
		return "", fmt.Errorf("dropping the database %s: %w", name, err)
	}
	if _, err := conn.Exec(ctx, `CREATE DATABASE `+quoted+` TEMPLATE `+pgx.Identifier{template}.Sanitize()); err != nil {
		return "", fmt.Errorf("creating the database %s: %w", name, err)
	}
	return Rewrite(serverURL, func(u *url.URL) { u.Path = name }), nil
}

// Rewrite returns a changed copy of a valid URL.
func Rewrite(original string, change func(*url.URL)) string {
	parsed, _ := url.Parse(original)
	change(parsed)
	return parsed.String()
}
