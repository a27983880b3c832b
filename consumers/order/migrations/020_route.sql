-- The route of new orders, as RONDO_ORDER_ROUTE last gave it, so that a worker without that variable skips no step.
CREATE TABLE route (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    stages   text NOT NULL
);

-- Until a worker says otherwise, it is that of the newest order.
INSERT INTO route (stages)
SELECT coalesce(string_agg(concat(name, ':' || limit_ms || 'ms'), ',' ORDER BY place), '')
FROM (SELECT progress FROM orders WHERE currency <> '' ORDER BY placed_at DESC LIMIT 1) AS newest,
    -- PostgreSQL cannot read any field of a document that has this escape.
    ROWS FROM (json_to_recordset(replace(progress::text, '\u0000', '\u0020')::json -> 'route') AS (name text, limit_ms bigint))
    WITH ORDINALITY AS stage (name, limit_ms, place);
