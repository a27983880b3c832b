-- Refunds and disputes that Stripe's webhooks told of. Amounts are in minor units. Never pruned.
CREATE TABLE card_cases (
    order_id     text COLLATE "C",
    case_id      text COLLATE "C", -- Stripe's
    kind         text NOT NULL,
    status       text NOT NULL, -- Stripe's
    currency     text COLLATE "C" NOT NULL,
    amount       bigint NOT NULL,
    cause        text NOT NULL,
    unbooked     boolean NOT NULL, -- the books never had its charge
    outflow      bigint NOT NULL, -- what it has taken from the account CARD
    settled      bigint NOT NULL, -- the part of that which a person moved to a settlement's account
    needs_person boolean NOT NULL,
    resolution   json,
    updated_at   timestamptz NOT NULL DEFAULT now(), -- when it took its status
    closed_at    timestamptz,
    PRIMARY KEY (order_id, case_id)
);

CREATE INDEX card_cases_open ON card_cases (updated_at) WHERE needs_person;

-- The oldest first.
CREATE FUNCTION card_case_list(with_order text, with_case text, only_open boolean, most bigint) RETURNS TABLE (
    order_id text, case_id text, kind text, status text, currency text, amount bigint, cause text, unbooked boolean,
    settled bigint, resolution json, updated_at timestamptz, closed_at timestamptz
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, case_id, kind, status, currency, amount, cause, unbooked, settled, coalesce(resolution, '{}'),
        updated_at, closed_at
    FROM card_cases WHERE with_order IN ('', order_id) AND with_case IN ('', case_id) AND (needs_person OR NOT only_open)
    ORDER BY updated_at, case_id LIMIT nullif(most, 0);
END;

-- What the books say has moved on each order's card: for some orders, or for those whose payment changed in a period.
CREATE FUNCTION card_takings(ids text[], since timestamptz, before timestamptz) RETURNS TABLE (
    order_id text, intent text, currency text, charged bigint, refunded bigint, disputed bigint, settled_outside bigint,
    awaits_stripe boolean, updated_at timestamptz
) LANGUAGE sql STABLE
BEGIN ATOMIC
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
            bool_or(r.at >= since AND r.at < before) AS in_period
        FROM json_each(returns), json_to_record(value) AS r (amount bigint, done boolean, resolution json, at timestamptz)
    ) AS back, LATERAL (
        SELECT coalesce(sum(outflow) FILTER (WHERE kind <> 'DISPUTE'), 0) AS refunds,
            coalesce(sum(outflow) FILTER (WHERE kind = 'OUTSIDE_REFUND'), 0) AS outside,
            coalesce(sum(outflow) FILTER (WHERE kind = 'DISPUTE'), 0) AS disputes
        FROM card_cases WHERE card_cases.order_id = p.order_id
    ) AS cases
    WHERE card IS NOT NULL AND (
        p.order_id = ANY(ids)
        OR ids IS NULL AND created_at < before AND p.updated_at >= since
            AND (created_at >= since OR p.updated_at < before OR back.in_period));
END;
