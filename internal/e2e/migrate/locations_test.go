package migrate

import (
	"testing"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/internal/testkit"
)

func TestFirstReleasesStockIsAtTheDefaultLocation(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.restore(must(testkit.Releases())[0])
	const counters = `SELECT string_agg(concat_ws(' ', sku, available, reserved, sold, removed), ', ' ORDER BY sku) FROM rondo_inventory.`
	stored := s.sql(counters + `stock`)
	v := s.version(today())
	v.rondo("migrate")
	s.await(counters+`located_stock WHERE location = 'default'`, stored)
	v.start("inventory")
	v.rondo("location add leeds")
	v.rondo("stock transfer --sku mug --quantity 100 --from default --to leeds --ref van")
	s.await(counters+`located_stock WHERE location = 'leeds'`, "mug 100 0 0 0")
	s.await(`SET search_path = rondo_inventory; SELECT count(*) FROM (`+inventory.Query("audit_stock")+`) AS a`, "0")
}
