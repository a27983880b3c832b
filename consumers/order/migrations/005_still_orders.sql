-- The open orders that have been unchanged the longest, a few of each sort, so that one sort cannot hide another.
CREATE FUNCTION still_orders(longer_than interval, most bigint) RETURNS TABLE (order_id text) LANGUAGE sql STABLE
BEGIN ATOMIC
    (SELECT order_id FROM orders WHERE status = 'PENDING' AND turn_due IS NULL AND updated_at < now() - longer_than
        ORDER BY updated_at LIMIT most)
    UNION (SELECT order_id FROM orders WHERE turn_due IS NOT NULL AND updated_at < now() - longer_than
        ORDER BY turn_due LIMIT most)
    UNION (SELECT order_id FROM orders WHERE status = 'CANCELLING' AND updated_at < now() - longer_than
        ORDER BY updated_at LIMIT most)
    UNION (SELECT order_id FROM orders WHERE refunding AND updated_at < now() - longer_than ORDER BY updated_at LIMIT most)
    ORDER BY order_id;
END;
