-- What the API and the operator's tools ask of these tables, as Go templates with pgx's named arguments.

-- The balances that are not the sum of their entries.
{{define "audit_balances"}}
SELECT customer_id, currency, coalesce(balance, 0), coalesce(total, 0)::bigint
FROM accounts FULL JOIN (
    SELECT customer_id, currency, sum(amount) AS total FROM ledger
    WHERE account = 'CUSTOMER' GROUP BY customer_id, currency
) AS entries USING (customer_id, currency)
WHERE balance < 0 OR coalesce(balance, 0) <> coalesce(total, 0) ORDER BY customer_id
{{end}}

-- The currencies whose entries do not sum to zero, or whose sales are not the captured payments less their returns.
{{define "audit_ledger"}}
SELECT currency, coalesce(total, 0)::bigint, coalesce(sales, 0)::bigint, coalesce(kept, 0)::bigint
FROM (
    SELECT currency, sum(amount) AS total, sum(amount) FILTER (WHERE account = 'SALES') AS sales
    FROM ledger GROUP BY currency
) AS entries FULL JOIN (
    SELECT currency, sum(total - (
        SELECT coalesce(sum((value->>'amount')::bigint), 0) FROM json_each(returns) WHERE (value->>'done')::boolean
    )) AS kept
    FROM payments WHERE status = 'CAPTURED' GROUP BY currency
) AS captured USING (currency)
WHERE coalesce(total, 0) <> 0 OR coalesce(sales, 0) <> coalesce(kept, 0) ORDER BY currency
{{end}}

{{define "balances"}}
SELECT customer_id, currency, balance FROM accounts
WHERE @customer IN ('', customer_id) ORDER BY customer_id, currency LIMIT nullif(@limit::bigint, 0)
{{end}}

{{define "captured_totals"}}
SELECT sum(total)::bigint, currency FROM payments WHERE status = 'CAPTURED' GROUP BY currency ORDER BY currency
{{end}}

-- The payments under any of a customer's names. One is open while a card's outcome is not known, or a case needs a person.
{{define "customer_payments"}}
SELECT order_id, status = 'CHARGING' OR order_id IN (SELECT order_id FROM card_cases WHERE needs_person)
FROM payments WHERE customer_id = ANY(@names::text[])
{{end}}

-- The references of the deposits and corrections under any of a customer's names.
{{define "customer_references"}}
SELECT reference FROM account_movements WHERE customer_id = ANY(@names::text[])
{{end}}

-- What reconcile compares, for a page of orders. With ids, only those.
{{define "payment_standings"}}
SELECT order_id, status, total, updated_at, returns
FROM payments WHERE (@after = '' OR order_id > @after) AND (@ids::text[] IS NULL OR order_id = ANY(@ids::text[]))
ORDER BY order_id LIMIT @limit::bigint
{{end}}

-- The customers whose ids differ from one only in letter case.
{{define "lookalikes"}}
SELECT DISTINCT customer_id FROM accounts WHERE lower(customer_id COLLATE "default") = lower(@id) AND customer_id <> @id LIMIT 10
{{end}}

{{define "two_currencies"}}
SELECT DISTINCT currency FROM accounts LIMIT 2
{{end}}

{{define "own_providers_payments"}}
SELECT count(*) FROM payments WHERE card->>'reference' IS NOT NULL AND (@order = '' OR order_id = @order)
{{end}}

-- The deposits and corrections under a reference, and under all that match a pattern.
{{define "receipts"}}
SELECT reference, customer_id || ' ' || currency, amount, kind, refusal FROM account_movements
WHERE reference = @reference OR @pattern <> '' AND reference LIKE @pattern
{{end}}

-- What the books say has moved on each order's card at Stripe: for some orders, or for those whose payment changed in a period.
{{define "card_takings"}}
SELECT p.order_id, coalesce(card->>'payment_intent', ''), p.currency,
    CASE WHEN status IN ('CHARGING', 'DECLINED', 'VOID') THEN 0 ELSE total END,
    (refunded + back.paid + cases.refunds)::bigint,
    cases.disputes::bigint,
    -- A refund that a case has booked may be that settlement, which then covers no second one.
    greatest(0, CASE status WHEN 'SETTLED_OUTSIDE' THEN total ELSE 0 END + back.outside - cases.outside)::bigint,
    status = 'CHARGING' OR undoing AND status = 'CAPTURED' OR back.unpaid,
    p.updated_at
FROM payments AS p, LATERAL (
    SELECT coalesce(sum(r.amount) FILTER (WHERE r.done AND r.resolution IS NULL), 0) AS paid,
        coalesce(sum(r.amount) FILTER (WHERE r.resolution->>'as' = 'SETTLED_OUTSIDE'), 0) AS outside,
        coalesce(bool_or(NOT r.done), false) AS unpaid,
        bool_or(r.at >= @since::timestamptz AND r.at < @before::timestamptz) AS in_period
    FROM json_each(returns), json_to_record(value) AS r (amount bigint, done boolean, resolution json, at timestamptz)
) AS back, LATERAL (
    SELECT coalesce(sum(outflow) FILTER (WHERE kind <> 'DISPUTE'), 0) AS refunds,
        coalesce(sum(outflow) FILTER (WHERE kind = 'OUTSIDE_REFUND'), 0) AS outside,
        coalesce(sum(outflow) FILTER (WHERE kind = 'DISPUTE'), 0) AS disputes
    FROM card_cases WHERE card_cases.order_id = p.order_id
) AS cases
WHERE card IS NOT NULL AND card->>'reference' IS NULL AND (
    p.order_id = ANY(@ids::text[])
    OR @ids::text[] IS NULL AND created_at < @before::timestamptz AND p.updated_at >= @since::timestamptz
        AND (created_at >= @since::timestamptz OR p.updated_at < @before::timestamptz OR back.in_period))
{{end}}

