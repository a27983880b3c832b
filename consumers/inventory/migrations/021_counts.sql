-- When a count was taken. It is null for other movements, and for a count that was taken as it was booked.
ALTER TABLE stock_movements ADD COLUMN counted_at timestamptz;
ALTER TABLE located_movements ADD COLUMN counted_at timestamptz;
CREATE OR REPLACE VIEW movements AS
    SELECT reference, sku, 'default'::text COLLATE "C" AS location, kind, asked, change, reason, actor, refusal, at, counted_at
    FROM stock_movements
    UNION ALL
    SELECT reference, sku, location, kind, asked, change, reason, actor, refusal, at, counted_at FROM located_movements;

-- What has reached or left the shelves of some SKUs since a time, and when the latest count since then was taken.
-- A count corrects the books and moves nothing, so its change is left out.
CREATE FUNCTION shelf_changes(skus text[], since timestamptz) RETURNS TABLE (sku text, location text, change bigint, recounted_at timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH touched AS (
        SELECT sku, cause, unnest(refs) AS reference FROM stock_index WHERE sku = ANY(skus) AND at > since AND cause NOT IN ('reserved', 'released')
    )
    SELECT sku, location, sum(change)::bigint, max(recounted_at) FROM (
        SELECT sku, location, available + reserved AS change, NULL::timestamptz AS recounted_at FROM stock_changes()
        WHERE sku = ANY(skus) AND at > since AND cause <> 'count' AND reference = ANY(ARRAY(
            SELECT reference FROM touched UNION SELECT order_id FROM reservations WHERE updated_at > since AND status <> 'RESERVED'))
        UNION ALL
        SELECT sku, location, 0, coalesce(counted_at, at) FROM touched JOIN movements USING (reference, sku)
        WHERE cause = 'count' AND refusal = '' AND coalesce(counted_at, at) > since
    ) AS since_then GROUP BY sku, location;
END;

DROP FUNCTION count_differences;
