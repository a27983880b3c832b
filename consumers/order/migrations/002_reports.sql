-- What the operator's tools ask of these tables. The planner inlines each STABLE function, so that
-- a condition on an argument that was left empty costs nothing.

-- An order as a list shows it.
CREATE TYPE order_summary AS (
    order_id text COLLATE "C", status text, reason text, awaiting text, customer_id text COLLATE "C", currency text,
    total bigint, returns json, archived boolean, digest uuid, placed_at timestamptz, updated_at timestamptz
);

CREATE FUNCTION orders_by_id(ids text[]) RETURNS SETOF order_summary LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status, reason, awaiting, customer_id, currency,
        total, returns, content IS NULL, digest, placed_at, updated_at
    FROM orders WHERE order_id = ANY(ids);
END;

-- A page of the orders in some statuses, newest first. An empty argument matches all.
CREATE FUNCTION orders_among(
    statuses text[], with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint,
    placed_from timestamptz DEFAULT '-infinity', placed_before timestamptz DEFAULT 'infinity'
) RETURNS SETOF order_summary LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status, reason, awaiting, customer_id, currency,
        total, returns, content IS NULL, digest, placed_at, updated_at
    FROM orders
    WHERE status = ANY(statuses) AND placed_at >= placed_from AND placed_at < placed_before
        AND with_status IN ('', status) AND with_reason IN ('', reason) AND with_customer IN ('', customer_id)
        AND (id_prefix = '' OR starts_with(order_id, id_prefix))
        AND (after_id = ''
            OR (placed_at, order_id) < ((SELECT o.placed_at FROM orders o WHERE o.order_id = after_id), after_id))
    ORDER BY placed_at DESC, order_id DESC LIMIT nullif(most, 0);
END;

-- Open and ended orders have indexes of their own.
CREATE FUNCTION search_orders(
    with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint,
    placed_from timestamptz DEFAULT '-infinity', placed_before timestamptz DEFAULT 'infinity'
) RETURNS SETOF order_summary LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM orders_among('{PENDING,CANCELLING,MANUAL_PENDING}',
        with_status, with_reason, with_customer, id_prefix, after_id, most, placed_from, placed_before)
    UNION ALL
    SELECT * FROM orders_among('{CONFIRMED,CANCELLED}',
        with_status, with_reason, with_customer, id_prefix, after_id, most, placed_from, placed_before)
    ORDER BY placed_at DESC, order_id DESC LIMIT nullif(most, 0);
END;

-- All that an order is decided on. Of an archived order's content, only the columns are left.
CREATE FUNCTION order_state(id text) RETURNS TABLE (
    status text, awaiting text, reason text, content json, total bigint, currency text, digest uuid,
    deadline timestamptz, returns json, archived boolean
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT status, awaiting, reason,
        coalesce(content, json_build_object('order_id', order_id, 'customer_id', customer_id, 'currency', currency)),
        total, currency, digest, deadline, returns, content IS NULL
    FROM orders WHERE order_id = id;
END;

CREATE FUNCTION order_history(id text)
RETURNS TABLE (at timestamptz, status text, awaiting text, note text, cause text, cause_id text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT at, status, awaiting, note, cause, cause_id FROM history WHERE order_id = id ORDER BY seq;
END;

CREATE FUNCTION refunding_orders(stuck_after interval) RETURNS TABLE (orders bigint, stuck bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT count(*), count(*) FILTER (WHERE updated_at < now() - stuck_after) FROM orders WHERE refunding;
END;

CREATE FUNCTION count_archivable(changed_before timestamptz) RETURNS TABLE (orders bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT count(*) FROM orders
    WHERE status IN ('CONFIRMED', 'CANCELLED') AND content IS NOT NULL AND updated_at < changed_before;
END;

-- What an archived order keeps of its content, for the books. It is null if the first release archived it.
ALTER TABLE orders ADD COLUMN adjustments json;

-- PostgreSQL reads no member of a document that has the escape of a zero byte, as metadata may.
CREATE FUNCTION adjustments_in(content json) RETURNS json LANGUAGE sql IMMUTABLE STRICT
RETURN coalesce(replace(content::text, '\u0000', '\u0020')::json -> 'adjustments', '[]');

-- Drops the content and history of those orders that have not changed since they were read, and counts them.
-- It waits for no lock, so it cannot deadlock with a worker.
CREATE FUNCTION archive_orders(ids text[], read_at timestamptz[]) RETURNS bigint LANGUAGE sql
BEGIN ATOMIC
    WITH unchanged AS (
        SELECT order_id FROM orders JOIN unnest(ids, read_at) AS u (order_id, updated_at) USING (order_id, updated_at)
        WHERE order_id = ANY(ids) FOR UPDATE OF orders SKIP LOCKED
    ), forgotten AS (
        DELETE FROM history WHERE order_id = ANY(ARRAY(TABLE unchanged))
    ), emptied AS (
        UPDATE orders SET content = NULL, allocation = NULL, adjustments = adjustments_in(content)
        WHERE order_id = ANY(ARRAY(TABLE unchanged)) RETURNING order_id
    )
    SELECT count(*) FROM emptied;
END;
