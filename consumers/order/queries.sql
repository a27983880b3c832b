-- What the API and the operator's tools ask of these tables, as Go templates with pgx's named arguments.

{{define "count_archivable"}}
SELECT count(*) FROM orders
WHERE status IN ('CONFIRMED', 'CANCELLED') AND content IS NOT NULL AND updated_at < @before::timestamptz
{{end}}

-- The ids of a page of the orders with a return that waits for its refund, the longest wait first.
{{define "orders_awaiting_refund"}}
SELECT order_id FROM orders
WHERE refunding AND @customer IN ('', customer_id) AND starts_with(order_id, @prefix)
    AND (@after = ''
        OR (updated_at, order_id) > ((SELECT o.updated_at FROM orders o WHERE o.order_id = @after), @after))
ORDER BY updated_at, order_id LIMIT @limit::bigint
{{end}}

-- The orders under any of a customer's names. One is open until it has ended and its returns are refunded.
{{define "customer_orders"}}
SELECT order_id, refunding OR status NOT IN ('CONFIRMED', 'CANCELLED')
FROM orders WHERE customer_id = ANY(@names::text[])
{{end}}

{{define "refunding_orders"}}
SELECT count(*), count(*) FILTER (WHERE updated_at < now() - @stuck_after::interval) FROM orders WHERE refunding
{{end}}

-- The pending orders that a consumer may hold up, and when the first of them times out.
{{define "orders_at_risk"}}
SELECT count(*), min(least(deadline, turn_due)) FROM orders
WHERE status = 'PENDING'
    AND (@consumer IN ('order', turn) OR progress IS NULL AND @consumer IN ('inventory', 'payment'))
{{end}}

-- An order that awaits a step is stuck only past that step's limit. Between steps, its last change counts.
{{define "open_orders"}}
SELECT status, count(*), extract(epoch FROM now() - min(placed_at))::float8,
    count(*) FILTER (WHERE CASE
        WHEN progress IS NULL THEN placed_at < now() - @stuck_after::interval
        WHEN turn_due IS NULL THEN updated_at < now() - @stuck_after::interval
        ELSE turn_due < now() END)
FROM orders WHERE status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING')
GROUP BY status ORDER BY status DESC
{{end}}

-- How many orders await each step.
{{define "waiting_by_step"}}
SELECT turn, count(*) AS orders, count(*) FILTER (WHERE turn_due < now()) AS past_limit, min(turn_due)
FROM orders WHERE turn_due IS NOT NULL GROUP BY turn ORDER BY turn
{{end}}

-- What the books need to split the totals of some orders, where payment was not told their parts.
{{define "order_adjustments"}}
SELECT order_id, total, currency, coalesce(adjustments, adjustments_in(content))
FROM orders WHERE order_id = ANY(@ids::text[]) AND (content IS NOT NULL OR adjustments IS NOT NULL)
{{end}}

{{define "open_orders_content"}}
SELECT order_id, content FROM orders WHERE order_id = ANY(@ids::text[]) AND status NOT IN ('CONFIRMED', 'CANCELLED')
{{end}}

-- What reconcile compares, for a page of orders. With ids, only those.
-- Time spent in a step's turn does not count against an order, so one with steps is as old as its last change.
{{define "order_standings"}}
SELECT order_id, status, total, currency,
    CASE WHEN status = 'CONFIRMED' OR progress IS NOT NULL THEN updated_at ELSE placed_at END,
    returns, progress, coalesce(turn, ''), turn_due
FROM orders WHERE (@after = '' OR order_id > @after) AND (@ids::text[] IS NULL OR order_id = ANY(@ids::text[]))
ORDER BY order_id LIMIT @limit::bigint
{{end}}

-- The open orders that have been unchanged the longest, a few of each sort, so that one sort cannot hide another.
{{define "still_orders"}}
(SELECT order_id FROM orders WHERE status = 'PENDING' AND turn_due IS NULL AND updated_at < now() - @longer_than::interval
    ORDER BY updated_at LIMIT @most::bigint)
UNION (SELECT order_id FROM orders WHERE turn_due IS NOT NULL AND updated_at < now() - @longer_than::interval
    ORDER BY turn_due LIMIT @most::bigint)
UNION (SELECT order_id FROM orders WHERE status = 'CANCELLING' AND updated_at < now() - @longer_than::interval
    ORDER BY updated_at LIMIT @most::bigint)
UNION (SELECT order_id FROM orders WHERE refunding AND updated_at < now() - @longer_than::interval ORDER BY updated_at LIMIT @most::bigint)
ORDER BY order_id
{{end}}

-- The columns of an order as a list shows it.
{{define "summary"}}
order_id, status, reason, awaiting, customer_id, currency, total, returns, content IS NULL, digest, placed_at, updated_at
{{end}}

{{define "routed_summary"}}
{{template "summary"}}, coalesce(progress, '{}'), coalesce(turn, ''), turn_due
{{end}}

-- An empty argument matches all.
{{define "matches"}}
@status IN ('', status) AND @reason IN ('', reason) AND @customer IN ('', customer_id) AND (@prefix = '' OR starts_with(order_id, @prefix))
{{end}}

-- Some of an order's stock is at a location. With no allocation it is all at the default one.
{{define "leaves_from"}}
coalesce(allocation::jsonb, '[{"location": "default"}]') @> jsonb_build_array(jsonb_build_object('location', @location::text))
{{end}}

{{define "routed_orders_by_id"}}
SELECT {{template "routed_summary"}} FROM orders WHERE order_id = ANY(@ids)
{{end}}

