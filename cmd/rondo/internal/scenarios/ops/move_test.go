package ops

import (
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kfake"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// afterOneSale leaves order A confirmed, and the workers stopped for long enough to count as gone.
func afterOneSale(s *Shop) {
	workers := s.Start()
	s.Supply(10, "1000")
	s.Send(Place("A", "rich"))
	s.Await(StockLevel, "9 0 1")
	s.Drain()
	for name, w := range workers {
		w.Stop()
		s.SQL(`UPDATE rondo_` + name + `.rondo_workers SET seen_at = seen_at - interval '1 minute'`)
	}
}

// wantToolsToRefuse tries each tool that puts a schema and the brokers together.
func wantToolsToRefuse(s *Shop, naming ...string) {
	s.Helper()
	for _, line := range []string{
		"status",
		"offsets show",
		"offsets reset --consumer order --to-earliest --execute",
		"replay --consumer payment --from-beginning",
		"order place --id B --customer rich --currency GBP --line B-201=1@80",
		"order cancel B --early",
		"order return A --ref R --amount 1",
		"stock adjust --sku B-201 --quantity 1 --ref found --reason found",
	} {
		Contains(s.T, s.RondoFails(1, line), naming...)
	}
	Contains(s.T, s.Exit(1, "customer_id,amount,currency\nada,10,GBP\n", "account", "import", "-"), naming...)
	status := s.RondoFails(1, "status --json")
	Contains(s.T, status, `"kind":"other_deployment"`, `"lag":null`)
	Equal(s.T, "status shows a lag of 0", strings.Contains(status, `"lag":0`), false)
}

const deploymentNames = `SELECT deployment FROM rondo_payment.rondo_consumer`

func TestShopMovesToANewClusterOnlyOnPurpose(t *testing.T) {
	s := NewShop(t)
	afterOneSale(s)
	oldCluster, name := s.SQL(`SELECT cluster FROM rondo_order.rondo_consumer`), s.SQL(deploymentNames)
	lingering := s.RunWorker(Tally(nil))
	s.Await(`SELECT count(*) FROM rondo_tally.rondo_workers`, "1")
	oldBrokers := strings.Join(s.Settings.Brokers, ",")
	newCluster := kfake.MustCluster(kfake.ClusterID("the-new-one"))
	t.Cleanup(newCluster.Close)
	s.Settings.Brokers = newCluster.ListenAddrs()
	wantToolsToRefuse(s, oldCluster, "the-new-one", "rondo deployment move")

	Contains(t, s.Rondo("deployment move"), oldCluster, "the-new-one", "a worker is alive", "cannot see what it leaves", "nothing was changed")
	Contains(t, s.RondoFails(1, "deployment move --execute"), "tally: a worker is alive")
	s.Want(`SELECT cluster FROM rondo_order.rondo_consumer`, oldCluster)

	lingering.Stop()
	s.SQL(`UPDATE rondo_tally.rondo_workers SET seen_at = seen_at - interval '1 minute'`)
	Contains(t, s.RondoFails(1, "deployment move --execute"), "--from-brokers")
	s.Want(`SELECT cluster FROM rondo_order.rondo_consumer`, oldCluster)
	Contains(t, s.Rondo("deployment move --execute --from-brokers "+oldBrokers), "Moved order", "Moved tally")
	Contains(t, s.Rondo("deployment move --execute"), "already there")
	s.Rondo("migrate")
	s.Start()
	s.Send(Place("A", "rich")) // as a mirror of the old topics would bring it
	Contains(t, s.Rondo("order place --id B --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED")
	s.Want(`SELECT sold, balance FROM stock, accounts`, "2 84000")
	s.Want(deploymentNames, name)
	s.Rondo("reconcile")
}

func TestMoveToANewPrefixLeavesNothingUnreadUnasked(t *testing.T) {
	s := NewShop(t)
	afterOneSale(s)
	s.Send(Place("B", "rich"))
	s.Settings.TopicPrefix += "x"
	Contains(t, s.Rondo("deployment move"), "leaves 1 record unread")
	Contains(t, s.RondoFails(1, "deployment move --execute"), "order: 1 record would stay unread", "--leave-unread")
	Contains(t, s.Rondo("deployment move --execute --leave-unread"), "Moved order")
}

func TestCopyForStagingKeepsOutOfTheOriginalsTopics(t *testing.T) {
	s := NewShop(t)
	afterOneSale(s)
	staging := *s
	database := "copy_" + s.Settings.TopicPrefix
	server := Must(pgx.Connect(t.Context(), ServerURL))
	defer server.Close(t.Context())
	Must(server.Exec(t.Context(), `CREATE DATABASE `+database+` TEMPLATE `+strings.TrimPrefix(Must(url.Parse(s.URL)).Path, "/")))
	staging.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Path = database })
	staging.Settings.URL = staging.URL
	Contains(t, staging.RondoFails(1, "deployment move --copy --execute"), "a copy needs a prefix or a cluster of its own")

	staging.Settings.TopicPrefix = "staging-" + s.Settings.TopicPrefix
	wantToolsToRefuse(&staging, `"`+s.Settings.TopicPrefix+`"`, `"`+staging.Settings.TopicPrefix+`"`)
	staging.Rondo("deployment move --copy --execute")
	Equal(t, "the copy has the original's name", staging.SQL(deploymentNames) == s.SQL(deploymentNames), false)
	staging.Rondo("migrate")
	staging.Start()
	Contains(t, staging.Rondo("order place --id B --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED")

	Equal(t, "orders on the original's topic", len(s.Read(events.OrderCommands)), 1)
	s.Want(StockLevel, "9 0 1")
	s.Rondo("status")
}
