// Package localstack runs PostgreSQL and a Kafka broker on loopback, for the demo, `rondo dev` and the tests.
package localstack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// Postgres is a server with its own data directory.
type Postgres struct {
	// URL names the database "postgres".
	URL string
	// Bin is the directory of the server's programs.
	Bin string

	dir, port string
	settings  []string
	owner     *syscall.Credential
	process   *os.Process
	exited    chan struct{}
}

// StartPostgres starts the server whose data is in dir, creating it if need be. It takes
// the given port if that is free. Settings are pairs such as "fsync=off".
func StartPostgres(ctx context.Context, dir string, port int, settings ...string) (*Postgres, error) {
	p := &Postgres{dir: dir, port: strconv.Itoa(FreePort(port)), settings: settings}
	var err error
	if p.owner, err = unprivileged(); err != nil {
		return nil, err
	}
	if p.Bin, err = binaries(ctx); err != nil {
		return nil, err
	}
	password, err := p.initialise(ctx)
	if err != nil {
		return nil, err
	}
	p.URL = fmt.Sprintf("postgres://rondo:%s@127.0.0.1:%s/postgres?sslmode=disable", password, p.port)
	return p, p.Start(ctx)
}

// unprivileged returns the user to run as, if this process is root: PostgreSQL refuses to be.
func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL cannot run as root: %w", err)
	}
	uid, _ := strconv.ParseInt(nobody.Uid, 10, 64)
	gid, _ := strconv.ParseInt(nobody.Gid, 10, 64)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
}

func (p *Postgres) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(p.Bin, program), args...)
	// Its own process group keeps Ctrl-C from reaching it before the workers have drained.
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: p.owner, Setpgid: true}
	DieWithParent(cmd.SysProcAttr, syscall.SIGQUIT)
	return cmd
}

func (p *Postgres) initialise(ctx context.Context) (password string, err error) {
	data, passwordFile := filepath.Join(p.dir, "data"), filepath.Join(p.dir, "password")
	if _, err := os.Stat(data); err == nil {
		stored, err := os.ReadFile(passwordFile)
		return string(stored), err
	}
	password, partial := rand.Text(), data+".partial"
	err = errors.Join(os.MkdirAll(p.dir, 0o700), os.RemoveAll(partial), os.WriteFile(passwordFile, []byte(password), 0o600))
	if p.owner != nil {
		uid, gid := int(p.owner.Uid), int(p.owner.Gid)
		err = errors.Join(err, os.Chown(p.dir, uid, gid), os.Chown(passwordFile, uid, gid))
	}
	if err != nil {
		return "", err
	}
	output, err := p.command(context.WithoutCancel(ctx), "initdb", "-D", partial, "-U", "rondo", "-A", "scram-sha-256", "--pwfile", passwordFile, "-E", "UTF8", "--locale=C", "--no-sync").CombinedOutput()
	if err != nil && p.owner != nil {
		err = fmt.Errorf("as root it runs as the user nobody, who must be able to reach %s and %s: %w", p.dir, p.Bin, err)
	}
	if err != nil {
		return "", fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return password, os.Rename(partial, data)
}

// Start starts a stopped server, and waits until it answers.
func (p *Postgres) Start(ctx context.Context) error {
	logPath := filepath.Join(p.dir, "log")
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	args := []string{"-D", filepath.Join(p.dir, "data"), "-h", "127.0.0.1", "-p", p.port, "-k", ""}
	for _, setting := range p.settings {
		args = append(args, "-c", setting)
	}
	cmd := p.command(context.WithoutCancel(ctx), "postgres", args...)
	cmd.Stdout, cmd.Stderr = log, log
	if p.exited, err = Spawn(cmd); err != nil {
		return err
	}
	p.process = cmd.Process
	for {
		conn, err := pgx.Connect(ctx, p.URL)
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-p.exited:
			output, _ := os.ReadFile(logPath)
			return fmt.Errorf("PostgreSQL did not start:\n%s", strings.TrimSpace(string(output)))
		case <-ctx.Done():
			p.Crash()
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Stop shuts the server down cleanly, ending its sessions.
func (p *Postgres) Stop() { p.end(syscall.SIGINT) }

// Crash stops it at once, so that the next start has to recover.
func (p *Postgres) Crash() { p.end(syscall.SIGQUIT) }

func (p *Postgres) end(signal syscall.Signal) {
	_ = p.process.Signal(signal) // it may have exited already
	<-p.exited
}

// Spawn starts a process, and returns a channel that closes when it has exited.
func Spawn(cmd *exec.Cmd) (exited chan struct{}, err error) {
	started, exited := make(chan error), make(chan struct{})
	go func() {
		defer close(exited)
		runtime.LockOSThread() // DieWithParent is tied to the thread that starts the process
		err := cmd.Start()
		if started <- err; err == nil {
			_ = cmd.Wait() // left in cmd.ProcessState
		}
	}()
	return exited, <-started
}