{{define "orders_by_id"}}
SELECT {{template "summary"}} FROM orders WHERE order_id = ANY(@ids)
{{end}}

{{define "newest_among"}}
SELECT order_id, placed_at FROM orders
WHERE status IN ({{.}}) AND placed_at >= @from AND placed_at < @before AND {{template "matches"}}
    AND (@after = '' OR (placed_at, order_id) < ((SELECT o.placed_at FROM orders o WHERE o.order_id = @after), @after))
ORDER BY placed_at DESC, order_id DESC LIMIT nullif(@limit::bigint, 0)
{{end}}

-- A page of orders, newest first. Open and ended orders have indexes of their own. The inner LIMIT keeps the planner to one look-up a row.
{{define "search_orders"}}
SELECT found.* FROM (
    ({{template "newest_among" "'PENDING', 'CANCELLING', 'MANUAL_PENDING'"}})
    UNION ALL ({{template "newest_among" "'CONFIRMED', 'CANCELLED'"}})
    ORDER BY placed_at DESC, order_id DESC LIMIT nullif(@limit::bigint, 0)
) AS page, LATERAL (SELECT {{template "routed_summary"}} FROM orders WHERE order_id = page.order_id LIMIT 1) AS found
ORDER BY page.placed_at DESC, page.order_id DESC
{{end}}

-- A page of the orders that await a step, the most urgent first.
{{define "search_waiting"}}
SELECT {{template "routed_summary"}} FROM orders
WHERE turn = @step AND turn_due IS NOT NULL AND placed_at >= @from AND placed_at < @before AND {{template "matches"}}
    AND (@location::text = '' OR {{template "leaves_from"}}) AND (turn_due, order_id) > (@after_due, @after)
ORDER BY turn_due, order_id LIMIT nullif(@limit::bigint, 0)
{{end}}

-- Of an archived order's content, only the columns are left.
{{define "purchase"}}
SELECT {{template "summary"}},
    coalesce(content, json_build_object('order_id', order_id, 'customer_id', customer_id, 'currency', currency))
FROM orders WHERE order_id = @id
{{end}}

{{define "oldest_among"}}
SELECT order_id, placed_at FROM orders
WHERE status IN ({{.}}) AND {{template "matches"}}
    AND (@after = '' OR (placed_at, order_id) > ((SELECT o.placed_at FROM orders o WHERE o.order_id = @after), @after))
ORDER BY placed_at, order_id LIMIT @limit
{{end}}

-- search_orders from the other end, and only the ids.
{{define "oldest_orders"}}
SELECT order_id FROM (
    ({{template "oldest_among" "'PENDING', 'CANCELLING', 'MANUAL_PENDING'"}})
    UNION ALL ({{template "oldest_among" "'CONFIRMED', 'CANCELLED'"}})
) AS both_kinds
ORDER BY placed_at, order_id LIMIT @limit
{{end}}

-- A page of finished orders, each as the archive keeps it.
{{define "archivable_orders"}}
SELECT order_id, updated_at, json_build_object(
    'order_id', order_id, 'status', status, 'reason', reason, 'placed_at', placed_at, 'updated_at', updated_at,
    'order', content, 'returns', returns, 'progress', progress, 'allocation', allocation,
    'history', (SELECT json_agg(h) FROM (
        SELECT at, status, awaiting, note, cause, cause_id FROM history WHERE order_id = page.order_id ORDER BY seq) AS h))
FROM (
    SELECT order_id, status, reason, placed_at, updated_at, content, returns, progress, allocation,
        sum(length(content::text)) OVER (ORDER BY order_id) AS bytes
    FROM orders
    WHERE status IN ('CONFIRMED', 'CANCELLED') AND content IS NOT NULL AND updated_at < @before::timestamptz
        AND order_id > @after
    ORDER BY order_id LIMIT @orders::bigint
) AS page
WHERE bytes <= @bytes::bigint ORDER BY order_id
{{end}}

-- Drops the content and history of those orders that have not changed since they were read, and counts them.
-- It waits for no lock, so it cannot deadlock with a worker.
{{define "archive_orders"}}
WITH unchanged AS (
    SELECT order_id FROM orders JOIN unnest(@ids::text[], @read_at::timestamptz[]) AS u (order_id, updated_at) USING (order_id, updated_at)
    WHERE order_id = ANY(@ids::text[]) FOR UPDATE OF orders SKIP LOCKED
), forgotten AS (
    DELETE FROM history WHERE order_id = ANY(ARRAY(TABLE unchanged))
), emptied AS (
    UPDATE orders SET content = NULL, allocation = NULL, adjustments = adjustments_in(content)
    WHERE order_id = ANY(ARRAY(TABLE unchanged)) RETURNING order_id
)
SELECT count(*) FROM emptied
{{end}}

-- The route, and the open orders that have a step. A cancelled order undoes every step on its route, also those that it has passed.
{{define "use_of_step"}}
SELECT stages, (SELECT count(*) FROM orders WHERE progress IS NOT NULL AND status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING')
AND replace(progress::text, '\u0000', '\u0020')::jsonb -> 'route' @> jsonb_build_array(jsonb_build_object('name', @step::text)))
FROM route
{{end}}

-- The customers whose ids differ from one only in letter case.
{{define "lookalikes"}}
SELECT DISTINCT customer_id FROM orders WHERE lower(customer_id COLLATE "default") = lower(@id) AND customer_id <> @id LIMIT 10
{{end}}
