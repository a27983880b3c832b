-- What the operator's tools ask of these tables. The planner inlines each function, so that
-- a condition on an argument that was left empty costs nothing.

CREATE FUNCTION stock_levels(with_sku text, most bigint)
RETURNS TABLE (sku text, available bigint, reserved bigint, sold bigint, removed bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, available, reserved, sold, removed FROM stock
    WHERE with_sku IN ('', sku) ORDER BY sku LIMIT nullif(most, 0);
END;

-- The SKUs that a warehouse count would change.
CREATE FUNCTION count_differences(skus text[], quantities bigint[]) RETURNS TABLE (
    sku text, available bigint, reserved bigint, sold bigint, removed bigint, counted bigint, change bigint
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, coalesce(available, 0), coalesce(reserved, 0), coalesce(sold, 0), coalesce(removed, 0), counted, change
    FROM unnest(skus, quantities) AS c (sku, counted) LEFT JOIN stock USING (sku),
        LATERAL (SELECT counted - coalesce(available + reserved, 0) AS change) AS difference
    WHERE change <> 0 ORDER BY sku;
END;

-- The deliveries and corrections under a reference, and under all that match a pattern.
CREATE FUNCTION receipts(with_reference text, pattern text)
RETURNS TABLE (reference text, key text, amount bigint, kind text, refusal text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT reference, sku, asked, kind, refusal FROM stock_movements
    WHERE reference = with_reference OR pattern <> '' AND reference LIKE pattern;
END;

-- Every change to every SKU, worked out from the rows that caused it.
CREATE FUNCTION stock_changes() RETURNS TABLE (
    sku text, at timestamptz, cause text, reference text, note text,
    available bigint, reserved bigint, sold bigint, removed bigint
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, at, CASE refusal WHEN '' THEN kind ELSE 'refused' END, reference,
        concat_ws(': ', nullif(actor, ''), nullif(reason, ''), nullif(refusal, '')),
        change, 0::bigint, 0::bigint, 0::bigint
    FROM stock_movements
    UNION ALL
    SELECT item.sku COLLATE "C", step.at, step.cause, order_id, step.note,
        step.available * item.quantity, step.reserved * item.quantity, step.sold * item.quantity,
        -(step.available + step.reserved + step.sold) * item.quantity
    FROM reservations, json_to_recordset(items) AS item (sku text, quantity bigint), LATERAL (VALUES
        (true, created_at, 'reserved', '', -1, 1, 0),
        (status <> 'RESERVED', updated_at, lower(status), concat_ws(': ', resolution->>'by', resolution->>'note'),
            (status = 'RELEASED')::int, -1, (status = 'SOLD')::int)
    ) AS step (happened, at, cause, note, available, reserved, sold)
    WHERE step.happened
    UNION ALL
    SELECT item.sku COLLATE "C", restock.at, 'return', order_id, restock.reference,
        item.quantity, 0::bigint, -item.quantity, 0::bigint
    FROM reservations, json_to_recordset(restocks) AS restock (reference text, items json, at timestamptz),
        json_to_recordset(restock.items) AS item (sku text, quantity bigint)
    WHERE restocks IS NOT NULL;
END;

CREATE FUNCTION stock_history(with_sku text, most bigint) RETURNS TABLE (
    at timestamptz, cause text, reference text, note text,
    available bigint, reserved bigint, sold bigint, removed bigint, available_after bigint
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT at, cause, reference, note, available, reserved, sold, removed,
        (sum(available) OVER (ORDER BY at, reference COLLATE "C", reserved DESC, note ROWS UNBOUNDED PRECEDING))::bigint
    FROM stock_changes() WHERE sku = with_sku
    ORDER BY at DESC, reference COLLATE "C" DESC, reserved, note DESC LIMIT nullif(most, 0);
END;

-- The SKUs whose counters are not the sum of their changes.
CREATE FUNCTION audit_stock() RETURNS TABLE (subject text, detail text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, format('available, reserved, sold and removed are %s, but the history gives %s',
        row(coalesce(s.available, 0), coalesce(s.reserved, 0), coalesce(s.sold, 0), coalesce(s.removed, 0)),
        row(h.available, h.reserved, h.sold, h.removed))
    FROM stock s FULL JOIN (
        SELECT sku, sum(available) AS available, sum(reserved) AS reserved, sum(sold) AS sold, sum(removed) AS removed
        FROM stock_changes() WHERE cause <> 'refused' GROUP BY sku
    ) AS h USING (sku)
    WHERE s.available < 0
        OR (s.available, s.reserved, s.sold, s.removed) IS DISTINCT FROM (h.available, h.reserved, h.sold, h.removed)
    ORDER BY sku;
END;

CREATE FUNCTION reservation_state(id text) RETURNS TABLE (
    status text, items json, short json, resolution json, restocks json, created_at timestamptz, updated_at timestamptz
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT status, items, short, coalesce(resolution, '{}'), restocks, created_at, updated_at
    FROM reservations WHERE order_id = id;
END;

-- What reconcile compares, for a page of orders. With ids, only those.
CREATE FUNCTION reservation_standings(after_id text, ids text[], most bigint)
RETURNS TABLE (order_id text, status text, restocks json) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status, restocks
    FROM reservations WHERE (after_id = '' OR order_id > after_id) AND (ids IS NULL OR order_id = ANY(ids))
    ORDER BY order_id LIMIT most;
END;
