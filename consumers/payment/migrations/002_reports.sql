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

-- The balances that are not the sum of their entries.
CREATE FUNCTION audit_balances() RETURNS TABLE (subject text, detail text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT customer_id, format('the %s balance is %s minor units, but the ledger gives %s',
        currency, coalesce(balance, 0), coalesce(total, 0))
    FROM accounts FULL JOIN (
        SELECT customer_id, currency, sum(amount) AS total FROM ledger
        WHERE account = 'CUSTOMER' GROUP BY customer_id, currency
    ) AS entries USING (customer_id, currency)
    WHERE balance < 0 OR coalesce(balance, 0) <> coalesce(total, 0) ORDER BY customer_id;
END;

-- The currencies whose entries do not sum to zero, or whose sales are not the captured payments less their returns.
CREATE FUNCTION audit_ledger() RETURNS TABLE (subject text, detail text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT currency, format(
        'the entries sum to %s minor units, and should to 0; sales are %s, and captured payments less returns %s',
        coalesce(total, 0), coalesce(sales, 0), coalesce(kept, 0))
    FROM (
        SELECT currency, sum(amount) AS total, sum(amount) FILTER (WHERE account = 'SALES') AS sales
        FROM ledger GROUP BY currency
    ) AS entries FULL JOIN (
        SELECT currency, sum(total - (
            SELECT coalesce(sum((value->>'amount')::bigint), 0) FROM json_each(returns) WHERE (value->>'done')::boolean
        )) AS kept
        FROM payments WHERE status = 'CAPTURED' GROUP BY currency
    ) AS captured USING (currency)
    WHERE coalesce(total, 0) <> 0 OR coalesce(sales, 0) <> coalesce(kept, 0) ORDER BY currency;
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
