-- What the API and the operator's tools ask of these tables, as Go templates with pgx's named arguments.

-- The SKUs whose counters, in all or at a location, are not the sum of their changes.
{{define "audit_stock"}}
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
ORDER BY sku, location
{{end}}

-- A SKU's changes at one location, or at all. The rows of one change share their available_after.
{{define "stock_history"}}
SELECT at, cause, reference, note, available, reserved, sold, removed,
    (sum(available) OVER (ORDER BY at, reference COLLATE "C", sign(reserved) DESC, note))::bigint, location
FROM stock_changes() WHERE sku = @sku AND @location IN ('', location)
    AND reference = ANY(ARRAY(SELECT unnest(refs) FROM stock_index i WHERE i.sku = @sku))
ORDER BY at DESC, reference COLLATE "C" DESC, sign(reserved), note DESC, location COLLATE "C" LIMIT nullif(@limit::bigint, 0)
{{end}}

-- The locations, in the order that new orders prefer.
{{define "location_list"}}
SELECT location, priority, closed FROM locations ORDER BY priority, location
{{end}}

{{define "transfer_state"}}
SELECT quantity, source, destination, refusal FROM stock_transfers WHERE (reference, sku) = (@reference, @sku)
{{end}}

-- What reconcile compares, for a page of orders. With ids, only those.
{{define "reservation_standings"}}
SELECT order_id, status, restocks
FROM reservations WHERE (@after = '' OR order_id > @after) AND (@ids::text[] IS NULL OR order_id = ANY(@ids::text[]))
ORDER BY order_id LIMIT @limit::bigint
{{end}}

{{define "reserved_items"}}
SELECT order_id, items FROM reservations WHERE order_id = ANY(@ids::text[]) AND status = 'RESERVED'
{{end}}

{{define "stock_levels"}}
SELECT sku, '', available, reserved, sold, removed, unavailable FROM stock_on_offer
WHERE @sku = '' OR sku = @sku ORDER BY sku LIMIT nullif(@limit::bigint, 0)
{{end}}

{{define "stock_by_location"}}
SELECT sku, location, available, reserved, sold, removed, unavailable FROM located_stock_on_offer
WHERE (@sku = '' OR sku = @sku) AND @location IN ('', location) ORDER BY sku, location LIMIT nullif(@limit::bigint, 0)
{{end}}

-- The SKUs that a count would change.
{{define "count_differences"}}
SELECT sku, location, coalesce(available, 0), coalesce(reserved, 0), coalesce(sold, 0), coalesce(removed, 0), 0, counted, difference
FROM unnest(@skus::text[], @locations::text[], @quantities::bigint[]) AS c (sku, location, counted)
    LEFT JOIN located_stock USING (sku, location) LEFT JOIN shelf_changes(@skus, @at) USING (sku, location),
    LATERAL (SELECT counted + coalesce(change, 0) - coalesce(available + reserved, 0) AS difference) AS d
WHERE difference <> 0 ORDER BY sku, location
{{end}}

-- Whether release 1 may have stored what is under a reference: it made this schema, and the shop had one site then.
{{define "predates_locations"}}
SELECT EXISTS (SELECT FROM rondo_migrations AS first, rondo_migrations AS later
        WHERE first.name LIKE '%001_stock%' AND later.name LIKE '%002_locations%' AND first.applied_at < later.applied_at)
    AND EXISTS (SELECT FROM stock_movements
        WHERE reference = @reference AND at < coalesce((SELECT min(at) FROM location_changes), 'infinity'))
{{end}}

{{define "counted_since"}}
SELECT EXISTS (SELECT FROM movements WHERE reference = @reference AND at >= @at)
{{end}}

-- The deliveries and corrections under a reference, and under all that match a pattern.
-- The key is the SKU, and on a second line any location but the default one.
{{define "receipts"}}
SELECT reference, concat_ws(E'\n', sku, nullif(location, 'default')), asked, kind, refusal FROM movements
WHERE reference = @reference OR @pattern <> '' AND reference LIKE @pattern
{{end}}
