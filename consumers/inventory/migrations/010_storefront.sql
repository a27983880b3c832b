-- Where to find each change to a SKU's available units among stock_changes(), which alone says what it was.
-- Triggers fill it, so that it misses nothing that a released worker writes. They run under the SKU's lock,
-- so its ids follow its commits. A sale leaves the available units as they are, and costs no row here.
CREATE TABLE stock_index (
    id       bigint GENERATED ALWAYS AS IDENTITY,
    at       timestamptz NOT NULL,
    sku      text COLLATE "C" NOT NULL,
    cause    text NOT NULL,
    refs     text[] COLLATE "C" NOT NULL, -- a batch's orders share a row
    location text COLLATE "C" -- only of a movement, whose reference may be used at others too
);

-- A reservation can be released in the batch that makes it.
CREATE FUNCTION index_reservations() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT created_at, sku, 'reserved', array_agg(order_id)
    FROM added, json_to_recordset(items) AS item (sku text) GROUP BY created_at, sku
    UNION ALL
    SELECT updated_at, sku, 'released', ARRAY[order_id]
    FROM added, json_to_recordset(items) AS item (sku text) WHERE status = 'RELEASED';
    RETURN NULL;
END $$;

CREATE FUNCTION index_release() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT new.updated_at, sku, 'released', ARRAY[new.order_id] FROM json_to_recordset(new.items) AS item (sku text);
    RETURN NULL;
END $$;

CREATE FUNCTION index_restocks() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT DISTINCT (restock->>'at')::timestamptz, sku, 'return', ARRAY[new.order_id]
    FROM json_array_elements(new.restocks) WITH ORDINALITY AS r (restock, number),
        json_to_recordset(restock->'items') AS item (sku text)
    WHERE number > coalesce(json_array_length(old.restocks), 0)
        AND restock->>'at' IS NOT NULL; -- a damaged row is for reconcile to find, and must not stop the writes
    RETURN NULL;
END $$;

CREATE FUNCTION index_movements() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs, location)
    SELECT at, sku, CASE refusal WHEN '' THEN kind ELSE 'refused' END, ARRAY[reference],
        coalesce(to_json(added)->>'location', 'default') -- stock_movements has no such column
    FROM added;
    RETURN NULL;
END $$;

CREATE FUNCTION index_transfers() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT at, sku, CASE refusal WHEN '' THEN 'transfer' ELSE 'refused' END, ARRAY[reference] FROM added;
    RETURN NULL;
END $$;

CREATE TRIGGER index_reservations AFTER INSERT ON reservations REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION index_reservations();
CREATE TRIGGER index_release AFTER UPDATE ON reservations
    FOR EACH ROW WHEN (new.status = 'RELEASED' AND old.status <> 'RELEASED') EXECUTE FUNCTION index_release();
CREATE TRIGGER index_restocks AFTER UPDATE ON reservations
    FOR EACH ROW WHEN (new.restocks IS NOT NULL) EXECUTE FUNCTION index_restocks();
CREATE TRIGGER index_movements AFTER INSERT ON stock_movements REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION index_movements();
CREATE TRIGGER index_movements AFTER INSERT ON located_movements REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION index_movements();
CREATE TRIGGER index_transfers AFTER INSERT ON stock_transfers REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION index_transfers();

-- Index what is stored already. At one time, a reservation comes before its release.
INSERT INTO stock_index (at, sku, cause, location, refs)
SELECT at, sku, cause, CASE WHEN cause IN ('delivery', 'adjustment', 'count', 'refused') THEN location END AS only_at,
    array_agg(DISTINCT reference)
FROM stock_changes() WHERE cause NOT IN ('sold', 'settled_outside', 'written_off') AND at IS NOT NULL
GROUP BY at, sku, cause, only_at ORDER BY at, cause <> 'reserved';

ALTER TABLE stock_index ADD PRIMARY KEY (sku, id);

-- A SKU's changes at one location, or at all. The rows of one change share their available_after.
CREATE FUNCTION stock_history(with_sku text, with_location text, most bigint) RETURNS TABLE (
    at timestamptz, cause text, reference text, note text,
    available bigint, reserved bigint, sold bigint, removed bigint, available_after bigint, location text
) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT at, cause, reference, note, available, reserved, sold, removed,
        (sum(available) OVER (ORDER BY at, reference COLLATE "C", sign(reserved) DESC, note))::bigint, location
    FROM stock_changes() WHERE sku = with_sku AND with_location IN ('', location)
        AND reference = ANY(ARRAY(SELECT unnest(refs) FROM stock_index i WHERE i.sku = with_sku))
    ORDER BY at DESC, reference COLLATE "C" DESC, sign(reserved), note DESC, location COLLATE "C" LIMIT nullif(most, 0);
END;
