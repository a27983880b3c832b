package scenarios

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/outbox"
)

func inClusterNamed(id string) func(*shop) {
	return func(s *shop) {
		cluster := kfake.MustCluster(kfake.NumBrokers(1), kfake.ClusterID(id))
		s.Cleanup(cluster.Close)
		s.settings.Brokers = cluster.ListenAddrs()
	}
}

// mixUp is production's database, with an order and an unsent message, under the Kafka settings of staging.
type mixUp struct {
	*shop
	production *shop
	// names are those of the two prefixes or clusters.
	names []string
}

func newMixUp(production *shop, toStaging func(*shop)) mixUp {
	ctx := production.Context()
	w := production.start("order")["order"]
	production.send(place("real", "rich"))
	production.await(orderStates, "PENDING")
	production.drain("order")
	w.stop()
	conn := production.connect()
	defer conn.Close(ctx)
	check(production.T, pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		return outbox.Write(ctx, tx, "order", events.New("app", events.OrderPlaced{Order: purchase("unsent", "rich")}))
	}))

	staging := *production
	toStaging(&staging)
	staging.settings.URL = must(testkit.NewDatabase(ctx, serverURL, production.settings.TopicPrefix+"_staging"))
	must(consumers.Migrate(ctx, staging.settings, io.Discard, staging.consumer("order")))
	staging.send(place("make-believe", "rich"))
	staging.settings.URL = production.url
	return mixUp{shop: &staging, production: production}
}

func mixUpPrefixes(t *testing.T) mixUp {
	production := newShop(t)
	prefix := "staging-" + strings.ToLower(rand.Text()[:10])
	m := newMixUp(production, func(s *shop) { s.settings.TopicPrefix = prefix })
	m.names = []string{production.settings.TopicPrefix, prefix}
	return m
}

// mixUpReleasedPrefixes leaves the schema as the release does, with its prefix only in its topics' names.
// Nothing runs on such a schema before a migration, so the first mistake is made there.
func mixUpReleasedPrefixes(t *testing.T) mixUp {
	m := mixUpPrefixes(t)
	m.sql(`UPDATE rondo_order.rondo_consumer SET prefix = '', cluster = '', deployment = ''; DELETE FROM rondo_order.rondo_workers`)
	m.tryMigrate()
	m.want(`SELECT prefix FROM rondo_order.rondo_consumer`, m.production.settings.TopicPrefix)
	return m
}

func mixUpClusters(t *testing.T) mixUp {
	m := newMixUp(newShop(t, inClusterNamed("production-cluster")), inClusterNamed("staging-cluster"))
	m.names = []string{"production-cluster", "staging-cluster"}
	return m
}

func (m mixUp) orderSchema() (rows string) {
	for _, table := range []string{"rondo_consumer", "rondo_checkpoints", "rondo_workers", "rondo_inbox", "rondo_outbox", "orders", "rondo_skips"} {
		rows += table + ": " + m.sql(`SELECT t::text FROM rondo_order.`+table+` t ORDER BY 1`) + "\n"
	}
	return rows
}

func (m mixUp) wantRefusal(said string) {
	m.Helper()
	contains(m.T, said, "rondo deployment move")
	contains(m.T, said, m.names...)
}

func (m mixUp) tryMigrate() {
	_, err := consumers.Migrate(m.Context(), m.settings, io.Discard, m.consumer("order"))
	m.wantRefusal(fmt.Sprint(err))
}

func (m mixUp) tryRecover() {
	err := consumers.Recover(m.Context(), m.settings, io.Discard, m.consumer("order"), true)
	m.wantRefusal(fmt.Sprint(err))
}

func (m mixUp) tryWorker() {
	w := m.start("order")["order"]
	w.awaitReadiness("rondo deployment move")
	m.wantRefusal(w.get("/readyz"))
	response, answer := w.request(http.MethodPost, "/v1/orders", body(purchase("by API", "rich")))
	equal(m.T, "POST: "+answer, response.StatusCode, http.StatusServiceUnavailable)
	letLoopsComeRound()
	w.stop() // which sends all that it thinks it may
	m.wantRefusal(w.logged())
}

func TestSchemaRefusesAnotherDeployment(t *testing.T) {
	t.Parallel()
	mistakes := map[string]func(*testing.T) mixUp{
		"another prefix":                      mixUpPrefixes,
		"another prefix on a released schema": mixUpReleasedPrefixes,
		"another cluster":                     mixUpClusters,
	}
	programs := map[string]func(mixUp){"migrate": mixUp.tryMigrate, "recover": mixUp.tryRecover, "worker": mixUp.tryWorker}
	for mistake, mix := range mistakes {
		for program, try := range programs {
			t.Run(program+" with "+mistake, func(t *testing.T) {
				m := mix(t)
				before := m.orderSchema()
				try(m)
				equal(t, "the schema", m.orderSchema(), before)
				equal(t, "records sent to staging", len(m.read(events.OrderEvents)), 0)

				m.production.start("order")["order"].awaitReadiness("ok")
				m.production.awaitKeysOn(events.OrderEvents, 2)
			})
		}
	}
}