-- The ledger's entries in a period, with what splits those on SALES among the accounts that the books show.
-- One row stands for up to five entries, so an order with tax and shipping costs no more rows than one without.
--
-- role is 'sale' or 'reversal' for an order's whole total, and the parts are then the order's. It is 'refund' for a
-- part of it, with the tax and shipping in that. It is '' on other accounts. Parts are never negated.
{{define "postings"}}
(
    SELECT l.id, l.at, l.kind, l.reference, l.detail, l.customer_id, l.currency,
        CASE WHEN l.kind IN ('DEPOSIT', 'ADJUSTMENT') THEN '' WHEN p.card IS NULL THEN 'balance' ELSE 'card' END,
        l.account, l.amount,
        CASE WHEN whole AND l.amount > 0 THEN 'sale' WHEN whole THEN 'reversal' WHEN part THEN 'refund' ELSE '' END,
        whole AND (p.order_id IS NULL OR (p.goods, p.discount, p.tax, p.shipping, p.surcharges) = (0, 0, 0, 0, 0)),
        coalesce(CASE WHEN whole THEN p.discount END, 0),
        coalesce(CASE WHEN whole THEN p.tax WHEN part THEN (p.returns -> l.detail ->> 'tax')::bigint END, 0),
        coalesce(CASE WHEN whole THEN p.shipping WHEN part THEN (p.returns -> l.detail ->> 'shipping')::bigint END, 0),
        coalesce(CASE WHEN whole THEN p.surcharges END, 0)
    FROM ledger l LEFT JOIN payments p ON p.order_id = l.reference,
        LATERAL (SELECT l.account = 'SALES' AND l.kind <> 'RETURN', l.account = 'SALES' AND l.kind = 'RETURN') AS it (whole, part)
    WHERE l.at >= @from::timestamptz AND l.at < @before::timestamptz
    UNION ALL
    -- An order that cost nothing has no row in the ledger, but it has goods and a discount.
    SELECT 0, e.at, e.kind, order_id, '', customer_id, currency,
        CASE WHEN card IS NULL THEN 'balance' ELSE 'card' END, 'SALES', 0, e.role,
        (goods, discount, tax, shipping, surcharges) = (0, 0, 0, 0, 0), discount, tax, shipping, surcharges
    FROM payments, LATERAL (VALUES (created_at, 'CAPTURED', 'sale'), (updated_at, status, 'reversal')) AS e (at, kind, role)
    WHERE total = 0 AND status IN ('CAPTURED', 'REFUNDED', 'SETTLED_OUTSIDE', 'WRITTEN_OFF')
        AND (e.role = 'sale' OR status <> 'CAPTURED') AND e.at >= @from::timestamptz AND e.at < @before::timestamptz
) AS postings (id, at, kind, reference, detail, customer_id, currency, paid_by, account, amount, role, lacks_parts, discount, tax, shipping, surcharges)
{{end}}

{{define "each_posting"}}
SELECT 1::bigint, at, kind, reference, detail, customer_id, currency, paid_by, account, amount,
    role, lacks_parts, discount, tax, shipping, surcharges
FROM {{template "postings"}}
{{end}}

{{define "postings_in_order"}}
{{template "each_posting"}} ORDER BY at, id, reference
{{end}}

{{define "postings_without_parts"}}
{{template "each_posting"}} WHERE lacks_parts
{{end}}

-- The postings summed for each quarter of an hour, since every time zone's days begin on one.
{{define "posting_sums"}}
SELECT count(*), date_bin('15 minutes', at, timestamptz '2000-01-01 00:00Z') AS quarter, kind, '', '', '', currency,
    paid_by, account, sum(amount)::bigint, role, lacks_parts,
    sum(discount)::bigint, sum(tax)::bigint, sum(shipping)::bigint, sum(surcharges)::bigint
FROM {{template "postings"}} WHERE account <> ALL (@except::text[])
-- So that a sum's parts are all debits or all credits.
GROUP BY quarter, kind, currency, paid_by, account, role, lacks_parts,
    amount < 0, tax < 0, shipping < 0, amount + tax + shipping > 0
{{end}}

{{define "balance_changes"}}
SELECT id AS entry, at, lower(kind) AS cause, reference, currency, amount AS minor, concat_ws(': ', nullif(detail, ''), (
    SELECT nullif(concat_ws(': ', nullif(actor, ''), nullif(reason, '')), '') FROM account_movements m
    WHERE (m.reference, m.customer_id, m.currency, m.kind) = (l.reference, l.customer_id, l.currency, l.kind)
)) AS note
FROM ledger l WHERE account = 'CUSTOMER' AND customer_id = @customer
{{end}}

-- The balances now, and a page of the entries before one. One statement reads both, so they agree.
{{define "balance_changes_before"}}
SELECT (SELECT json_object_agg(currency, balance) FROM accounts WHERE customer_id = @customer), (
    SELECT json_agg(page ORDER BY entry DESC) FROM ({{template "balance_changes"}} AND id < @before ORDER BY id DESC LIMIT @limit) AS page)
{{end}}

{{define "balance_history"}}
SELECT at, cause, reference, note, currency, minor, (sum(minor) OVER (PARTITION BY currency ORDER BY entry))::bigint
FROM ({{template "balance_changes"}}) AS changes ORDER BY entry DESC LIMIT nullif(@limit::bigint, 0)
{{end}}
