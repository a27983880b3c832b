//go:build deploy

package deploy

import (
	"crypto/tls"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/webhook"
)

func chartFile(name string) string { return filepath.Join(testkit.Root(), "deploy/helm/rondo", name) }

// restrictedNamespace also has what the example values expect to find: service accounts, and the Prometheus Operator's kinds.
func restrictedNamespace() string {
	objects := `
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: rondo}}`
	for _, kind := range []string{"PodMonitor", "PrometheusRule"} {
		objects += fmt.Sprintf(`
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]ss}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`,
			kind, strings.ToLower(kind))
	}
	return "---" + objects
}

// release is the chart in a cluster, and the processes that stand for its pods.
type release struct {
	kubernetes
	node node
	// revision counts installs and upgrades.
	revision int
	pods     map[string]runningPod
}

type runningPod struct {
	*testkit.Process
	spec podSpec
	// image and env are for running another command in it.
	image image
	env   []string
}

// deploy installs or upgrades. Helm waits for the migration, which is run here and then marked as complete.
func (r *release) deploy(args ...string) {
	r.revision++
	revision := fmt.Sprint("revision=r", r.revision)
	helm := r.command("", "helm", slices.Concat(
		[]string{"upgrade", "--install", "rondo", chartFile(""), "--set", "pod.labels." + revision}, args)...)
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, failure = testkit.Output(helm)
	}()
	var jobs []workload
	Until(r.T, "the migration's Job", func() (bool, string) {
		select {
		case <-ended:
			r.Fatalf("Helm did not wait for the migration: %v", failure)
		case <-time.After(200 * time.Millisecond):
		}
		jobs = r.workloads("jobs")
		return len(jobs) == 1 && strings.Contains(string(jobs[0].Spec.Template.Metadata), fmt.Sprintf(`"r%d"`, r.revision)), ""
	})
	pod := r.submit(jobs[0])
	for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
		root, env := r.node.prepare(pod, c)
		root.run(env, c.Command...)
	}
	changed := strings.Contains(r.kubectl("get deployments -o yaml"), fmt.Sprint("revision: r", r.revision))
	Equal(r.T, "a Deployment changed before the migration ended", changed, false)
	r.completeJob("rondo-migrate")
	<-ended
	Check(r.T, failure)
	for _, deployment := range r.workloads("deployments") {
		r.roll(deployment)
	}
}

// roll starts one new pod of a Deployment, and once it is ready stops the old one.
func (r *release) roll(deployment workload) {
	pod := runningPod{spec: r.submit(deployment)}
	c := pod.spec.Containers[0]
	pod.image, pod.env = r.node.prepare(pod.spec, c)
	// Here it gets a loopback port in place of that one.
	Equal(r.T, c.Name+" listens on its port", slices.Contains(pod.env, fmt.Sprint("RONDO_HTTP_ADDR=:", c.Ports[0].ContainerPort)), true)
	pod.Process = pod.image.serve(pod.env, c.Command...)
	Check(r.T, pod.Answers(r.Context(), c.LivenessProbe.HTTPGet.Path))
	Check(r.T, pod.Answers(r.Context(), c.ReadinessProbe.HTTPGet.Path))
	if old, exists := r.pods[c.Name]; exists {
		old.End(syscall.SIGTERM)
		Equal(r.T, c.Name+"'s exit code", old.ProcessState.ExitCode(), 0)
	}
	r.pods[c.Name] = pod
}

func (r *release) running() string { return strings.Join(slices.Sorted(maps.Keys(r.pods)), " ") }

// awaitProbes waits until every pod is alive, and just these are ready.
func (r *release) awaitProbes(ready string) {
	r.Helper()
	Until(r.T, "the ready pods to be "+ready, func() (bool, string) {
		var got []string
		for name, pod := range r.pods {
			c, server := pod.spec.Containers[0], &Worker{T: r.T, Addr: pod.Addr}
			alive, _ := server.Request("GET", c.LivenessProbe.HTTPGet.Path, "")
			Equal(r.T, name+"'s liveness", alive.StatusCode, 200)
			if response, _ := server.Request("GET", c.ReadinessProbe.HTTPGet.Path, ""); response.StatusCode == 200 {
				got = append(got, name)
			}
		}
		slices.Sort(got)
		return strings.Join(got, " ") == ready, fmt.Sprint(got)
	})
}

// exec is `kubectl exec deploy/rondo-console`.
func (r *release) exec(line string) string {
	r.Helper()
	console := r.pods["console"]
	return console.image.run(console.env, strings.Fields(line)...)
}

