package ops

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

func TestVATAndDeliveryAreTaxAndShippingInTheBooksAndInAReturn(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(5, "1000")
	const order = "order place --id A --customer rich --currency GBP --line B-201=1@100 --wait "
	Contains(t, s.RondoFails(2, order+"--adjustment discount=20"), "would raise the total")
	s.Rondo(order + "--adjustment VAT=20 --adjustment delivery=5")
	Contains(t, s.Rondo("report sales --json"), `"tax":"20.00"`, `"shipping":"5.00"`)
	Contains(t, s.Rondo("order return A --ref 1 --line B-201=1 --with-tax --with-shipping --wait"), "for GBP 125.00")
}

func TestAmountForAnUntaxedLineHoldsNoTax(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(5, "1000")
	s.Exit(0, "sku,quantity\nbook,5\n", "stock", "import", "-", "--wait")
	s.Exit(0, `{"order_id": "A", "customer_id": "rich", "currency": "GBP", "adjustments": [{"kind": "tax", "amount": "4"}], "lines": [
		{"sku": "book", "quantity": 1, "unit_price": "10", "tax_share": "0"},
		{"sku": "B-201", "quantity": 1, "unit_price": "20", "tax_share": "4"}]}`, "order", "place", "-", "--wait")
	Contains(t, s.Rondo("order return A --ref 1 --line book=1 --amount 5.00 --with-tax --wait"), "for GBP 5.00.")
	Contains(t, s.Rondo("order return A --ref 2 --line B-201=1 --amount 12.00 --with-tax --wait"), "for GBP 12.00, with GBP 2.00 of tax.")
}

func TestCorrectedDepositFileCreditsNoRowTwice(t *testing.T) {
	s := NewShop(t)
	s.Start("payment")
	const header = "customer_id,amount,currency\n"
	s.Exit(0, header+"ada,10,GBP\nbob,20,GBP\ncy,30,GBP\n", "account", "import", "-", "--wait")
	const corrected = header + "ada,10,GBP\nbob,25,GBP\ncy,30,GBP\ndi,40,GBP\n"
	ref := Found(s.Exit(1, corrected, "account", "import", "-", "--wait"), `would count twice.*add --ref (\S+)`)[0]
	Contains(t, s.Exit(0, corrected, "account", "import", "-", "--wait", "--skip-invalid", "--ref", ref), "bob", "another figure")
	s.Want(`SELECT balance FROM accounts ORDER BY customer_id`, "1000, 2000, 3000, 4000")
}

func TestCountIsOfTheShelfWhenItWasTaken(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(10, "1000")
	counted := func(at time.Time) string {
		path := filepath.Join(t.TempDir(), "count.csv")
		Check(t, os.WriteFile(path, []byte("sku,quantity\nB-201,9\n"), 0o600))
		Check(t, os.Chtimes(path, at, at)) // the file system's own clock is coarse
		return "stock import --count --wait " + path
	}
	older := counted(time.Now().Add(-time.Hour))
	first := counted(time.Now())
	s.Rondo("order place --id A --customer rich --currency GBP --line B-201=3@10 --wait")
	Contains(t, s.Rondo(first), "-1")
	s.Want(StockLevel, "6 0 3")
	Contains(t, s.Rondo(first), "Already imported", "--counted-at")
	Contains(t, s.RondoFails(1, older), "counted again")
	s.Want(StockLevel, "6 0 3")

	s.Rondo(counted(time.Now())) // a later one with the same figure
	s.Want(StockLevel, "9 0 3")
	s.Rondo("reconcile")
}
