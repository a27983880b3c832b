package engine

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kfake"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/outbox"
)

func inClusterNamed(id string) func(*Shop) {
	return func(s *Shop) {
		cluster := kfake.MustCluster(kfake.NumBrokers(1), kfake.ClusterID(id))
		s.Cleanup(cluster.Close)
		s.Settings.Brokers = cluster.ListenAddrs()
	}
}

// mixUp is production's database, with an order and an unsent message, under the Kafka settings of staging.
type mixUp struct {
	*Shop
	production *Shop
	// names are those of the two prefixes or clusters.
	names []string
}

func newMixUp(production *Shop, toStaging func(*Shop)) mixUp {
	ctx := production.Context()
	w := production.Start("order")["order"]
	production.Send(Place("real", "rich"))
	production.Await(OrderStates, "PENDING")
	production.Drain("order")
	w.Stop()
	conn := production.Connect()
	defer conn.Close(ctx)
	Check(production.T, pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		return outbox.Write(ctx, tx, "order", events.New("app", events.OrderPlaced{Order: Purchase("unsent", "rich")}))
	}))

	staging := *production
	toStaging(&staging)
	staging.Settings.URL = Must(testkit.NewDatabase(ctx, ServerURL, production.Settings.TopicPrefix+"_staging"))
	Must(consumers.Migrate(ctx, staging.Settings, io.Discard, staging.Consumer("order")))
	staging.Send(Place("make-believe", "rich"))
	staging.Settings.URL = production.URL
	return mixUp{Shop: &staging, production: production}
}

func mixUpPrefixes(t *testing.T) mixUp {
	production := NewShop(t)
	prefix := "staging-" + strings.ToLower(rand.Text()[:10])
	m := newMixUp(production, func(s *Shop) { s.Settings.TopicPrefix = prefix })
	m.names = []string{production.Settings.TopicPrefix, prefix}
	return m
}

// mixUpReleasedPrefixes leaves the schema as the release does, with its prefix only in its topics' names.
// Nothing runs on such a schema before a migration, so the first mistake is made there.
func mixUpReleasedPrefixes(t *testing.T) mixUp {
	m := mixUpPrefixes(t)
	m.SQL(`UPDATE rondo_order.rondo_consumer SET prefix = '', cluster = '', deployment = ''; DELETE FROM rondo_order.rondo_workers`)
	m.tryMigrate()
	m.Want(`SELECT prefix FROM rondo_order.rondo_consumer`, m.production.Settings.TopicPrefix)
	return m
}

func mixUpClusters(t *testing.T) mixUp {
	m := newMixUp(NewShop(t, inClusterNamed("production-cluster")), inClusterNamed("staging-cluster"))
	m.names = []string{"production-cluster", "staging-cluster"}
	return m
}

func (m mixUp) orderSchema() (rows string) {
	for _, table := range []string{"rondo_consumer", "rondo_checkpoints", "rondo_workers", "rondo_inbox", "rondo_outbox", "orders", "rondo_skips"} {
		rows += table + ": " + m.SQL(`SELECT t::text FROM rondo_order.`+table+` t ORDER BY 1`) + "\n"
	}
	return rows
}

func (m mixUp) wantRefusal(said string) {
	m.Helper()
	Contains(m.T, said, "rondo deployment move")
	Contains(m.T, said, m.names...)
}

func (m mixUp) tryMigrate() {
	_, err := consumers.Migrate(m.Context(), m.Settings, io.Discard, m.Consumer("order"))
	m.wantRefusal(fmt.Sprint(err))
}

func (m mixUp) tryRecover() {
	err := consumers.Recover(m.Context(), m.Settings, io.Discard, m.Consumer("order"), true)
	m.wantRefusal(fmt.Sprint(err))
}

func (m mixUp) tryWorker() {
	w := m.Start("order")["order"]
	w.AwaitReadiness("rondo deployment move")
	m.wantRefusal(w.Get("/readyz"))
	response, answer := w.Request(http.MethodPost, "/v1/orders", Body(Purchase("by API", "rich")))
	Equal(m.T, "POST: "+answer, response.StatusCode, http.StatusServiceUnavailable)
	LetLoopsComeRound()
	w.Stop() // which sends all that it thinks it may
	m.wantRefusal(w.Logged())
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
				Equal(t, "the schema", m.orderSchema(), before)
				Equal(t, "records sent to staging", len(m.Read(events.OrderEvents)), 0)

				m.production.Start("order")["order"].AwaitReadiness("ok")
				awaitKeysOn(m.production, events.OrderEvents, 2)
			})
		}
	}
}
