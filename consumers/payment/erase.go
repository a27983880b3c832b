package payment

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// queuePaymentErasures includes the tombstones, which have no customer but may have a person's note.
func queuePaymentErasures(ctx context.Context, tx pgx.Tx, writes *pgx.Batch, e events.Erasure) error {
	var order events.OrderID
	var resolution, returns []byte
	rows, _ := tx.Query(ctx, `SELECT order_id, resolution, returns FROM payments
		WHERE order_id = ANY($1) AND customer_id IN ('', $2, $3)`, e.Orders, e.CustomerID, e.Pseudonym)
	_, err := pgx.ForEachRow(rows, []any{&order, &resolution, &returns}, func() error {
		writes.Queue(`UPDATE payments SET resolution = $2, returns = $3,
				customer_id = CASE WHEN customer_id = '' THEN '' ELSE $4 END,
				card = CASE WHEN card->>'reference' IS NOT NULL THEN $6::json WHEN card IS NOT NULL THEN $5::json END
			WHERE order_id = $1`,
			order, []byte(e.Scrub(resolution)), []byte(e.Scrub(returns)), e.Pseudonym,
			events.Card{PaymentIntent: events.ErasedIntent}, events.Card{Reference: events.ErasedText})
		return nil
	})
	return err
}

// erase moves some payments and movements to a customer's pseudonym, with their entries and what those add up to.
// It moves nothing else: after a restore, it can be read again when the id has a new account.
func erase(ctx context.Context, tx *consumers.Tx, _ *events.Message, e events.Erasure) error {
	args := pgx.NamedArgs{
		"id": e.CustomerID, "pseudonym": e.Pseudonym, "orders": e.Orders, "references": e.References, "erased": events.ErasedText,
	}
	var writes pgx.Batch
	if err := queuePaymentErasures(ctx, tx, &writes, e); err != nil {
		return fmt.Errorf("read the payments to erase: %w", err)
	}
	writes.Queue(`UPDATE card_cases SET resolution = jsonb_set(resolution::jsonb, '{note}', to_jsonb(@erased::text))::json
		WHERE order_id = ANY(@orders) AND resolution IS NOT NULL`, args)
	writes.Queue(`SET LOCAL enable_seqscan = on`) // an index of all a customer's entries would slow every sale
	writes.Queue(`SELECT FROM accounts WHERE customer_id IN (@id, @pseudonym) ORDER BY customer_id, currency FOR UPDATE`, args)
	writes.Queue(`
		WITH movements AS (
			UPDATE account_movements SET customer_id = @pseudonym, reason = CASE WHEN reason = '' THEN '' ELSE @erased END
			WHERE customer_id = @id AND reference = ANY(@references) RETURNING currency, kind
		), entries AS (
			UPDATE ledger SET customer_id = @pseudonym
			WHERE customer_id = @id
				AND reference = ANY(CASE WHEN kind IN ('DEPOSIT', 'ADJUSTMENT') THEN @references::text[] ELSE @orders::text[] END)
			RETURNING currency, account, amount
		), moved AS (
			SELECT currency, sum(amount)::bigint AS amount FROM (
				SELECT currency, amount FROM entries WHERE account = 'CUSTOMER'
				UNION ALL SELECT currency, 0 FROM movements WHERE kind = 'DEPOSIT' -- one of nothing opened an account too
			) AS parts GROUP BY currency
		), taken AS (
			UPDATE accounts a SET balance = balance - amount, owing = balance < amount
			FROM moved WHERE customer_id = @id AND a.currency = moved.currency
		)
		INSERT INTO accounts (customer_id, currency, balance, owing) SELECT @pseudonym, currency, amount, amount < 0 FROM moved
		ON CONFLICT (customer_id, currency) DO UPDATE
		SET balance = accounts.balance + excluded.balance, owing = accounts.balance + excluded.balance < 0`, args)
	writes.Queue(`DELETE FROM accounts a WHERE customer_id = @id AND balance = 0
		AND NOT EXISTS (SELECT FROM account_movements m WHERE m.customer_id = @id AND m.currency = a.currency)`, args)
	if err := tx.SendBatch(ctx, &writes).Close(); err != nil {
		return fmt.Errorf("erase from the books: %w", err)
	}
	return nil
}
