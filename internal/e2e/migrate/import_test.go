//go:build release

package migrate

import (
	"slices"
	"strings"
	"syscall"

	"github.com/google/go-cmp/cmp"
)

// importedFile is imported by the command that names it.
type importedFile struct{ command, content string }

// Release 1 ignored the locations in these, and took the rate for money.
var onlyForRelease1 = []importedFile{
	{"stock import", "sku,quantity,location\nrug,5,A-12\nrug,5,B-3\n"},
	{"order import", "order_id,customer_id,sku,quantity,unit_price,currency,locations\nS-1,rich,mug,1,2.55,GBP,york\n"},
	{"order import", "order_id,customer_id,sku,quantity,unit_price,currency,discount\nR-1,rich,mug,1,2.55,GBP,0.15\n"},
}

var importedFiles = []importedFile{
	{"stock import", "sku,quantity\nmug,100\nlamp,50\nmug,20\n"},
	{"stock import", `{"sku": "WS ", "quantity": 3}`},
	{"stock import --count", "sku,quantity\nlamp,40\n"},
	{"account import", "customer_id,amount,currency\nrich,1000.50,GBP\nrich,9000,JPY\n"},
	{"order import", `order_id,customer_id,sku,quantity,unit_price,currency,line_discount,line_tax,line_shipping
L-1,rich,mug,3,2.55,GBP,1.00,1.33,0.50
L-1,rich,lamp,1,20.00,GBP,,4.00,2.00
L-2,rich,mug,1,2.55,GBP,0.55,,
L-2,rich,mug,2,2.00,GBP,1.00,,
L-3,poor,lamp,1,20.00,GBP,5.00,3.00,
L-4,rich,lamp,1,3000,JPY,100,290,
`},
	{"order import", `order_id,customer_id,sku,quantity,unit_price,currency,shipping,tax,discount,metadata.channel
W-1,rich,mug,6,2.55,GBP,4.00,3.06,5.00,web
W-1,rich,lamp,1,20.00,GBP,4.00,3.06,5.00,web
W-2,rich,kettle,1,30.00,GBP,4.00,,,
W-3,rich,mug,1,2.55,GBP,,,,shop
`},
	{"order import", `{"order_id": "J-1", "customer_id": "rich", "currency": "GBP", ` +
		`"lines": [{"sku": "mug", "quantity": 2, "unit_price": "2.55"}], ` +
		`"adjustments": [{"kind": "discount", "amount": "-1"}], "metadata": {"gift": true}}`},
}

// importAgain has today's rondo import the files that a release imported.
func importAgain(s *shop, released string, first bool) {
	files, orders := importedFiles, "8 6"
	if first {
		files, orders = slices.Concat(files, onlyForRelease1), "10 8"
	}
	var commands []string
	for _, file := range files {
		commands = append(commands, file.command+" --wait "+s.file(file.content))
	}
	then, now := s.version(released), s.version(today())
	then.rondo("migrate")
	workers := then.startAll()
	then.importFiles(commands)
	s.want(`SELECT count(*), count(*) FILTER (WHERE status = 'CONFIRMED') FROM rondo_order.orders`, orders)
	before := s.books()
	for _, w := range workers {
		w.End(syscall.SIGTERM)
	}

	now.rondo("migrate")
	now.startAll()
	unchanged := func(when string) {
		now.importFiles(commands)
		s.want(`SELECT (SELECT count(*) FROM rondo_order.rondo_dead_letters) + (SELECT count(*) FROM rondo_inventory.rondo_dead_letters)
			+ (SELECT count(*) FROM rondo_payment.rondo_dead_letters)`, "0")
		if diff := cmp.Diff(before, s.books()); diff != "" {
			s.Errorf("importing %s changed the books (-before +after):\n%s", when, diff)
		}
	}
	unchanged("again")
	// Once the inboxes are pruned, only the content tells an order from a conflicting one.
	s.sql(`TRUNCATE rondo_order.rondo_inbox, rondo_inventory.rondo_inbox, rondo_payment.rondo_inbox`)
	unchanged("after the inboxes were pruned")
	now.rondo("reconcile")
	now.rondo("status")
}

func (v version) importFiles(commands []string) {
	v.Helper()
	for _, command := range commands {
		v.rondo(command)
	}
	v.drain()
}

// books returns the released columns of all that an import can change.
func (s *shop) books() []string {
	var rows []string
	for _, query := range []string{
		`SELECT order_id, status, reason, total, digest, content FROM rondo_order.orders`,
		`SELECT order_id, count(*) FROM rondo_order.history GROUP BY 1`,
		`SELECT sku, available, reserved, sold, removed FROM rondo_inventory.stock`,
		`SELECT reference, sku, change FROM rondo_inventory.stock_movements`,
		`SELECT currency, balance FROM rondo_payment.accounts`,
		`SELECT id, reference, amount FROM rondo_payment.ledger`,
	} {
		rows = append(rows, strings.Split(s.sql(query+` ORDER BY 1, 2`), ", ")...)
	}
	return append(rows, s.notices()...)
}
