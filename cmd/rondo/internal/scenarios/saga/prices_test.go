package saga

import (
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

func TestIncludedTaxIsBookedAndRefundedAndAddsNothing(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(3, "1000")
	Contains(t, s.Rondo("order place --id A --customer rich --currency GBP --line B-201=3@9.99 --line course=1@24.03 --no-stock course "+
		"--adjustment shipping=6.00 --included-tax 10.00 --wait"), "GBP 60.00", "CONFIRMED")
	s.Want(`SELECT sku, available, sold FROM stock`, "B-201 0 3")
	Contains(t, s.Rondo("report sales --json"), `"goods":"45.00"`, `"tax":"10.00"`, `"shipping":"5.00"`, `"net":"60.00"`)

	s.Rondo("order return A --ref one --line B-201=1 --restock --wait")
	s.Want(richBalance, "94999")
	s.Rondo("order return A --ref rest --line B-201=2 --line course=1 --restock --with-shipping --wait")
	s.Want(richBalance, "100000")
	s.Await(`SELECT sku, available, sold FROM stock`, "B-201 3 0")
	Contains(t, s.Rondo("report sales --json"), `"tax_refunded":"10.00"`, `"net":"0.00"`)

	Contains(t, s.Rondo("order place --id B --customer rich --currency GBP --line course=1@5 --no-stock course --wait"), "CONFIRMED")
	s.Rondo("order return B --ref back --line course=1 --restock --wait")
	s.Drain()
	wantNoLetters(s)
	s.Rondo("reconcile --older-than 0s")
}
