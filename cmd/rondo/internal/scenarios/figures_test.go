package scenarios

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestVATAndDeliveryAreTaxAndShippingInTheBooksAndInAReturn(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(5, "1000")
	const order = "order place --id A --customer rich --currency GBP --line B-201=1@100 --wait "
	contains(t, s.rondoFails(2, order+"--adjustment discount=20"), "would raise the total")
	s.rondo(order + "--adjustment VAT=20 --adjustment delivery=5")
	contains(t, s.rondo("report sales --json"), `"tax":"20.00"`, `"shipping":"5.00"`)
	contains(t, s.rondo("order return A --ref 1 --line B-201=1 --with-tax --with-shipping --wait"), "for GBP 125.00")
}

func TestAmountForAnUntaxedLineHoldsNoTax(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(5, "1000")
	s.exit(0, "sku,quantity\nbook,5\n", "stock", "import", "-", "--wait")
	s.exit(0, `{"order_id": "A", "customer_id": "rich", "currency": "GBP", "adjustments": [{"kind": "tax", "amount": "4"}], "lines": [
		{"sku": "book", "quantity": 1, "unit_price": "10", "tax_share": "0"},
		{"sku": "B-201", "quantity": 1, "unit_price": "20", "tax_share": "4"}]}`, "order", "place", "-", "--wait")
	contains(t, s.rondo("order return A --ref 1 --line book=1 --amount 5.00 --with-tax --wait"), "for GBP 5.00.")
	contains(t, s.rondo("order return A --ref 2 --line B-201=1 --amount 12.00 --with-tax --wait"), "for GBP 12.00, with GBP 2.00 of tax.")
}

func TestCorrectedDepositFileCreditsNoRowTwice(t *testing.T) {
	s := newShop(t)
	s.start("payment")
	const header = "customer_id,amount,currency\n"
	s.exit(0, header+"ada,10,GBP\nbob,20,GBP\ncy,30,GBP\n", "account", "import", "-", "--wait")
	const corrected = header + "ada,10,GBP\nbob,25,GBP\ncy,30,GBP\ndi,40,GBP\n"
	ref := found(s.exit(1, corrected, "account", "import", "-", "--wait"), `would count twice.*add --ref (\S+)`)[0]
	contains(t, s.exit(0, corrected, "account", "import", "-", "--wait", "--skip-invalid", "--ref", ref), "bob", "another figure")
	s.want(`SELECT balance FROM accounts ORDER BY customer_id`, "1000, 2000, 3000, 4000")
}

func TestCountIsOfTheShelfWhenItWasTaken(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(10, "1000")
	counted := func(at time.Time) string {
		path := filepath.Join(t.TempDir(), "count.csv")
		check(t, os.WriteFile(path, []byte("sku,quantity\nB-201,9\n"), 0o600))
		check(t, os.Chtimes(path, at, at)) // the file system's own clock is coarse
		return "stock import --count --wait " + path
	}
	older := counted(time.Now().Add(-time.Hour))
	first := counted(time.Now())
	s.rondo("order place --id A --customer rich --currency GBP --line B-201=3@10 --wait")
	contains(t, s.rondo(first), "-1")
	s.want(stockLevel, "6 0 3")
	contains(t, s.rondo(first), "Already imported", "--counted-at")
	contains(t, s.rondoFails(1, older), "counted again")
	s.want(stockLevel, "6 0 3")

	s.rondo(counted(time.Now())) // a later one with the same figure
	s.want(stockLevel, "9 0 3")
	s.rondo("reconcile")
}
