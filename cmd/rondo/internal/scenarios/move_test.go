package scenarios

import (
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// afterOneSale leaves order A confirmed, and the workers stopped for long enough to count as gone.
func (s *shop) afterOneSale() {
	workers := s.start()
	s.supply(10, "1000")
	s.send(place("A", "rich"))
	s.await(stockLevel, "9 0 1")
	s.drain()
	for name, w := range workers {
		w.stop()
		s.sql(`UPDATE rondo_` + name + `.rondo_workers SET seen_at = seen_at - interval '1 minute'`)
	}
}

// wantToolsToRefuse tries each tool that puts a schema and the brokers together.
func (s *shop) wantToolsToRefuse(naming ...string) {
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
		contains(s.T, s.rondoFails(1, line), naming...)
	}
	contains(s.T, s.exit(1, "customer_id,amount,currency\nada,10,GBP\n", "account", "import", "-"), naming...)
	status := s.rondoFails(1, "status --json")
	contains(s.T, status, `"kind":"other_deployment"`, `"lag":null`)
	equal(s.T, "status shows a lag of 0", strings.Contains(status, `"lag":0`), false)
}

const deploymentNames = `SELECT deployment FROM rondo_payment.rondo_consumer`

func TestShopMovesToANewClusterOnlyOnPurpose(t *testing.T) {
	s := newShop(t)
	s.afterOneSale()
	oldCluster, name := s.sql(`SELECT cluster FROM rondo_order.rondo_consumer`), s.sql(deploymentNames)
	lingering := s.run(tally(nil))
	s.await(`SELECT count(*) FROM rondo_tally.rondo_workers`, "1")
	oldBrokers := strings.Join(s.settings.Brokers, ",")
	newCluster := kfake.MustCluster(kfake.ClusterID("the-new-one"))
	t.Cleanup(newCluster.Close)
	s.settings.Brokers = newCluster.ListenAddrs()
	s.wantToolsToRefuse(oldCluster, "the-new-one", "rondo deployment move")

	contains(t, s.rondo("deployment move"), oldCluster, "the-new-one", "a worker is alive", "cannot see what it leaves", "nothing was changed")
	contains(t, s.rondoFails(1, "deployment move --execute"), "tally: a worker is alive")
	s.want(`SELECT cluster FROM rondo_order.rondo_consumer`, oldCluster)

	lingering.stop()
	s.sql(`UPDATE rondo_tally.rondo_workers SET seen_at = seen_at - interval '1 minute'`)
	contains(t, s.rondoFails(1, "deployment move --execute"), "--from-brokers")
	s.want(`SELECT cluster FROM rondo_order.rondo_consumer`, oldCluster)
	contains(t, s.rondo("deployment move --execute --from-brokers "+oldBrokers), "Moved order", "Moved tally")
	contains(t, s.rondo("deployment move --execute"), "already there")
	s.rondo("migrate")
	s.start()
	s.send(place("A", "rich")) // as a mirror of the old topics would bring it
	contains(t, s.rondo("order place --id B --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED")
	s.want(`SELECT sold, balance FROM stock, accounts`, "2 84000")
	s.want(deploymentNames, name)
	s.rondo("reconcile")
}

func TestMoveToANewPrefixLeavesNothingUnreadUnasked(t *testing.T) {
	s := newShop(t)
	s.afterOneSale()
	s.send(place("B", "rich"))
	s.settings.TopicPrefix += "x"
	contains(t, s.rondo("deployment move"), "leaves 1 record unread")
	contains(t, s.rondoFails(1, "deployment move --execute"), "order: 1 record would stay unread", "--leave-unread")
	contains(t, s.rondo("deployment move --execute --leave-unread"), "Moved order")
}

func TestCopyForStagingKeepsOutOfTheOriginalsTopics(t *testing.T) {
	s := newShop(t)
	s.afterOneSale()
	staging := *s
	database := "copy_" + s.settings.TopicPrefix
	server := must(pgx.Connect(t.Context(), serverURL))
	defer server.Close(t.Context())
	must(server.Exec(t.Context(), `CREATE DATABASE `+database+` TEMPLATE `+strings.TrimPrefix(must(url.Parse(s.url)).Path, "/")))
	staging.url = testkit.Rewrite(s.url, func(u *url.URL) { u.Path = database })
	staging.settings.URL = staging.url
	contains(t, staging.rondoFails(1, "deployment move --copy --execute"), "a copy needs a prefix or a cluster of its own")

	staging.settings.TopicPrefix = "staging-" + s.settings.TopicPrefix
	staging.wantToolsToRefuse(`"`+s.settings.TopicPrefix+`"`, `"`+staging.settings.TopicPrefix+`"`)
	staging.rondo("deployment move --copy --execute")
	equal(t, "the copy has the original's name", staging.sql(deploymentNames) == s.sql(deploymentNames), false)
	staging.rondo("migrate")
	staging.start()
	contains(t, staging.rondo("order place --id B --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED")

	equal(t, "orders on the original's topic", len(s.read(events.OrderCommands)), 1)
	s.want(stockLevel, "9 0 1")
	s.rondo("status")
}
