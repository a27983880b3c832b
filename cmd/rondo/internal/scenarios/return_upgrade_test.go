package scenarios

import "testing"

func TestReturnWithTaxWaitsUntilReleasedPaymentWorkersAreShutOut(t *testing.T) {
	s := newShop(t)
	s.start()
	s.soldWithTax()
	const oldCopies = `SELECT old_copies FROM rondo_payment.consumer`
	s.sql(`UPDATE rondo_payment.consumer SET old_copies = 'possible'`)
	back := giveBack("A", "by Kafka", 1)
	back.WithTax = true
	s.send(back)
	s.await(`SELECT last_error LIKE '%rondo upgrade finish%' FROM rondo_payment.dead_letters`, "t")
	s.want(`SELECT returns IS NULL FROM payments`, "t")
	s.want(oldCopies, "possible")

	// A schema that a later version made needs no one's word.
	s.sql(`UPDATE rondo_payment.consumer SET old_copies = 'unlikely'`)
	s.rondo("dlq redrive --all --execute")
	s.await(`SELECT returns->'by Kafka'->>'tax' FROM payments`, "900")
	s.want(oldCopies, "stopped")
}
