package scenarios

import "testing"

func TestIncludedTaxIsBookedAndRefundedAndAddsNothing(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(3, "1000")
	contains(t, s.rondo("order place --id A --customer rich --currency GBP --line B-201=3@9.99 --line course=1@24.03 --no-stock course "+
		"--adjustment shipping=6.00 --included-tax 10.00 --wait"), "GBP 60.00", "CONFIRMED")
	s.want(`SELECT sku, available, sold FROM stock`, "B-201 0 3")
	contains(t, s.rondo("report sales --json"), `"goods":"45.00"`, `"tax":"10.00"`, `"shipping":"5.00"`, `"net":"60.00"`)

	s.rondo("order return A --ref one --line B-201=1 --restock --wait")
	s.want(richBalance, "94999")
	s.rondo("order return A --ref rest --line B-201=2 --line course=1 --restock --with-shipping --wait")
	s.want(richBalance, "100000")
	s.await(`SELECT sku, available, sold FROM stock`, "B-201 3 0")
	contains(t, s.rondo("report sales --json"), `"tax_refunded":"10.00"`, `"net":"0.00"`)

	contains(t, s.rondo("order place --id B --customer rich --currency GBP --line course=1@5 --no-stock course --wait"), "CONFIRMED")
	s.rondo("order return B --ref back --line course=1 --restock --wait")
	s.drain()
	s.wantNoLetters()
	s.rondo("reconcile --older-than 0s")
}
