package scenarios

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
)

func TestAdjustmentsCountOnceAndNeverGoBelowZero(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(10, "100")
	for _, c := range []struct{ command, less, tooMuch, left string }{
		{"stock adjust --sku B-201 --reason test --quantity ", "-3", "-8", "-1 available"},
		{"account adjust --customer rich --currency GBP --reason test --amount ", "-0.50", "-100", "GBP -0.50"},
	} {
		contains(t, s.rondo(c.command+c.less+" --ref a"), "Adjusted")
		contains(t, s.rondo(c.command+c.less+" --ref a"), "Nothing changed")
		contains(t, s.rondoFails(1, c.command+"1 --ref a"), "already used")
		contains(t, s.rondoFails(1, c.command+"10 --ref opening"), "already used")
		for range 2 {
			contains(t, s.rondoFails(1, c.command+c.tooMuch+" --ref b"), "refused", c.left)
		}
		s.rondoFails(2, c.command+"0 --ref c")
	}
	contains(t, s.rondoFails(1, "stock adjust --sku unknown --quantity -1 --ref a --reason test"), "refused")
	s.want(stockAndBalance, "7 0 9950")
	s.want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
	s.rondo("reconcile")
}

func TestCountCoversReservedUnits(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(10, "1000")
	s.rondo("pause payment")
	s.placeMany(1, 3, 9)
	s.await(stockLevel, "7 3 0")
	count := func(code int, units string, flag string) string {
		return strings.Join(strings.Fields(s.exit(code, "sku,quantity\nB-201,"+units, "stock", "import", "-", "--count", flag)), " ")
	}
	contains(t, count(0, "8", "--dry-run"), "B-201 8 7 3 -2", "for 1 of 1 SKU")
	s.drain("inventory")
	s.want(stockLevel, "7 3 0")
	count(0, "8", "--wait")
	s.want(stockLevel, "5 3 0")
	contains(t, count(1, "2", "--wait"), "fewer than are reserved", "B-201 was refused")
	s.rondo("resume payment")
	s.await(stockLevel, "5 0 3")
	contains(t, count(1, "8", "--wait"), "same figures was imported before", "--counted-at")
	s.exit(0, "sku,quantity\nB-201,8", "stock", "import", "-", "--wait") // the same rows as a delivery
	s.want(stockLevel, "13 0 3")
	s.rondo("reconcile")
}

func TestHistoriesSumToThePresentFigures(t *testing.T) {
	s := newShop(t, withFee)
	s.start()
	s.soldFive()
	s.rondo("order place --id B --customer poor --currency GBP --line B-201=2@10 --wait")
	s.rondo("order return A --ref RMA --line B-201=2 --restock --wait")
	s.rondo("stock adjust --sku B-201 --quantity -1 --ref x --reason =broken --by =ada")
	s.rondo("account adjust --customer rich --currency GBP --amount 2 --ref x --reason sorry --by bob")

	var sum, newest books.StockChange
	var causes []string
	for line := range strings.Lines(s.rondo("stock history B-201 --json")) {
		var c books.StockChange
		if check(t, json.Unmarshal([]byte(line), &c)); causes == nil {
			newest = c
		}
		causes, sum.Available, sum.Reserved, sum.Sold = append(causes, c.Cause), sum.Available+c.Available, sum.Reserved+c.Reserved, sum.Sold+c.Sold
	}
	equal(t, "causes", fmt.Sprint(causes), "[adjustment return released reserved sold reserved delivery]")
	s.want(stockLevel, fmt.Sprint(sum.Available, sum.Reserved, sum.Sold))
	equal(t, "available after the newest", newest.AvailableAfter, 6)
	contains(t, s.rondo("stock history B-201 --csv"), ",-1,0,0,0,6,'=ada: =broken")
	contains(t, s.rondo("account history rich --csv"), "adjustment,x,GBP,2.00,74.00,bob: sorry", "return,A,GBP,18.00,72.00,RMA", "captured,A,GBP,-46.00,54.00", "deposit,opening,GBP,100.00,100.00")
	s.want(`SELECT balance FROM accounts`, "7400")
}
