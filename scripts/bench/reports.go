package main

import (
	"encoding/json"
	"log"
	"strings"
)

// monthsReports spreads the ledger over a month, as its orders were all placed within minutes, and times its books.
func (s *shop) monthsReports(record recorder) {
	db := s.db["payment"]
	must(db.Exec(s.ctx, `UPDATE rondo_payment.ledger
		SET at = timestamptz '2026-03-01 00:00Z' + interval '30 days' * id / (SELECT max(id) FROM rondo_payment.ledger)`))
	must(db.Exec(s.ctx, `VACUUM (FULL, ANALYZE) rondo_payment.ledger`))
	month := []string{"--month", "2026-03", "--time-zone", "Europe/London", "--json"}

	reported := 0
	for line := range strings.Lines(s.timeCommand(record, "report sales", month...)) {
		var day struct{ Orders int }
		if err := json.Unmarshal([]byte(line), &day); err != nil {
			log.Panic(err)
		}
		reported += day.Orders
	}
	if charged := s.count("payment", `rondo_payment.payments WHERE status = 'CAPTURED'`); reported != charged {
		log.Panicf("the report has %d orders, and %d were charged", reported, charged)
	}
	s.timeCommand(record, "report trial-balance", month...)
}
