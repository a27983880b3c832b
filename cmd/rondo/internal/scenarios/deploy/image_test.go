//go:build deploy

// These tests need tar, and root, to enter the image's root as its user.

package deploy

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// image is the one for this machine, unpacked.
type image struct {
	*testing.T
	root   string
	config struct {
		User     string
		Env, Cmd []string
	}
}

func readJSON[T any](t *testing.T, text string) (value T) {
	t.Helper()
	Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

// buildImage follows the OCI layout from its index down to the layer, as a runtime would.
func buildImage(t *testing.T, extraCA string) image {
	layout := t.TempDir()
	tool(t, "go", "run", "-C", "scripts/image", ".",
		"-version", "1.2.3", "-arch", runtime.GOARCH, "-trimpath=false", "-extra-ca", extraCA, "-out", layout)
	type descriptor struct {
		Digest   string
		Platform struct{ OS, Architecture string }
	}
	type document struct {
		Manifests, Layers []descriptor
		Config            json.RawMessage
	}
	blob := func(d descriptor) string {
		return filepath.Join(layout, "blobs", strings.Replace(d.Digest, ":", "/", 1))
	}
	read := func(path string) document { return readJSON[document](t, string(Must(os.ReadFile(path)))) }
	tagged := read(filepath.Join(layout, "index.json")).Manifests[0]
	ours := read(blob(tagged)).Manifests[0]
	Equal(t, "platform", ours.Platform.OS+"/"+ours.Platform.Architecture, "linux/"+runtime.GOARCH)
	manifest := read(blob(ours))
	Equal(t, "layers", len(manifest.Layers), 1)

	unpacked := image{T: t, root: t.TempDir()}
	configuration := read(blob(readJSON[descriptor](t, string(manifest.Config))))
	Check(t, json.Unmarshal(configuration.Config, &unpacked.config))
	Check(t, os.Chmod(unpacked.root, 0o755))
	tool(t, "tar", "-xpzf", blob(manifest.Layers[0]), "-C", unpacked.root)
	return unpacked
}

// command runs in the image's root, as its user, with no variables but the image's and those given.
func (i image) command(env []string, line ...string) *exec.Cmd {
	var user syscall.Credential
	Must(fmt.Sscanf(i.config.User, "%d:%d", &user.Uid, &user.Gid))
	cmd := exec.CommandContext(context.Background(), "/usr/local/bin/"+line[0], line[1:]...)
	cmd.Dir = "/"
	cmd.Env = slices.Concat(i.config.Env, env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: i.root, Credential: &user}
	localstack.DieWithParent(cmd.SysProcAttr, syscall.SIGKILL)
	return cmd
}

func (i image) run(env []string, line ...string) string {
	i.Helper()
	output, err := testkit.Output(i.command(env, line...))
	Check(i.T, err)
	return output
}

// serve starts a program on a loopback port of its own.
func (i image) serve(env []string, line ...string) *testkit.Process {
	log := Must(os.Create(filepath.Join(i.TempDir(), "log")))
	defer log.Close()
	p := &testkit.Process{Service: strings.Join(line, " "), Addr: fmt.Sprint("127.0.0.1:", localstack.FreePort(0)), Log: log.Name()}
	p.Cmd = i.command(slices.Concat(env, []string{"RONDO_HTTP_ADDR=" + p.Addr}), line...)
	p.Stderr = log
	p.Exited = Must(localstack.Spawn(p.Cmd))
	i.Cleanup(func() {
		p.End(syscall.SIGKILL)
		if i.Failed() {
			i.Logf("%s logged:\n%.2000s", p.Service, Must(os.ReadFile(p.Log)))
		}
	})
	return p
}

// loopbackCertificate returns a self-signed one, and a file that holds it.
func loopbackCertificate(t *testing.T) (_ *tls.Config, file string) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	file = filepath.Join(t.TempDir(), "ca.pem")
	Check(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))
	return &tls.Config{Certificates: lender.TLS.Certificates}, file
}

// The chart's pods run in the image too, so that it is built once.
func TestDeployImageAndChart(t *testing.T) {
	t.Parallel()
	certificate, caFile := loopbackCertificate(t)
	built := buildImage(t, caFile)
	t.Run("image", func(t *testing.T) { testImage(image{t, built.root, built.config}, certificate) })
	t.Run("chart", func(t *testing.T) { testChart(image{t, built.root, built.config}, certificate, caFile) })
}

func testImage(i image, certificate *tls.Config) {
	t, s := i.T, BareShop(i.T)
	Equal(t, "user", i.config.User, "65532:65532")
	Contains(t, i.run(nil, i.config.Cmd...), "Usage:")
	for _, program := range Must(os.ReadDir(filepath.Join(testkit.Root(), "cmd"))) {
		Equal(t, "version", i.run(nil, program.Name(), "--version"), program.Name()+" 1.2.3\n")
	}
	trusted := string(Must(os.ReadFile(filepath.Join(i.root, "etc/ssl/certs/ca-certificates.crt"))))
	Equal(t, "it has the public roots", strings.Count(trusted, "BEGIN CERTIFICATE") > 80, true)
	Contains(t, ProjectFile("Dockerfile"), "FROM scratch\n", "USER "+i.config.User)
	for _, variable := range i.config.Env {
		Contains(t, ProjectFile("Dockerfile"), "ENV "+variable)
	}

	// With no CA file, the brokers are trusted by the image's own certificates.
	cluster := Must(kfake.NewCluster(kfake.NumBrokers(3), kfake.TLS(certificate)))
	t.Cleanup(cluster.Close)
	env := []string{"RONDO_KAFKA_BROKERS=" + cluster.ListenAddrs()[0], "RONDO_KAFKA_TLS=true", "RONDO_DATABASE_URL=" + s.URL}
	i.run(env, "rondo", "migrate")
	healthCheck := strings.Split(Found(ProjectFile("docker-compose.yml"), `\[CMD, (rondo.*), "http://127.0.0.1:8080/readyz"\]`)[0], ", ")
	var workers []*testkit.Process
	for _, name := range []string{"order", "inventory", "payment"} {
		p := i.serve(env, name+"-worker")
		Check(t, p.Ready(t.Context()))
		Equal(t, "Compose's health check", i.run(nil, append(healthCheck, "http://"+p.Addr+"/readyz")...), "ok\n")
		workers = append(workers, p)
	}
	i.stockTheShop(env)
	place := strings.Fields("rondo order place --id A --customer c --currency GBP --line a=1@5 --wait")
	Contains(t, i.run(env, place...), "CONFIRMED")

	i.run(env, "rondo", "pause", "payment")
	s.Want(`SELECT paused_by FROM rondo_payment.rondo_consumer`, "rondo")
	Until(t, "the health check to fail", func() (bool, string) {
		said, err := testkit.Output(i.command(nil, append(healthCheck, "http://"+workers[2].Addr+"/readyz")...))
		return err != nil && strings.Contains(said, "paused"), said
	})
	_, err := testkit.Output(i.command(append(env, "SSL_CERT_FILE=/none", "SSL_CERT_DIR=/none"), "rondo", "dlq", "tail"))
	Contains(t, fmt.Sprint(err), "certificate signed by unknown authority")
}

func (i image) stockTheShop(env []string) {
	for kind, rows := range map[string]string{"stock": "sku,quantity\na,2\n", "account": "customer_id,amount,currency\nc,10,GBP\n"} {
		cmd := i.command(env, "rondo", kind, "import", "-", "--wait")
		cmd.Stdin = strings.NewReader(rows)
		Must(testkit.Output(cmd))
	}
}