func testChart(i image, certificate *tls.Config, caFile string) {
	t, s := i.T, BareShop(i.T)
	k := startKubernetes(t)
	k.run(restrictedNamespace(), "kubectl", "create", "-f", "-")
	_, err := testkit.Output(k.command("", "kubectl", "run", "lax", "--image", "lax"))
	Contains(t, fmt.Sprint(err), `violates PodSecurity "restricted`)

	cluster := Must(kfake.NewCluster(kfake.NumBrokers(1), kfake.TLS(certificate),
		kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-512", "rondo", "sesame")))
	stopBrokers := sync.OnceFunc(cluster.Close)
	t.Cleanup(stopBrokers)
	database := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	t.Cleanup(func() { database.Close() })
	notices := webhook.Start(Take)
	t.Cleanup(notices.Close)
	fraud := webhook.Start(Take)
	t.Cleanup(fraud.Close)
	k.kubectl("create secret generic kafka --from-literal=username=rondo --from-literal=password=sesame --from-file=ca.crt=" + caFile)
	k.kubectl("create secret generic rondo --from-literal=" + strings.Join([]string{
		"database-url=" + testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = database.Addr() }),
		"api-token=for-the-shop", "console-token=for-people", "oidc-secret=made-up",
		"webhook-url=" + notices.URL, "webhook-secret=" + webhook.Secret, "fraud-url=" + fraud.URL, "fraud-secret=" + webhook.Secret,
	}, " --from-literal="))
	here := filepath.Join(t.TempDir(), "values.yaml")
	Check(t, os.WriteFile(here, fmt.Appendf(nil, `
env:
  RONDO_KAFKA_BROKERS: %s
  RONDO_KAFKA_TLS_CA_FILE: {secret: kafka, key: ca.crt}
  RONDO_KAFKA_SASL_MECHANISM: SCRAM-SHA-512
  RONDO_KAFKA_SASL_USERNAME: rondo
  RONDO_KAFKA_SASL_PASSWORD_FILE: {secret: kafka, key: password}
`, cluster.ListenAddrs()[0]), 0o600))

	// The barest values mount no file, and give a step nothing but its name.
	bare := k.run("{image: {name: rondo}, console: {enabled: false}, env: {RONDO_ORDER_ROUTE: 'inventory,payment,dispatch'}, steps: {dispatch: {}}}", "helm", "template", chartFile(""), "-f", "-")
	Contains(t, k.run(bare, "kubectl", "apply", "--server-side", "--dry-run=server", "-f", "-"), "deployment.apps/release-name-step-dispatch")

	r := &release{kubernetes: k, node: node{i, k.secrets()}, pods: map[string]runningPod{}}
	r.deploy("-f", chartFile("ci/minimal-values.yaml"), "-f", here)
	Equal(t, "installed", r.running(), "console inventory order payment reconcile")
	r.pods["console"].image.stockTheShop(r.pods["console"].env)
	Contains(t, r.exec("rondo order place --id A --customer c --currency GBP --line a=1@5 --wait"), "CONFIRMED")
	at := func(name string) Site { return Site{T: t, URL: "http://" + r.pods[name].Addr} }
	at("inventory").Status(200, "/v1/stock/a", "Authorization", "Bearer for-the-shop")
	at("payment").Status(200, "/v1/accounts/c", "Authorization", "Bearer for-the-shop")
	at("order").Status(401, "/v1/orders/A")
	at("order").Status(200, "/v1/orders/A", "Authorization", "Bearer for-the-shop")
	at("console").Status(200, "/orders", "Authorization", "Bearer for-people")

	r.deploy("-f", chartFile("ci/full-values.yaml"), "--set", "env.RONDO_KAFKA_BROKERS="+cluster.ListenAddrs()[0],
		"--set", "console.env.RONDO_OIDC_ISSUER="+StartProvider(t).Issuer())
	const all = "console inventory notify order payment reconcile step-dispatch step-fraud-check"
	Equal(t, "upgraded", r.running(), all)
	for name, pod := range r.pods {
		serves := name == "order" || name == "inventory" || name == "payment"
		Equal(t, name+" has the API's token", strings.Contains(strings.Join(pod.env, " "), "RONDO_API_TOKEN"), serves)
	}
	r.exec("rondo order place --id B --customer c --currency GBP --line a=1@5")
	Until(t, "the order to reach the last step", func() (bool, string) {
		console := r.pods["console"]
		_, err := testkit.Output(console.image.command(console.env, strings.Fields("rondo order step B --step dispatch --done --wait")...))
		return err == nil, fmt.Sprint(err)
	})
	s.Await(`SELECT type FROM rondo_notify.notices WHERE sent_at IS NOT NULL AND order_id = 'B' ORDER BY at`, "rondo.order.paid, rondo.order.confirmed")
	Equal(t, "the fraud check was asked", len(fraud.Notices()) > 0, true)
	at("console").Status(401, "/orders", "Authorization", "Bearer for-the-shop")
	at("console").Status(303, "/oidc/start")
	r.exec("rondo status")
	at("reconcile").Await("/metrics", `rondo_reconcile_last_success_timestamp_seconds 1`)

	order := r.pods["order"]
	examined, _ := testkit.Output(order.image.command(order.env, "rondo", "doctor", "--consumer", "order")) // these servers are not durable
	Contains(t, examined, "Examined 1 broker")
	Equal(t, "image", order.spec.Containers[0].Image, "registry.example.com/rondo:1.2.0")
	Equal(t, "grace period", order.spec.TerminationGracePeriodSeconds, 30)
	Contains(t, strings.Join(order.env, " "), "RONDO_SHUTDOWN_TIMEOUT=20s", "RONDO_ORDER_MAX_BACKLOG=1000000")
	names := " -o jsonpath={.items[*].metadata.name}"
	Equal(t, "budgets", k.kubectl("get pdb"+names), "rondo-inventory rondo-notify rondo-order rondo-payment rondo-step-fraud-check")
	Equal(t, "services", k.kubectl("get services"+names), "rondo-console rondo-inventory rondo-order rondo-payment")
	Equal(t, "monitors", k.kubectl("get podmonitors -l release=prometheus"+names), "rondo-monitoring")
	rules := filepath.Join(t.TempDir(), "rules.json")
	Check(t, os.WriteFile(rules, []byte(k.kubectl("get prometheusrule rondo-monitoring -o jsonpath={.spec}")), 0o600))
	Contains(t, tool(t, "promtool", "check", "rules", rules), fmt.Sprint(strings.Count(ProjectFile("deploy/alerts.yml"), "- alert:"), " rules"))

	// No outage restarts a pod, and only the database's takes one out of its Service.
	stopBrokers()
	Until(t, "the order worker to miss the brokers", func() (bool, string) {
		said := (&Worker{T: t, Addr: order.Addr}).Get("/readyz")
		return said != "ok\n", said
	})
	r.awaitProbes(all)
	database.Close()
	r.awaitProbes("console reconcile")
	database = Must(testkit.NewProxy(int(netip.MustParseAddrPort(database.Addr()).Port()), Must(url.Parse(s.URL)).Host))
	r.awaitProbes(all)
}

