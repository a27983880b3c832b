-- All three are null for an order without steps, which enters neither index.
ALTER TABLE orders
    ADD COLUMN progress json,       -- its route, and how far it has come
    ADD COLUMN turn text,           -- whose success it awaits, while it is pending
    ADD COLUMN turn_due timestamptz; -- when that step's limit ends; null for inventory and payment

CREATE INDEX orders_routed ON orders (turn_due)
    WHERE progress IS NOT NULL AND status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING');
CREATE INDEX orders_waiting ON orders (turn, turn_due, order_id) WHERE turn_due IS NOT NULL;

-- The rest of what an order is decided on, beside order_state.
CREATE FUNCTION order_progress(id text)
RETURNS TABLE (progress json, turn text, turn_due timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT coalesce(progress, '{}'), coalesce(turn, ''), turn_due FROM orders WHERE order_id = id;
END;

-- How many orders await each step.
CREATE FUNCTION waiting_by_step()
RETURNS TABLE (step text, orders bigint, past_limit bigint, first_due timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT turn, count(*), count(*) FILTER (WHERE turn_due < now()), min(turn_due)
    FROM orders WHERE turn_due IS NOT NULL GROUP BY turn ORDER BY turn;
END;

-- A page of the orders that await a step, the most urgent first.
CREATE FUNCTION waiting_orders(with_step text, after_id text, most bigint)
RETURNS TABLE (order_id text, turn_due timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, turn_due FROM orders
    WHERE turn = with_step AND turn_due IS NOT NULL AND (turn_due, order_id)
        > (coalesce((SELECT o.turn_due FROM orders o WHERE o.order_id = after_id), '-infinity'), after_id)
    ORDER BY turn_due, order_id LIMIT nullif(most, 0);
END;

-- An order that awaits a step is stuck only past that step's limit. Between steps, its last change counts.
CREATE FUNCTION open_orders(stuck_after interval)
RETURNS TABLE (status text, orders bigint, oldest_seconds float8, stuck bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT status, count(*), extract(epoch FROM now() - min(placed_at))::float8,
        count(*) FILTER (WHERE CASE
            WHEN progress IS NULL THEN placed_at < now() - stuck_after
            WHEN turn_due IS NULL THEN updated_at < now() - stuck_after
            ELSE turn_due < now() END)
    FROM orders WHERE status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING')
    GROUP BY status ORDER BY status DESC;
END;
