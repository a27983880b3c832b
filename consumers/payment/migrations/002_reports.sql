-- What the operator's tools ask of these tables. The planner inlines each function, so that
-- a condition on an argument that was left empty costs nothing.

CREATE FUNCTION balances(with_customer text, most bigint)
RETURNS TABLE (customer_id text, currency text, balance bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT customer_id, currency, balance FROM accounts
    WHERE with_customer IN ('', customer_id) ORDER BY customer_id, currency LIMIT nullif(most, 0);
END;

CREATE FUNCTION balance_history(with_customer text, most bigint) RETURNS TABLE (
    at timestamptz, cause text, reference text, note text, currency text, amount bigint, balance_after bigint
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT l.at, lower(kind), reference, concat_ws(': ', nullif(detail, ''), nullif(actor, ''), nullif(reason, '')),
        currency, l.amount, (sum(l.amount) OVER (PARTITION BY currency ORDER BY id))::bigint
    FROM ledger l LEFT JOIN account_movements USING (reference, customer_id, currency, kind)
    WHERE account = 'CUSTOMER' AND customer_id = with_customer ORDER BY id DESC LIMIT nullif(most, 0);
END;

CREATE FUNCTION captured_totals() RETURNS TABLE (total bigint, currency text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sum(total)::bigint, currency FROM payments WHERE status = 'CAPTURED' GROUP BY currency ORDER BY currency;
END;

-- The deposits and corrections under a reference, and under all that match a pattern.
CREATE FUNCTION receipts(with_reference text, pattern text)
RETURNS TABLE (reference text, key text, amount bigint, kind text, refusal text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT reference, customer_id || ' ' || currency, amount, kind, refusal FROM account_movements
    WHERE reference = with_reference OR pattern <> '' AND reference LIKE pattern;
END;

CREATE FUNCTION payment_state(id text) RETURNS TABLE (
    status text, customer_id text, currency text, total bigint, fee bigint, refunded bigint, decline text,
    resolution json, card json, undoing boolean, returns json, created_at timestamptz, updated_at timestamptz
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT status, customer_id, currency, total, fee, refunded, decline,
        coalesce(resolution, '{}'), coalesce(card, '{}'), undoing, returns, created_at, updated_at
    FROM payments WHERE order_id = id;
END;

-- What reconcile compares, for a page of orders. With ids, only those.
CREATE FUNCTION payment_standings(after_id text, ids text[], most bigint)
RETURNS TABLE (order_id text, status text, total bigint, since timestamptz, returns json) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status, total, updated_at, returns
    FROM payments WHERE (after_id = '' OR order_id > after_id) AND (ids IS NULL OR order_id = ANY(ids))
    ORDER BY order_id LIMIT most;
END;
