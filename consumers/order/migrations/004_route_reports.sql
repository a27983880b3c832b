-- What the operator's tools ask about routes.

-- What reconcile compares, for a page of orders. With ids, only those.
-- Time spent in a step's turn does not count against an order, so one with steps is as old as its last change.
CREATE FUNCTION order_standings(after_id text, ids text[], most bigint) RETURNS TABLE (
    order_id text, status text, total bigint, currency text, since timestamptz, returns json,
    progress json, turn text, turn_due timestamptz
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status, total, currency,
        CASE WHEN status = 'CONFIRMED' OR progress IS NOT NULL THEN updated_at ELSE placed_at END,
        returns, progress, coalesce(turn, ''), turn_due
    FROM orders WHERE (after_id = '' OR order_id > after_id) AND (ids IS NULL OR order_id = ANY(ids))
    ORDER BY order_id LIMIT most;
END;

-- A page of the orders that await a step, the most urgent first, as order_summary and order_progress give them.
CREATE FUNCTION search_waiting(
    with_step text, with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint,
    placed_from timestamptz DEFAULT '-infinity', placed_before timestamptz DEFAULT 'infinity'
) RETURNS TABLE (
    order_id text, status text, reason text, awaiting text, customer_id text, currency text, total bigint, returns json,
    archived boolean, digest uuid, placed_at timestamptz, updated_at timestamptz,
    progress json, turn text, turn_due timestamptz
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status, reason, awaiting, customer_id, currency, total, returns,
        false, digest, placed_at, updated_at, progress, turn, turn_due
    FROM orders
    WHERE turn = with_step AND turn_due IS NOT NULL AND placed_at >= placed_from AND placed_at < placed_before
        AND with_status IN ('', status) AND with_reason IN ('', reason) AND with_customer IN ('', customer_id)
        AND (id_prefix = '' OR starts_with(order_id, id_prefix))
        AND (turn_due, order_id)
            > (coalesce((SELECT o.turn_due FROM orders o WHERE o.order_id = after_id), '-infinity'), after_id)
    ORDER BY turn_due, order_id LIMIT nullif(most, 0);
END;

-- The pending orders that a consumer may hold up, and when the first of them times out.
CREATE FUNCTION orders_at_risk(consumer text) RETURNS TABLE (pending bigint, earliest timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT count(*), min(least(deadline, turn_due)) FROM orders
    WHERE status = 'PENDING'
        AND (consumer IN ('order', turn) OR progress IS NULL AND consumer IN ('inventory', 'payment'));
END;

-- A page of finished orders, each as the archive keeps it.
CREATE FUNCTION archivable_orders(changed_before timestamptz, after_id text, most bigint, most_bytes bigint)
RETURNS TABLE (order_id text, updated_at timestamptz, record json) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, updated_at, json_build_object(
        'order_id', order_id, 'status', status, 'reason', reason, 'placed_at', placed_at, 'updated_at', updated_at,
        'order', content, 'returns', returns, 'progress', progress, 'allocation', allocation,
        'history', (SELECT json_agg(h) FROM order_history(page.order_id) AS h))
    FROM (
        SELECT order_id, status, reason, placed_at, updated_at, content, returns, progress, allocation,
            sum(length(content::text)) OVER (ORDER BY order_id) AS bytes
        FROM orders
        WHERE status IN ('CONFIRMED', 'CANCELLED') AND content IS NOT NULL AND updated_at < changed_before
            AND order_id > after_id
        ORDER BY order_id LIMIT most
    ) AS page
    WHERE bytes <= most_bytes ORDER BY order_id;
END;
