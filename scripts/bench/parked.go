package main

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// parkedKey compares two ways for one customer's deposits to be applied: as they come, and after waiting behind
// the first of them, which failed. The second is timed from when the cause of the failure is gone.
func (l *lab) parkedKey(record recorder) {
	count := l.scaled(10_000)
	// The first deposit is tried often, so that its backoff is not on the clock, and never becomes a dead letter.
	s := l.open(setup{version: today, env: []string{
		"RONDO_RETRY_BACKOFF=20ms", "RONDO_RETRY_MAX_BACKOFF=20ms", "RONDO_RETRY_ATTEMPTS=1000000",
	}})
	defer s.close()

	records := deposits("normal", count)
	start := time.Now()
	s.write(records)
	normal := s.lastDeposit("normal", count).Sub(start)

	must(s.db["payment"].Exec(s.ctx, `
		CREATE TABLE public.outage AS SELECT;
		CREATE FUNCTION public.fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF EXISTS (SELECT FROM public.outage) THEN RAISE 'the first deposit fails'; END IF;
			RETURN NEW;
		END $$;
		CREATE TRIGGER fail BEFORE INSERT ON rondo_payment.account_movements
			FOR EACH ROW WHEN (NEW.reference = 'deposit-0') EXECUTE FUNCTION public.fail()`))
	s.write(deposits("parked", count))
	s.await("the deposits to be parked", func() bool { return s.count("payment", `rondo_payment.rondo_parked`) == count })
	start = time.Now()
	must(s.db["payment"].Exec(s.ctx, `DELETE FROM public.outage`))
	drained := s.lastDeposit("parked", count).Sub(start)

	record("without a failure", "messages/s", perSecond(count, normal))
	record("behind a parked key", "messages/s", perSecond(count, drained))
	record("parked / normal (target: 0.2 or more)", "ratio", normal.Seconds()/drained.Seconds())
}

// deposits pay in a penny each.
func deposits(customer events.CustomerID, count int) (records []events.Record) {
	for i := range count {
		reference := events.Reference(fmt.Sprint("deposit-", i))
		funds := events.Funds{Reference: reference, CustomerID: customer, Currency: "GBP", Amount: "0.01"}
		records = append(records, asRecord(events.Deposit{Funds: funds}))
	}
	return records
}

// lastDeposit waits for all of a customer's deposits, checks the books, and returns when the last committed.
func (s *shop) lastDeposit(customer string, count int) time.Time {
	ofCustomer := ` WHERE customer_id = '` + customer + `'`
	balance := func() int {
		return int(s.number("payment", `SELECT coalesce(sum(balance), 0) FROM rondo_payment.accounts`+ofCustomer))
	}
	s.await("the deposits", func() bool {
		return balance() >= count || s.count("payment", `rondo_payment.rondo_dead_letters`) > 0
	})
	times := workload.CommitTimes(s.ctx, s.db["payment"], "reference", `rondo_payment.account_movements`+ofCustomer)
	if len(times) != count || balance() != count {
		log.Panicf("the books are wrong: %d deposits sent, %d made, %d pence paid in", count, len(times), balance())
	}
	return slices.MaxFunc(slices.Collect(maps.Values(times)), time.Time.Compare)
}
