//go:build deploy

// These helpers need etcd, kube-apiserver, kubectl and Helm.

package deploy

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// kubernetes is an API server on loopback, with no nodes and no controllers.
type kubernetes struct {
	*testing.T
	dir string
}

func startKubernetes(t *testing.T) kubernetes {
	k := kubernetes{t, t.TempDir()}
	loopback := func() string { return fmt.Sprint("http://127.0.0.1:", localstack.FreePort(0)) }
	etcd, port, token := loopback(), localstack.FreePort(0), rand.Text()
	k.daemon("etcd", "--data-dir", "etcd", "--listen-client-urls", etcd, "--advertise-client-urls", etcd, "--listen-peer-urls", loopback())
	k.run("", "openssl", "genrsa", "-out", "accounts.key", "2048")
	Check(t, os.WriteFile(filepath.Join(k.dir, "tokens"), []byte(token+",admin,admin,system:masters\n"), 0o600))
	k.daemon("kube-apiserver", "--etcd-servers", etcd, "--cert-dir", ".", "--token-auth-file", "tokens", "--authorization-mode", "RBAC",
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", fmt.Sprint(port),
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.0.0.0/24", "--service-account-issuer", "test",
		"--service-account-key-file", "accounts.key", "--service-account-signing-key-file", "accounts.key")
	Check(t, os.WriteFile(filepath.Join(k.dir, "kubeconfig"), fmt.Appendf(nil, `
apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: apiserver.crt}}]
users: [{name: test, user: {token: %s}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: shop}}]
`, port, token), 0o600))
	Until(t, "the API server", func() (bool, string) {
		_, err := testkit.Output(k.command("", "kubectl", "get", "--raw", "/readyz"))
		return err == nil, fmt.Sprint(err)
	})
	return k
}

// command sees none of this user's own configuration.
func (k kubernetes) command(input, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(k.Context(), program, args...)
	cmd.Dir = k.dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = []string{
		"HOME=" + k.dir, "KUBECONFIG=" + filepath.Join(k.dir, "kubeconfig"),
		"HELM_CACHE_HOME=" + k.dir, "HELM_CONFIG_HOME=" + k.dir, "HELM_DATA_HOME=" + k.dir,
	}
	return cmd
}

func (k kubernetes) run(input, program string, args ...string) string {
	k.Helper()
	output, err := testkit.Output(k.command(input, program, args...))
	Check(k.T, err)
	return output
}

func (k kubernetes) kubectl(line string) string {
	k.Helper()
	return k.run("", "kubectl", strings.Fields(line)...)
}

func (k kubernetes) daemon(program string, args ...string) {
	log := Must(os.Create(filepath.Join(k.dir, program+".log")))
	defer log.Close()
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir = k.dir
	cmd.Env = []string{"HOME=" + k.dir}
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	localstack.DieWithParent(cmd.SysProcAttr, syscall.SIGKILL)
	exited, err := localstack.Spawn(cmd)
	Check(k.T, err)
	k.Cleanup(func() {
		select {
		case <-exited:
			k.Errorf("%s ended early:\n%.4000s", program, Must(os.ReadFile(log.Name())))
		default:
			Check(k.T, cmd.Process.Kill())
			<-exited
		}
	})
}

// workload is a Deployment or a Job.
type workload struct {
	Metadata struct{ Name string }
	Spec     struct {
		Template struct{ Metadata, Spec json.RawMessage }
	}
}

func (k kubernetes) workloads(query string) []workload {
	return readJSON[struct{ Items []workload }](k.T, k.kubectl("get -o json "+query)).Items
}

type podSpec struct {
	InitContainers, Containers    []container
	TerminationGracePeriodSeconds int
	Volumes                       []struct {
		Name      string
		Projected struct {
			DefaultMode os.FileMode
			Sources     []struct {
				Secret struct {
					Name  string
					Items []struct{ Key, Path string }
				}
			}
		}
	}
	SecurityContext struct{ FSGroup int }
}

type container struct {
	Name, Image string
	Command     []string
	Env         []struct {
		Name, Value string
		ValueFrom   *struct{ SecretKeyRef struct{ Name, Key string } }
	}
	VolumeMounts                  []struct{ Name, MountPath string }
	Ports                         []struct{ ContainerPort int }
	LivenessProbe, ReadinessProbe struct{ HTTPGet struct{ Path string } }
}

// submit makes a workload's pod as its controller would, and returns it as admitted.
func (k kubernetes) submit(w workload) podSpec {
	k.Helper()
	metadata := readJSON[map[string]any](k.T, string(w.Spec.Template.Metadata))
	metadata["generateName"] = w.Metadata.Name + "-"
	pod := Must(json.Marshal(map[string]any{"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": w.Spec.Template.Spec}))
	return readJSON[struct{ Spec podSpec }](k.T, k.run(string(pod), "kubectl", "create", "-o", "json", "-f", "-")).Spec
}

// completeJob does what the Job's controller would, once its pod has succeeded.
func (k kubernetes) completeJob(name string) {
	status := fmt.Sprintf(`{"status": {"startTime": %q, "completionTime": %[1]q, "succeeded": 1, "conditions": [
		{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}`, time.Now().UTC().Format(time.RFC3339))
	k.run("", "kubectl", "patch", "job", name, "--subresource=status", "--type=merge", "-p", status)
}

// secrets returns the namespace's, by name and key.
func (k kubernetes) secrets() map[[2]string]string {
	type secret struct {
		Metadata struct{ Name string }
		Data     map[string][]byte
	}
	all := map[[2]string]string{}
	for _, s := range readJSON[struct{ Items []secret }](k.T, k.kubectl("get secrets -o json --field-selector type=Opaque")).Items {
		for key, value := range s.Data {
			all[[2]string{s.Metadata.Name, key}] = string(value)
		}
	}
	return all
}

// node stands in for a kubelet. It runs containers in the image, with the Secrets that they refer to.
type node struct {
	image
	secrets map[[2]string]string
}

func (n node) secret(name, key string) string {
	value, exists := n.secrets[[2]string{name, key}]
	Equal(n.T, "the Secret "+name+" has "+key, exists, true)
	return value
}

// prepare gives a container a root of its own with its volumes, and returns its variables.
func (n node) prepare(pod podSpec, c container) (own image, env []string) {
	own = n.image
	own.root = filepath.Join(n.TempDir(), "root")
	tool(n.T, "cp", "-al", n.root, own.root)
	for _, mount := range c.VolumeMounts {
		n.mount(pod, mount.Name, filepath.Join(own.root, mount.MountPath))
	}
	for _, v := range c.Env {
		if v.ValueFrom != nil {
			v.Value = n.secret(v.ValueFrom.SecretKeyRef.Name, v.ValueFrom.SecretKeyRef.Key)
		}
		env = append(env, v.Name+"="+v.Value)
	}
	return own, env
}

func (n node) mount(pod podSpec, name, dir string) {
	Check(n.T, os.MkdirAll(dir, 0o755))
	for _, volume := range pod.Volumes {
		if volume.Name != name {
			continue
		}
		for _, source := range volume.Projected.Sources {
			for _, item := range source.Secret.Items {
				file := filepath.Join(dir, item.Path)
				Check(n.T, os.WriteFile(file, []byte(n.secret(source.Secret.Name, item.Key)), volume.Projected.DefaultMode))
				Check(n.T, os.Chown(file, 0, pod.SecurityContext.FSGroup))
			}
		}
	}
}
