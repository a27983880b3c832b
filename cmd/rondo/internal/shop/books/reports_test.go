package books

import (
	"fmt"
	"testing"
)

func TestEachCurrencyOfATrialBalanceMustSumToZero(t *testing.T) {
	for name, c := range map[string]struct {
		accounts map[accountKey]turnover
		want     string
	}{
		"balanced": {
			map[accountKey]turnover{{"GBP", "CUSTOMER"}: {100, 250, 0}, {"GBP", "SALES"}: {-100, 0, 250}, {"GBP", "TAX"}: {}},
			"[{GBP CUSTOMER 1.00 2.50 0.00 3.50} {GBP SALES -1.00 0.00 2.50 -3.50}] <nil>",
		},
		"only across currencies": {
			map[accountKey]turnover{{"JPY", "SALES"}: {credit: 5}, {"GBP", "CUSTOMER"}: {debit: 5}},
			"[{GBP CUSTOMER 0.00 0.05 0.00 0.05} {JPY SALES 0 0 5 -5}] the books do not balance: debits less credits are GBP 0.05. Run `rondo reconcile`",
		},
		"only at the close": {
			map[accountKey]turnover{{"GBP", "SALES"}: {opening: 5, credit: 5}},
			"[{GBP SALES 0.05 0.00 0.05 0.00}] the books do not balance: debits less credits are GBP 0.05. Run `rondo reconcile`",
		},
	} {
		rows, err := trialBalance(c.accounts)
		if got := fmt.Sprintf("%v %v", rows, err); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}
