package saga

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
)

func TestAdjustmentsCountOnceAndNeverGoBelowZero(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(10, "100")
	for _, c := range []struct{ command, less, tooMuch, left string }{
		{"stock adjust --sku B-201 --reason test --quantity ", "-3", "-8", "-1 available"},
		{"account adjust --customer rich --currency GBP --reason test --amount ", "-0.50", "-100", "GBP -0.50"},
	} {
		Contains(t, s.Rondo(c.command+c.less+" --ref a"), "Adjusted")
		Contains(t, s.Rondo(c.command+c.less+" --ref a"), "Nothing changed")
		Contains(t, s.RondoFails(1, c.command+"1 --ref a"), "already used")
		Contains(t, s.RondoFails(1, c.command+"10 --ref opening"), "already used")
		for range 2 {
			Contains(t, s.RondoFails(1, c.command+c.tooMuch+" --ref b"), "refused", c.left)
		}
		s.RondoFails(2, c.command+"0 --ref c")
	}
	Contains(t, s.RondoFails(1, "stock adjust --sku unknown --quantity -1 --ref a --reason test"), "refused")
	s.Want(stockAndBalance, "7 0 9950")
	s.Want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
	s.Rondo("reconcile")
}

func TestCountCoversReservedUnits(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(10, "1000")
	s.Rondo("pause payment")
	s.PlaceMany(1, 3, 9)
	s.Await(StockLevel, "7 3 0")
	count := func(code int, units string, flag string) string {
		return strings.Join(strings.Fields(s.Exit(code, "sku,quantity\nB-201,"+units, "stock", "import", "-", "--count", flag)), " ")
	}
	Contains(t, count(0, "8", "--dry-run"), "B-201 8 7 3 -2", "for 1 of 1 SKU")
	s.Drain("inventory")
	s.Want(StockLevel, "7 3 0")
	count(0, "8", "--wait")
	s.Want(StockLevel, "5 3 0")
	Contains(t, count(1, "2", "--wait"), "fewer than are reserved", "B-201 was refused")
	s.Rondo("resume payment")
	s.Await(StockLevel, "5 0 3")
	Contains(t, count(1, "8", "--wait"), "same figures was imported before", "--counted-at")
	s.Exit(0, "sku,quantity\nB-201,8", "stock", "import", "-", "--wait") // the same rows as a delivery
	s.Want(StockLevel, "13 0 3")
	s.Rondo("reconcile")
}

func TestHistoriesSumToThePresentFigures(t *testing.T) {
	s := NewShop(t, WithFee)
	s.Start()
	s.SoldFive()
	s.Rondo("order place --id B --customer poor --currency GBP --line B-201=2@10 --wait")
	s.Rondo("order return A --ref RMA --line B-201=2 --restock --wait")
	s.Rondo("stock adjust --sku B-201 --quantity -1 --ref x --reason =broken --by =ada")
	s.Rondo("account adjust --customer rich --currency GBP --amount 2 --ref x --reason sorry --by bob")

	var sum, newest books.StockChange
	var causes []string
	for line := range strings.Lines(s.Rondo("stock history B-201 --json")) {
		var c books.StockChange
		if Check(t, json.Unmarshal([]byte(line), &c)); causes == nil {
			newest = c
		}
		causes, sum.Available, sum.Reserved, sum.Sold = append(causes, c.Cause), sum.Available+c.Available, sum.Reserved+c.Reserved, sum.Sold+c.Sold
	}
	Equal(t, "causes", fmt.Sprint(causes), "[adjustment return released reserved sold reserved delivery]")
	s.Want(StockLevel, fmt.Sprint(sum.Available, sum.Reserved, sum.Sold))
	Equal(t, "available after the newest", newest.AvailableAfter, 6)
	Contains(t, s.Rondo("stock history B-201 --csv"), ",-1,0,0,0,6,'=ada: =broken")
	Contains(t, s.Rondo("account history rich --csv"), "adjustment,x,GBP,2.00,74.00,bob: sorry", "return,A,GBP,18.00,72.00,RMA", "captured,A,GBP,-46.00,54.00", "deposit,opening,GBP,100.00,100.00")
	s.Want(`SELECT balance FROM accounts`, "7400")
}
