// Package rig is what the scenarios share. They test the real workers on real PostgreSQL and a broker.
// Faults come from outside the product: a trigger, a wrapped handler, a proxy, a signal.
//
// The scenarios run on the embedded stack unless RONDO_TEST_KAFKA_BROKERS or RONDO_TEST_DATABASE_URL
// names another. Each has a database and a topic prefix of its own.
package rig

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/rondo/rondo/cmd/rondo/internal/jq"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// What all tests share.
var (
	Brokers                []string
	ServerURL, postgresBin string
)

var Patience = flag.Duration("patience", 2*time.Minute, "how long a test waits for a condition")

// Main runs a package's scenarios between the start and the end of their servers.
func Main(m *testing.M) {
	jq.ServeIfChild()
	os.Exit(run(m))
}

func run(m *testing.M) int {
	// The tests mostly wait, so more of them can run at once than there are processors.
	if err := flag.Set("test.parallel", "4"); err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	local, err := localstack.StartTemporary(ctx)
	if err != nil {
		log.Fatal(err)
	}
	Brokers = strings.Split(cmp.Or(os.Getenv("RONDO_TEST_KAFKA_BROKERS"), local.Brokers[0]), ",")
	ServerURL, postgresBin = cmp.Or(os.Getenv("RONDO_TEST_DATABASE_URL"), local.Postgres.URL), local.Postgres.Bin
	for _, variable := range os.Environ() { // such as those that `rondo dev` prints
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "RONDO_") {
			os.Unsetenv(name)
		}
	}
	code := m.Run()
	local.Stop()
	http.DefaultClient.CloseIdleConnections()
	leak := testkit.Until(ctx, 30*time.Second, "goroutines to end", func() (bool, error) { return true, goleak.Find() })
	if leak != nil && code == 0 {
		fmt.Println(leak)
		return 1
	}
	return code
}

func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must is for set-up that cannot reasonably fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func Contains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Fatalf("want %q in:\n%.4000s", part, got)
		}
	}
}

func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
