-- The stock as it is shown: what lies at a closed location is not available, as no order can take it.
CREATE VIEW located_stock_on_offer AS
    SELECT sku, location, CASE WHEN closed THEN 0 ELSE available END AS available, reserved, sold, removed,
        CASE WHEN closed THEN available ELSE 0 END AS unavailable, coalesce(closed, false) AS closed, priority
    FROM located_stock LEFT JOIN locations USING (location);

CREATE VIEW stock_on_offer AS
    SELECT sku, available - unavailable AS available, reserved, sold, removed, unavailable
    FROM stock, LATERAL (
        SELECT coalesce(sum(CASE WHEN stock.locations IS NULL AND location = 'default' THEN available
            ELSE (stock.locations -> location ->> 'available')::bigint END), 0)::bigint AS unavailable
        FROM locations WHERE closed) AS shut;

DROP FUNCTION stock_levels, stock_by_location;
