-- search_orders from the other end: the ids of a page of orders, oldest first. Open and ended orders have indexes of their own.
CREATE FUNCTION oldest_among(
    statuses text[], with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint
) RETURNS TABLE (order_id text, placed_at timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, placed_at FROM orders
    WHERE status = ANY(statuses)
        AND with_status IN ('', status) AND with_reason IN ('', reason) AND with_customer IN ('', customer_id)
        AND (id_prefix = '' OR starts_with(order_id, id_prefix))
        AND (after_id = ''
            OR (placed_at, order_id) > ((SELECT o.placed_at FROM orders o WHERE o.order_id = after_id), after_id))
    ORDER BY placed_at, order_id LIMIT most;
END;

CREATE FUNCTION oldest_orders(
    with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint
) RETURNS TABLE (order_id text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id FROM (
        SELECT * FROM oldest_among('{PENDING,CANCELLING,MANUAL_PENDING}',
            with_status, with_reason, with_customer, id_prefix, after_id, most)
        UNION ALL
        SELECT * FROM oldest_among('{CONFIRMED,CANCELLED}',
            with_status, with_reason, with_customer, id_prefix, after_id, most)
    ) AS both_kinds
    ORDER BY placed_at, order_id COLLATE "C" LIMIT most;
END;

-- The ids of a page of the orders with a return that waits for its refund, the longest wait first.
CREATE FUNCTION orders_awaiting_refund(with_customer text, id_prefix text, after_id text, most bigint)
RETURNS TABLE (order_id text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id FROM orders
    WHERE refunding AND with_customer IN ('', customer_id) AND starts_with(order_id, id_prefix)
        AND (after_id = ''
            OR (updated_at, order_id) > ((SELECT o.updated_at FROM orders o WHERE o.order_id = after_id), after_id))
    ORDER BY updated_at, order_id LIMIT most;
END;