func TestDeployChartRefusesBadValues(t *testing.T) {
	t.Parallel()
	k := kubernetes{t, t.TempDir()}
	for _, example := range Must(filepath.Glob(chartFile("ci/*.yaml"))) {
		k.run("", "helm", "lint", "--strict", chartFile(""), "-f", example)
	}
	url := func(part string) string {
		return part + ".env.RONDO_DATABASE_URL_FILE.secret=s," + part + ".env.RONDO_DATABASE_URL_FILE.key=k"
	}
	const routed = `env.RONDO_ORDER_ROUTE=inventory\,fraud:10m\,payment`
	elsewhere := k.run("", "helm", "template", chartFile(""), "-f", chartFile("ci/minimal-values.yaml"), "--set", routed+",steps.fraud.external=true")
	Equal(t, "the chart runs an external step", strings.Contains(elsewhere, "step-fraud"), false)
	for value, complaint := range map[string]string{
		"image.name=":                                            "Set image.name",
		"workers.ordr.replicas=1":                                "ordr",
		"workers.order.replica=1":                                "replica",
		"steps.Fraud.replicas=1":                                 "Fraud",
		"reconcile.every=soon":                                   "/reconcile/every",
		"env.RONDO_KAFKA_SASL_PASSWORD=hunter2":                  "/env/RONDO_KAFKA_SASL_PASSWORD",
		routed + "," + url("steps.fraud") + "," + url("migrate"): "as RONDO_FRAUD_DATABASE_URL_FILE",
		routed:                      "has the step fraud, and steps does not",
		"steps.fraud.replicas=1":    "No order would pass the step fraud",
		"steps.fraud.retiring=true": "remembers its last route",
		routed + ",steps.fraud.env.RONDO_STEP_URL=https://a:b@fraud": "/steps/fraud/env/RONDO_STEP_URL",
		"env.RONDO_WEBHOOK_URL=https://shop/hook?token=1":            "/env/RONDO_WEBHOOK_URL",
		"env.RONDO_SHUTDOWN_TIMEOUT=1m":                              "set drainSeconds",
		"console.env.RONDO_CONSOLE_TOKEN_FILE.key=":                  "/console/env/RONDO_CONSOLE_TOKEN_FILE",
	} {
		_, err := testkit.Output(k.command("", "helm", "template", chartFile(""), "-f", chartFile("ci/minimal-values.yaml"), "--set", value))
		_, said, _ := strings.Cut(fmt.Sprint(err), "exit status 1")
		Contains(t, said, complaint)
	}
}

func TestDeployChartRunsAForwarderWithNoShop(t *testing.T) {
	t.Parallel()
	rendered := tool(t, "helm", "template", "own", chartFile(""), "--set", "image.name=rondo,env.RONDO_KAFKA_BROKERS=kafka:9092,console.enabled=false",
		"--set", "workers.order.enabled=false,workers.inventory.enabled=false,workers.payment.enabled=false",
		"--set", "forwarders.billing.reads={/a,/b},forwarders.billing.fromGroup=old")
	Contains(t, rendered, `["rondo","forward","--name","billing","--reads","/a,/b","--from-group","old"]`)
	Omits(t, rendered, "kind: Job", "order-worker")
}
