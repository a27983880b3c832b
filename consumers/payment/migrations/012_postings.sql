-- What a payment's total is made of: goods - discount + tax + shipping + surcharges.
-- All are 0 if the charge did not say, or a worker of the first release made it.
ALTER TABLE payments
    ADD COLUMN goods      bigint NOT NULL DEFAULT 0,
    ADD COLUMN discount   bigint NOT NULL DEFAULT 0,
    ADD COLUMN tax        bigint NOT NULL DEFAULT 0,
    ADD COLUMN shipping   bigint NOT NULL DEFAULT 0,
    ADD COLUMN surcharges bigint NOT NULL DEFAULT 0;

-- The ledger's entries in a period, with what splits those on SALES among the accounts that the books show.
-- One row stands for up to five entries, so an order with tax and shipping costs no more rows than one without.
--
-- role is 'sale' or 'reversal' for an order's whole total, and the parts are then the order's. It is 'refund' for a
-- part of it, with the tax and shipping in that. It is '' on other accounts. Parts are never negated.
CREATE FUNCTION postings(since timestamptz, before timestamptz) RETURNS TABLE (
    id bigint, at timestamptz, kind text, reference text, detail text, customer_id text, currency text,
    paid_by text, account text, amount bigint, role text, lacks_parts boolean,
    discount bigint, tax bigint, shipping bigint, surcharges bigint
) LANGUAGE sql STABLE
BEGIN ATOMIC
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
    WHERE l.at >= since AND l.at < before
    UNION ALL
    -- An order that cost nothing has no row in the ledger, but it has goods and a discount.
    SELECT 0, e.at, e.kind, order_id, '', customer_id, currency,
        CASE WHEN card IS NULL THEN 'balance' ELSE 'card' END, 'SALES', 0, e.role,
        (goods, discount, tax, shipping, surcharges) = (0, 0, 0, 0, 0), discount, tax, shipping, surcharges
    FROM payments, LATERAL (VALUES (created_at, 'CAPTURED', 'sale'), (updated_at, status, 'reversal')) AS e (at, kind, role)
    WHERE total = 0 AND status IN ('CAPTURED', 'REFUNDED', 'SETTLED_OUTSIDE', 'WRITTEN_OFF')
        AND (e.role = 'sale' OR status <> 'CAPTURED') AND e.at >= since AND e.at < before;
END;

-- Those postings summed for each quarter of an hour, since every time zone's days begin on one.
CREATE FUNCTION posting_sums(since timestamptz, before timestamptz, except_accounts text[]) RETURNS TABLE (
    postings bigint, at timestamptz, kind text, reference text, detail text, customer_id text, currency text,
    paid_by text, account text, amount bigint, role text, lacks_parts boolean,
    discount bigint, tax bigint, shipping bigint, surcharges bigint
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT count(*), date_bin('15 minutes', at, timestamptz '2000-01-01 00:00Z') AS quarter, kind, '', '', '', currency,
        paid_by, account, sum(amount)::bigint, role, lacks_parts,
        sum(discount)::bigint, sum(tax)::bigint, sum(shipping)::bigint, sum(surcharges)::bigint
    FROM postings(since, before) WHERE account <> ALL (except_accounts)
    -- So that a sum's parts are all debits or all credits.
    GROUP BY quarter, kind, currency, paid_by, account, role, lacks_parts,
        amount < 0, tax < 0, shipping < 0, amount + tax + shipping > 0;
END;
