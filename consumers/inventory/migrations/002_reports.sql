-- What the operator's tools ask of these tables. The planner inlines each function, so that
-- a condition on an argument that was left empty costs nothing.

CREATE FUNCTION stock_levels(with_sku text, most bigint)
RETURNS TABLE (sku text, available bigint, reserved bigint, sold bigint, removed bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, available, reserved, sold, removed FROM stock
    WHERE with_sku IN ('', sku) ORDER BY sku LIMIT nullif(most, 0);
END;

CREATE FUNCTION stock_by_location(with_sku text, with_location text, most bigint)
RETURNS TABLE (sku text, location text, available bigint, reserved bigint, sold bigint, removed bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, location, available, reserved, sold, removed FROM located_stock
    WHERE with_sku IN ('', sku) AND with_location IN ('', location) ORDER BY sku, location LIMIT nullif(most, 0);
END;

-- The locations, in the order that new orders prefer.
CREATE FUNCTION location_list() RETURNS TABLE (location text, priority bigint, closed boolean) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT location, priority, closed FROM locations ORDER BY priority, location;
END;

-- The SKUs that a warehouse count would change.
CREATE FUNCTION count_differences(skus text[], places text[], quantities bigint[]) RETURNS TABLE (
    sku text, location text, available bigint, reserved bigint, sold bigint, removed bigint, counted bigint, change bigint
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, location, coalesce(available, 0), coalesce(reserved, 0), coalesce(sold, 0), coalesce(removed, 0), counted, change
    FROM unnest(skus, places, quantities) AS c (sku, location, counted) LEFT JOIN located_stock USING (sku, location),
        LATERAL (SELECT counted - coalesce(available + reserved, 0) AS change) AS difference
    WHERE change <> 0 ORDER BY sku, location;
END;

-- The deliveries and corrections under a reference, and under all that match a pattern.
-- The key is the SKU, and on a second line any location but the default one.
CREATE FUNCTION receipts(with_reference text, pattern text)
RETURNS TABLE (reference text, key text, amount bigint, kind text, refusal text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT reference, concat_ws(E'\n', sku, nullif(location, 'default')), asked, kind, refusal FROM movements
    WHERE reference = with_reference OR pattern <> '' AND reference LIKE pattern;
END;

CREATE FUNCTION transfer_state(with_reference text, with_sku text)
RETURNS TABLE (quantity bigint, source text, destination text, refusal text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT quantity, source, destination, refusal FROM stock_transfers WHERE (reference, sku) = (with_reference, with_sku);
END;

-- The items of an allocation. Without one they are all at the default location.
CREATE FUNCTION located_items(items json, allocation json)
RETURNS TABLE (location text, sku text, quantity bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT 'default'::text, item.sku, item.quantity
    FROM json_to_recordset(items) AS item (sku text, quantity bigint) WHERE allocation IS NULL
    UNION ALL
    SELECT shipment.location, item.sku, item.quantity
    FROM json_to_recordset(allocation) AS shipment (location text, items json),
        json_to_recordset(shipment.items) AS item (sku text, quantity bigint) WHERE allocation IS NOT NULL;
END;

-- Every change to every SKU at every location, worked out from the rows that caused it.
CREATE FUNCTION stock_changes() RETURNS TABLE (
    sku text, at timestamptz, cause text, reference text, note text,
    available bigint, reserved bigint, sold bigint, removed bigint, location text
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT sku, at, CASE refusal WHEN '' THEN kind ELSE 'refused' END, reference,
        concat_ws(': ', nullif(actor, ''), nullif(reason, ''), nullif(refusal, '')),
        change, 0::bigint, 0::bigint, 0::bigint, location
    FROM movements
    UNION ALL
    SELECT sku, at, CASE refusal WHEN '' THEN 'transfer' ELSE 'refused' END, reference,
        concat_ws(': ', nullif(actor, ''), source || ' to ' || destination, nullif(reason, ''), nullif(refusal, '')),
        CASE refusal WHEN '' THEN side.change ELSE 0 END, 0::bigint, 0::bigint, 0::bigint, side.location
    FROM stock_transfers, LATERAL (VALUES (source, -quantity), (destination, quantity)) AS side (location, change)
    WHERE refusal = '' OR side.location = source
    UNION ALL
    SELECT item.sku COLLATE "C", step.at, step.cause, order_id, step.note,
        step.available, step.reserved, step.sold, -(step.available + step.reserved + step.sold), item.location COLLATE "C"
    FROM reservations, located_items(items, allocation) AS item, LATERAL (VALUES
        (true, created_at, 'reserved', '', -item.quantity, item.quantity, 0),
        (status <> 'RESERVED', updated_at, lower(status), concat_ws(': ', resolution->>'by', resolution->>'note'),
            (status = 'RELEASED')::int * item.quantity, -item.quantity, (status = 'SOLD')::int * item.quantity)
    ) AS step (happened, at, cause, note, available, reserved, sold)
    WHERE step.happened
    UNION ALL
    SELECT item.sku COLLATE "C", restock.at, 'return', order_id, restock.reference,
        side.available * item.quantity, 0::bigint, side.sold * item.quantity, 0::bigint, side.location COLLATE "C"
    FROM reservations,
        json_to_recordset(restocks) AS restock (reference text, items json, at timestamptz, "from" json, location text),
        located_items(restock.items, restock."from") AS item,
        LATERAL (SELECT coalesce(restock.location <> item.location, false) AS elsewhere) AS went, LATERAL (VALUES
            (true, item.location, (NOT went.elsewhere)::int, -1),
            (went.elsewhere, restock.location, 1, 0)
        ) AS side (happened, location, available, sold)
    WHERE restocks IS NOT NULL AND side.happened;
END;

-- The SKUs whose counters, in all or at a location, are not the sum of their changes.
CREATE FUNCTION audit_stock() RETURNS TABLE (subject text, detail text) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH history AS (
        SELECT sku, location, sum(available) AS available, sum(reserved) AS reserved, sum(sold) AS sold, sum(removed) AS removed
        FROM stock_changes() WHERE cause <> 'refused' GROUP BY sku, location
    ), several AS (
        SELECT count(*) > 1 AS sites FROM locations
    ), wanted AS (
        SELECT sku, '' AS location, sum(available) AS available, sum(reserved) AS reserved, sum(sold) AS sold, sum(removed) AS removed
        FROM history GROUP BY sku
        UNION ALL SELECT history.* FROM history, several WHERE sites
    ), counted AS (
        SELECT sku, '' AS location, available, reserved, sold, removed FROM stock
        UNION ALL SELECT located_stock.* FROM located_stock, several WHERE sites
    )
    SELECT sku, format('%savailable, reserved, sold and removed are %s, but the history gives %s',
        'at ' || nullif(location, '') || ', ', counters, sums)
    FROM counted s FULL JOIN wanted h USING (sku, location), LATERAL (SELECT
        row(coalesce(s.available, 0), coalesce(s.reserved, 0), coalesce(s.sold, 0), coalesce(s.removed, 0))::text AS counters,
        row(coalesce(h.available, 0), coalesce(h.reserved, 0), coalesce(h.sold, 0), coalesce(h.removed, 0))::text AS sums
    ) AS compared
    WHERE s.available < 0 OR counters <> sums OR location = '' AND (s.sku IS NULL OR h.sku IS NULL)
    ORDER BY sku, location;
END;

CREATE FUNCTION reservation_state(id text) RETURNS TABLE (
    status text, items json, short json, resolution json, restocks json, created_at timestamptz, updated_at timestamptz,
    allocation json, refusal text
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT status, items, short, coalesce(resolution, '{}'), restocks, created_at, updated_at, allocation, refusal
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
