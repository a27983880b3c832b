CREATE SCHEMA rondo_dispatch;
CREATE SCHEMA rondo_fraud;
CREATE SCHEMA rondo_inventory;
CREATE SCHEMA rondo_notify;
CREATE SCHEMA rondo_order;
CREATE SCHEMA rondo_payment;
CREATE TYPE rondo_dispatch.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_fraud.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_inventory.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_notify.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_order.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_order.order_summary AS (
	order_id text COLLATE pg_catalog."C",
	status text,
	reason text,
	awaiting text,
	customer_id text COLLATE pg_catalog."C",
	currency text,
	total bigint,
	returns json,
	archived boolean,
	digest uuid,
	placed_at timestamp with time zone,
	updated_at timestamp with time zone
);
CREATE TYPE rondo_payment.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE FUNCTION rondo_dispatch.consumer_stop_old_copies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_dispatch', 'public'
    AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' THEN
        IF EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
            RAISE EXCEPTION '%', why;
        END IF;
        IF EXISTS (SELECT FROM consumer WHERE bundles) THEN
            PERFORM pg_advisory_xact_lock(hashtext(current_schema()), stripe) FROM generate_series(0, 239) AS stripe;
            IF EXISTS (SELECT FROM outbox WHERE topic = '(bundle)') THEN
                RAISE EXCEPTION 'the outbox has records that only a newer version can send; this one can start once they are sent';
            END IF;
        END IF;
        PERFORM set_config('rondo.old_copy', 'starting', true); -- for the update that its insert becomes
    END IF;
    IF current_setting('rondo.old_copy', true) = 'starting' THEN
        NEW.bundles = false;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_dispatch.parked_mark_follower() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_dispatch', 'public'
    AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM parked WHERE key = NEW.key);
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_dispatch.parked_promote() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_dispatch', 'public'
    AS $$
BEGIN
    UPDATE parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_dispatch.replays_note_progress() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        NEW.ranges = NEW.remaining;
    END IF;
    NEW.moved_at = now();
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_dispatch.rondo_end_sending() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET search_path TO 'rondo_dispatch', 'pg_temp'
    AS $$
BEGIN
    DELETE FROM rondo_sending WHERE ctid = NEW.ctid;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_dispatch.rondo_pack(part text) RETURNS bytea
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    bytes  CONSTANT bytea = convert_to(part, 'UTF8');
    rest   int = length(bytes);
    varint bytea = '';
BEGIN
    WHILE rest >= 128 LOOP
        varint = varint || set_byte('\x00', 0, rest % 128 + 128);
        rest = rest / 128;
    END LOOP;
    RETURN varint || set_byte('\x00', 0, rest) || bytes;
END $$;
CREATE TABLE rondo_dispatch.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone,
    held_until timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_dispatch.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_dispatch.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE FUNCTION rondo_dispatch.rondo_reserve_ids(records integer) RETURNS bytea
    LANGUAGE sql SECURITY DEFINER
    BEGIN ATOMIC
 SELECT string_agg(int8send(nextval('rondo_dispatch.outbox_id_seq'::regclass)), '\x'::bytea) AS string_agg
    FROM generate_series(1, rondo_reserve_ids.records) generate_series(generate_series);
END;
CREATE FUNCTION rondo_dispatch.send(topic text, key text, value bytea, headers jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'rondo_dispatch', 'pg_temp'
    AS $_$
DECLARE
    max_bytes CONSTANT int = 900 * 1024; -- events.MaxRecordBytes, counted as Record.Size counts
    key_bytes CONSTANT bytea = convert_to(key, 'UTF8');
    allowed   CONSTANT jsonb = (SELECT publishes FROM consumer);
    size      bigint = 32 + coalesce(length(key_bytes), 0) + coalesce(length(value), 0);
    packed    bytea;
    header_bytes bigint;
BEGIN
    IF NOT coalesce(allowed ? topic, false) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s does not publish the topic %L, only %s', current_schema(), left(topic, 250), allowed),
            HINT = 'Write the topic as it is written after --publishes.';
    END IF;
    IF jsonb_typeof(headers) <> 'object' OR headers @? 'strict $.* ? (@.type() != "string")' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'headers must be a JSON object of strings, such as {"type": "signed-up"}';
    END IF;
    SELECT coalesce(string_agg(rondo_pack(h.key) || rondo_pack(h.value), ''), ''),
           coalesce(sum(8 + octet_length(h.key) + octet_length(h.value)), 0)
    INTO packed, header_bytes FROM jsonb_each_text(headers) AS h;
    size = size + header_bytes;
    IF size > max_bytes THEN
        RAISE program_limit_exceeded USING MESSAGE = format('the record is %s bytes, over the limit of %s', size, max_bytes);
    END IF;
    IF key IS NOT NULL THEN
        INSERT INTO rondo_sending VALUES (hashtextextended(key, 0)) ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO outbox (topic, key, value, headers) VALUES (send.topic, key_bytes, send.value, packed);
    -- As outbox.Notify does. A transaction that has notified cannot be prepared for a two-phase commit.
    PERFORM pg_notify(current_schema(), '')
    WHERE current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(hashtext(current_schema()));
END $_$;
CREATE TABLE rondo_dispatch.turns (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    record json NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    owes_undo boolean DEFAULT false NOT NULL
);
CREATE FUNCTION rondo_dispatch.turn_standings(ids text[]) RETURNS TABLE(order_id text, status text, owes_undo boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT turns.order_id,
     turns.status,
     turns.owes_undo
    FROM rondo_dispatch.turns
   WHERE (turns.order_id = ANY (turn_standings.ids));
END;
CREATE FUNCTION rondo_fraud.consumer_stop_old_copies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_fraud', 'public'
    AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' THEN
        IF EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
            RAISE EXCEPTION '%', why;
        END IF;
        IF EXISTS (SELECT FROM consumer WHERE bundles) THEN
            PERFORM pg_advisory_xact_lock(hashtext(current_schema()), stripe) FROM generate_series(0, 239) AS stripe;
            IF EXISTS (SELECT FROM outbox WHERE topic = '(bundle)') THEN
                RAISE EXCEPTION 'the outbox has records that only a newer version can send; this one can start once they are sent';
            END IF;
        END IF;
        PERFORM set_config('rondo.old_copy', 'starting', true); -- for the update that its insert becomes
    END IF;
    IF current_setting('rondo.old_copy', true) = 'starting' THEN
        NEW.bundles = false;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_fraud.parked_mark_follower() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_fraud', 'public'
    AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM parked WHERE key = NEW.key);
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_fraud.parked_promote() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_fraud', 'public'
    AS $$
BEGIN
    UPDATE parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_fraud.replays_note_progress() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        NEW.ranges = NEW.remaining;
    END IF;
    NEW.moved_at = now();
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_fraud.rondo_end_sending() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET search_path TO 'rondo_fraud', 'pg_temp'
    AS $$
BEGIN
    DELETE FROM rondo_sending WHERE ctid = NEW.ctid;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_fraud.rondo_pack(part text) RETURNS bytea
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    bytes  CONSTANT bytea = convert_to(part, 'UTF8');
    rest   int = length(bytes);
    varint bytea = '';
BEGIN
    WHILE rest >= 128 LOOP
        varint = varint || set_byte('\x00', 0, rest % 128 + 128);
        rest = rest / 128;
    END LOOP;
    RETURN varint || set_byte('\x00', 0, rest) || bytes;
END $$;
CREATE TABLE rondo_fraud.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone,
    held_until timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_fraud.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_fraud.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE FUNCTION rondo_fraud.rondo_reserve_ids(records integer) RETURNS bytea
    LANGUAGE sql SECURITY DEFINER
    BEGIN ATOMIC
 SELECT string_agg(int8send(nextval('rondo_fraud.outbox_id_seq'::regclass)), '\x'::bytea) AS string_agg
    FROM generate_series(1, rondo_reserve_ids.records) generate_series(generate_series);
END;
CREATE FUNCTION rondo_fraud.send(topic text, key text, value bytea, headers jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'rondo_fraud', 'pg_temp'
    AS $_$
DECLARE
    max_bytes CONSTANT int = 900 * 1024; -- events.MaxRecordBytes, counted as Record.Size counts
    key_bytes CONSTANT bytea = convert_to(key, 'UTF8');
    allowed   CONSTANT jsonb = (SELECT publishes FROM consumer);
    size      bigint = 32 + coalesce(length(key_bytes), 0) + coalesce(length(value), 0);
    packed    bytea;
    header_bytes bigint;
BEGIN
    IF NOT coalesce(allowed ? topic, false) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s does not publish the topic %L, only %s', current_schema(), left(topic, 250), allowed),
            HINT = 'Write the topic as it is written after --publishes.';
    END IF;
    IF jsonb_typeof(headers) <> 'object' OR headers @? 'strict $.* ? (@.type() != "string")' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'headers must be a JSON object of strings, such as {"type": "signed-up"}';
    END IF;
    SELECT coalesce(string_agg(rondo_pack(h.key) || rondo_pack(h.value), ''), ''),
           coalesce(sum(8 + octet_length(h.key) + octet_length(h.value)), 0)
    INTO packed, header_bytes FROM jsonb_each_text(headers) AS h;
    size = size + header_bytes;
    IF size > max_bytes THEN
        RAISE program_limit_exceeded USING MESSAGE = format('the record is %s bytes, over the limit of %s', size, max_bytes);
    END IF;
    IF key IS NOT NULL THEN
        INSERT INTO rondo_sending VALUES (hashtextextended(key, 0)) ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO outbox (topic, key, value, headers) VALUES (send.topic, key_bytes, send.value, packed);
    -- As outbox.Notify does. A transaction that has notified cannot be prepared for a two-phase commit.
    PERFORM pg_notify(current_schema(), '')
    WHERE current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(hashtext(current_schema()));
END $_$;
CREATE TABLE rondo_fraud.turns (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    record json NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    owes_undo boolean DEFAULT false NOT NULL
);
CREATE FUNCTION rondo_fraud.turn_standings(ids text[]) RETURNS TABLE(order_id text, status text, owes_undo boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT turns.order_id,
     turns.status,
     turns.owes_undo
    FROM rondo_fraud.turns
   WHERE (turns.order_id = ANY (turn_standings.ids));
END;
CREATE FUNCTION rondo_inventory.located_items(items json, allocation json) RETURNS TABLE(location text, sku text, quantity bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT 'default'::text AS text,
     item.sku,
     item.quantity
    FROM json_to_recordset(located_items.items) item(sku text, quantity bigint)
   WHERE (located_items.allocation IS NULL)
 UNION ALL
  SELECT shipment.location,
     item.sku,
     item.quantity
    FROM json_to_recordset(located_items.allocation) shipment(location text, items json),
     LATERAL json_to_recordset(shipment.items) item(sku text, quantity bigint)
   WHERE (located_items.allocation IS NOT NULL);
END;
CREATE TABLE rondo_inventory.located_movements (
    reference text NOT NULL COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    asked bigint NOT NULL,
    change bigint NOT NULL,
    reason text NOT NULL,
    actor text NOT NULL,
    refusal text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    location text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT known_kind CHECK ((kind = ANY (ARRAY['delivery'::text, 'adjustment'::text, 'count'::text]))),
    CONSTRAINT located_movements_location_check CHECK ((location <> 'default'::text))
);
CREATE TABLE rondo_inventory.stock_movements (
    reference text NOT NULL COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    asked bigint NOT NULL,
    change bigint NOT NULL,
    reason text NOT NULL,
    actor text NOT NULL,
    refusal text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_kind CHECK ((kind = ANY (ARRAY['delivery'::text, 'adjustment'::text, 'count'::text])))
);
CREATE VIEW rondo_inventory.movements AS
 SELECT stock_movements.reference,
    stock_movements.sku,
    ('default'::text COLLATE "C") AS location,
    stock_movements.kind,
    stock_movements.asked,
    stock_movements.change,
    stock_movements.reason,
    stock_movements.actor,
    stock_movements.refusal,
    stock_movements.at
   FROM rondo_inventory.stock_movements
UNION ALL
 SELECT located_movements.reference,
    located_movements.sku,
    located_movements.location,
    located_movements.kind,
    located_movements.asked,
    located_movements.change,
    located_movements.reason,
    located_movements.actor,
    located_movements.refusal,
    located_movements.at
   FROM rondo_inventory.located_movements;
CREATE TABLE rondo_inventory.reservations (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    items json,
    short json,
    resolution json,
    restocks json,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    allocation json,
    refusal text DEFAULT ''::text NOT NULL,
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['RESERVED'::text, 'REJECTED'::text, 'SOLD'::text, 'RELEASED'::text, 'SETTLED_OUTSIDE'::text, 'WRITTEN_OFF'::text])))
);
CREATE TABLE rondo_inventory.stock_transfers (
    reference text NOT NULL COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    quantity bigint NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    actor text NOT NULL,
    refusal text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION rondo_inventory.stock_changes() RETURNS TABLE(sku text, at timestamp with time zone, cause text, reference text, note text, available bigint, reserved bigint, sold bigint, removed bigint, location text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT movements.sku,
     movements.at,
         CASE movements.refusal
             WHEN ''::text THEN movements.kind
             ELSE 'refused'::text
         END AS "case",
     movements.reference,
     concat_ws(': '::text, NULLIF(movements.actor, ''::text), NULLIF(movements.reason, ''::text), NULLIF(movements.refusal, ''::text)) AS concat_ws,
     movements.change,
     (0)::bigint AS int8,
     (0)::bigint AS int8,
     (0)::bigint AS int8,
     movements.location
    FROM rondo_inventory.movements
 UNION ALL
  SELECT stock_transfers.sku,
     stock_transfers.at,
         CASE stock_transfers.refusal
             WHEN ''::text THEN 'transfer'::text
             ELSE 'refused'::text
         END AS "case",
     stock_transfers.reference,
     concat_ws(': '::text, NULLIF(stock_transfers.actor, ''::text), ((stock_transfers.source || ' to '::text) || stock_transfers.destination), NULLIF(stock_transfers.reason, ''::text), NULLIF(stock_transfers.refusal, ''::text)) AS concat_ws,
         CASE stock_transfers.refusal
             WHEN ''::text THEN side.change
             ELSE (0)::bigint
         END AS "case",
     (0)::bigint AS int8,
     (0)::bigint AS int8,
     (0)::bigint AS int8,
     side.location
    FROM rondo_inventory.stock_transfers,
     LATERAL ( VALUES (stock_transfers.source,(- stock_transfers.quantity)), (stock_transfers.destination,stock_transfers.quantity)) side(location, change)
   WHERE ((stock_transfers.refusal = ''::text) OR (side.location = stock_transfers.source))
 UNION ALL
  SELECT (item.sku COLLATE "C") AS sku,
     step.at,
     step.cause,
     reservations.order_id,
     step.note,
     step.available,
     step.reserved,
     step.sold,
     (- ((step.available + step.reserved) + step.sold)),
     (item.location COLLATE "C") AS location
    FROM rondo_inventory.reservations,
     LATERAL rondo_inventory.located_items(reservations.items, reservations.allocation) item(location, sku, quantity),
     LATERAL ( VALUES (true,reservations.created_at,'reserved'::text,''::text,(- item.quantity),item.quantity,0), ((reservations.status <> 'RESERVED'::text),reservations.updated_at,lower(reservations.status),concat_ws(': '::text, (reservations.resolution ->> 'by'::text), (reservations.resolution ->> 'note'::text)),(((reservations.status = 'RELEASED'::text))::integer * item.quantity),(- item.quantity),(((reservations.status = 'SOLD'::text))::integer * item.quantity))) step(happened, at, cause, note, available, reserved, sold)
   WHERE step.happened
 UNION ALL
  SELECT (item.sku COLLATE "C") AS sku,
     restock.at,
     'return'::text,
     reservations.order_id,
     restock.reference,
     (side.available * item.quantity),
     (0)::bigint AS int8,
     (side.sold * item.quantity),
     (0)::bigint AS int8,
     (side.location COLLATE "C") AS location
    FROM rondo_inventory.reservations,
     LATERAL json_to_recordset(reservations.restocks) restock(reference text, items json, at timestamp with time zone, "from" json, location text),
     LATERAL rondo_inventory.located_items(restock.items, restock."from") item(location, sku, quantity),
     LATERAL ( SELECT COALESCE((restock.location <> item.location), false) AS elsewhere) went,
     LATERAL ( VALUES (true,item.location,((NOT went.elsewhere))::integer,'-1'::integer), (went.elsewhere,restock.location,1,0)) side(happened, location, available, sold)
   WHERE ((reservations.restocks IS NOT NULL) AND side.happened);
END;
CREATE TABLE rondo_inventory.stock (
    sku text NOT NULL COLLATE pg_catalog."C",
    available bigint NOT NULL,
    reserved bigint NOT NULL,
    sold bigint NOT NULL,
    removed bigint NOT NULL,
    owing boolean DEFAULT false NOT NULL,
    locations jsonb,
    CONSTRAINT counts_not_negative CHECK (((reserved >= 0) AND (sold >= 0) AND (removed >= 0))),
    CONSTRAINT never_oversold CHECK (((available >= 0) OR owing))
)
WITH (fillfactor='40');
CREATE VIEW rondo_inventory.located_stock AS
 SELECT stock.sku,
    ('default'::text COLLATE "C") AS location,
    stock.available,
    stock.reserved,
    stock.sold,
    stock.removed
   FROM rondo_inventory.stock
  WHERE (stock.locations IS NULL)
UNION ALL
 SELECT stock.sku,
    (place.key COLLATE "C") AS location,
    level.available,
    level.reserved,
    level.sold,
    level.removed
   FROM rondo_inventory.stock,
    LATERAL jsonb_each(stock.locations) place(key, value),
    LATERAL jsonb_to_record(place.value) level(available bigint, reserved bigint, sold bigint, removed bigint);
CREATE TABLE rondo_inventory.locations (
    location text NOT NULL COLLATE pg_catalog."C",
    priority bigint NOT NULL,
    closed boolean NOT NULL
);
CREATE FUNCTION rondo_inventory.audit_stock() RETURNS TABLE(subject text, detail text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 WITH history AS (
          SELECT stock_changes.sku,
             stock_changes.location,
             sum(stock_changes.available) AS available,
             sum(stock_changes.reserved) AS reserved,
             sum(stock_changes.sold) AS sold,
             sum(stock_changes.removed) AS removed
            FROM rondo_inventory.stock_changes() stock_changes(sku, at, cause, reference, note, available, reserved, sold, removed, location)
           WHERE (stock_changes.cause <> 'refused'::text)
           GROUP BY stock_changes.sku, stock_changes.location
         ), several AS (
          SELECT (count(*) > 1) AS sites
            FROM rondo_inventory.locations
         ), wanted AS (
          SELECT history.sku,
             ''::text AS location,
             sum(history.available) AS available,
             sum(history.reserved) AS reserved,
             sum(history.sold) AS sold,
             sum(history.removed) AS removed
            FROM history
           GROUP BY history.sku
         UNION ALL
          SELECT history.sku,
             history.location,
             history.available,
             history.reserved,
             history.sold,
             history.removed
            FROM history,
             several
           WHERE several.sites
         ), counted AS (
          SELECT stock.sku,
             ''::text AS location,
             stock.available,
             stock.reserved,
             stock.sold,
             stock.removed
            FROM rondo_inventory.stock
         UNION ALL
          SELECT located_stock.sku,
             located_stock.location,
             located_stock.available,
             located_stock.reserved,
             located_stock.sold,
             located_stock.removed
            FROM rondo_inventory.located_stock,
             several
           WHERE several.sites
         )
  SELECT sku,
     format('%savailable, reserved, sold and removed are %s, but the history gives %s'::text, (('at '::text || NULLIF(location, ''::text)) || ', '::text), compared.counters, compared.sums) AS format
    FROM (counted s
      FULL JOIN wanted h USING (sku, location)),
     LATERAL ( SELECT (ROW(COALESCE(s.available, (0)::bigint), COALESCE(s.reserved, (0)::bigint), COALESCE(s.sold, (0)::bigint), COALESCE(s.removed, (0)::bigint)))::text AS counters,
             (ROW(COALESCE(h.available, (0)::numeric), COALESCE(h.reserved, (0)::numeric), COALESCE(h.sold, (0)::numeric), COALESCE(h.removed, (0)::numeric)))::text AS sums) compared
   WHERE ((s.available < 0) OR (compared.counters <> compared.sums) OR ((location = ''::text) AND ((s.sku IS NULL) OR (h.sku IS NULL))))
   ORDER BY sku, location;
END;
CREATE FUNCTION rondo_inventory.consumer_stop_old_copies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' THEN
        IF EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
            RAISE EXCEPTION '%', why;
        END IF;
        IF EXISTS (SELECT FROM consumer WHERE bundles) THEN
            PERFORM pg_advisory_xact_lock(hashtext(current_schema()), stripe) FROM generate_series(0, 239) AS stripe;
            IF EXISTS (SELECT FROM outbox WHERE topic = '(bundle)') THEN
                RAISE EXCEPTION 'the outbox has records that only a newer version can send; this one can start once they are sent';
            END IF;
        END IF;
        PERFORM set_config('rondo.old_copy', 'starting', true); -- for the update that its insert becomes
    END IF;
    IF current_setting('rondo.old_copy', true) = 'starting' THEN
        NEW.bundles = false;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_inventory.count_differences(skus text[], places text[], quantities bigint[]) RETURNS TABLE(sku text, location text, available bigint, reserved bigint, sold bigint, removed bigint, counted bigint, change bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT c.sku,
     c.location,
     COALESCE(located_stock.available, (0)::bigint) AS "coalesce",
     COALESCE(located_stock.reserved, (0)::bigint) AS "coalesce",
     COALESCE(located_stock.sold, (0)::bigint) AS "coalesce",
     COALESCE(located_stock.removed, (0)::bigint) AS "coalesce",
     c.counted,
     difference.change
    FROM (UNNEST(count_differences.skus, count_differences.places, count_differences.quantities) c(sku, location, counted)
      LEFT JOIN rondo_inventory.located_stock USING (sku, location)),
     LATERAL ( SELECT (c.counted - COALESCE((located_stock.available + located_stock.reserved), (0)::bigint)) AS change) difference
   WHERE (difference.change <> 0)
   ORDER BY c.sku, c.location;
END;
CREATE FUNCTION rondo_inventory.index_movements() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs, location)
    SELECT at, sku, CASE refusal WHEN '' THEN kind ELSE 'refused' END, ARRAY[reference],
        coalesce(to_json(added)->>'location', 'default') -- stock_movements has no such column
    FROM added;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_inventory.index_release() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT new.updated_at, sku, 'released', ARRAY[new.order_id] FROM json_to_recordset(new.items) AS item (sku text);
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_inventory.index_reservations() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT created_at, sku, 'reserved', array_agg(order_id)
    FROM added, json_to_recordset(items) AS item (sku text) GROUP BY created_at, sku
    UNION ALL
    SELECT updated_at, sku, 'released', ARRAY[order_id]
    FROM added, json_to_recordset(items) AS item (sku text) WHERE status = 'RELEASED';
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_inventory.index_restocks() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT DISTINCT (restock->>'at')::timestamptz, sku, 'return', ARRAY[new.order_id]
    FROM json_array_elements(new.restocks) WITH ORDINALITY AS r (restock, number),
        json_to_recordset(restock->'items') AS item (sku text)
    WHERE number > coalesce(json_array_length(old.restocks), 0)
        AND restock->>'at' IS NOT NULL; -- a damaged row is for reconcile to find, and must not stop the writes
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_inventory.index_transfers() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
BEGIN
    INSERT INTO stock_index (at, sku, cause, refs)
    SELECT at, sku, CASE refusal WHEN '' THEN 'transfer' ELSE 'refused' END, ARRAY[reference] FROM added;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_inventory.location_list() RETURNS TABLE(location text, priority bigint, closed boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT locations.location,
     locations.priority,
     locations.closed
    FROM rondo_inventory.locations
   ORDER BY locations.priority, locations.location;
END;
CREATE FUNCTION rondo_inventory.parked_mark_follower() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM parked WHERE key = NEW.key);
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_inventory.parked_promote() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_inventory', 'public'
    AS $$
BEGIN
    UPDATE parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;
CREATE TABLE rondo_inventory.location_changes (
    location text NOT NULL COLLATE pg_catalog."C",
    reference text NOT NULL COLLATE pg_catalog."C",
    priority bigint NOT NULL,
    closed boolean NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION rondo_inventory.predates_locations(with_reference text) RETURNS boolean
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT ((EXISTS ( SELECT
            FROM rondo_inventory.migrations first,
             rondo_inventory.migrations later
           WHERE ((first.name ~~ '%001_stock%'::text) AND (later.name ~~ '%002_locations%'::text) AND (first.applied_at < later.applied_at)))) AND (EXISTS ( SELECT
            FROM rondo_inventory.stock_movements
           WHERE ((stock_movements.reference = predates_locations.with_reference) AND (stock_movements.at < COALESCE(( SELECT min(location_changes.at) AS min
                    FROM rondo_inventory.location_changes), 'infinity'::timestamp with time zone))))));
END;
CREATE FUNCTION rondo_inventory.receipts(with_reference text, pattern text) RETURNS TABLE(reference text, key text, amount bigint, kind text, refusal text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT movements.reference,
     concat_ws('
'::text, movements.sku, NULLIF(movements.location, 'default'::text)) AS concat_ws,
     movements.asked,
     movements.kind,
     movements.refusal
    FROM rondo_inventory.movements
   WHERE ((movements.reference = receipts.with_reference) OR ((receipts.pattern <> ''::text) AND (movements.reference ~~ receipts.pattern)));
END;
CREATE FUNCTION rondo_inventory.replays_note_progress() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        NEW.ranges = NEW.remaining;
    END IF;
    NEW.moved_at = now();
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_inventory.reservation_standings(after_id text, ids text[], most bigint) RETURNS TABLE(order_id text, status text, restocks json)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT reservations.order_id,
     reservations.status,
     reservations.restocks
    FROM rondo_inventory.reservations
   WHERE (((reservation_standings.after_id = ''::text) OR (reservations.order_id > reservation_standings.after_id)) AND ((reservation_standings.ids IS NULL) OR (reservations.order_id = ANY (reservation_standings.ids))))
   ORDER BY reservations.order_id
  LIMIT reservation_standings.most;
END;
CREATE FUNCTION rondo_inventory.reservation_state(id text) RETURNS TABLE(status text, items json, short json, resolution json, restocks json, created_at timestamp with time zone, updated_at timestamp with time zone, allocation json, refusal text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT reservations.status,
     reservations.items,
     reservations.short,
     COALESCE(reservations.resolution, '{}'::json) AS "coalesce",
     reservations.restocks,
     reservations.created_at,
     reservations.updated_at,
     reservations.allocation,
     reservations.refusal
    FROM rondo_inventory.reservations
   WHERE (reservations.order_id = reservation_state.id);
END;
CREATE FUNCTION rondo_inventory.rondo_end_sending() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET search_path TO 'rondo_inventory', 'pg_temp'
    AS $$
BEGIN
    DELETE FROM rondo_sending WHERE ctid = NEW.ctid;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_inventory.rondo_pack(part text) RETURNS bytea
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    bytes  CONSTANT bytea = convert_to(part, 'UTF8');
    rest   int = length(bytes);
    varint bytea = '';
BEGIN
    WHILE rest >= 128 LOOP
        varint = varint || set_byte('\x00', 0, rest % 128 + 128);
        rest = rest / 128;
    END LOOP;
    RETURN varint || set_byte('\x00', 0, rest) || bytes;
END $$;
CREATE TABLE rondo_inventory.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone,
    held_until timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_inventory.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE FUNCTION rondo_inventory.rondo_reserve_ids(records integer) RETURNS bytea
    LANGUAGE sql SECURITY DEFINER
    BEGIN ATOMIC
 SELECT string_agg(int8send(nextval('rondo_inventory.outbox_id_seq'::regclass)), '\x'::bytea) AS string_agg
    FROM generate_series(1, rondo_reserve_ids.records) generate_series(generate_series);
END;
CREATE FUNCTION rondo_inventory.send(topic text, key text, value bytea, headers jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'rondo_inventory', 'pg_temp'
    AS $_$
DECLARE
    max_bytes CONSTANT int = 900 * 1024; -- events.MaxRecordBytes, counted as Record.Size counts
    key_bytes CONSTANT bytea = convert_to(key, 'UTF8');
    allowed   CONSTANT jsonb = (SELECT publishes FROM consumer);
    size      bigint = 32 + coalesce(length(key_bytes), 0) + coalesce(length(value), 0);
    packed    bytea;
    header_bytes bigint;
BEGIN
    IF NOT coalesce(allowed ? topic, false) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s does not publish the topic %L, only %s', current_schema(), left(topic, 250), allowed),
            HINT = 'Write the topic as it is written after --publishes.';
    END IF;
    IF jsonb_typeof(headers) <> 'object' OR headers @? 'strict $.* ? (@.type() != "string")' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'headers must be a JSON object of strings, such as {"type": "signed-up"}';
    END IF;
    SELECT coalesce(string_agg(rondo_pack(h.key) || rondo_pack(h.value), ''), ''),
           coalesce(sum(8 + octet_length(h.key) + octet_length(h.value)), 0)
    INTO packed, header_bytes FROM jsonb_each_text(headers) AS h;
    size = size + header_bytes;
    IF size > max_bytes THEN
        RAISE program_limit_exceeded USING MESSAGE = format('the record is %s bytes, over the limit of %s', size, max_bytes);
    END IF;
    IF key IS NOT NULL THEN
        INSERT INTO rondo_sending VALUES (hashtextextended(key, 0)) ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO outbox (topic, key, value, headers) VALUES (send.topic, key_bytes, send.value, packed);
    -- As outbox.Notify does. A transaction that has notified cannot be prepared for a two-phase commit.
    PERFORM pg_notify(current_schema(), '')
    WHERE current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(hashtext(current_schema()));
END $_$;
CREATE FUNCTION rondo_inventory.stock_by_location(with_sku text, with_location text, most bigint) RETURNS TABLE(sku text, location text, available bigint, reserved bigint, sold bigint, removed bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT located_stock.sku,
     located_stock.location,
     located_stock.available,
     located_stock.reserved,
     located_stock.sold,
     located_stock.removed
    FROM rondo_inventory.located_stock
   WHERE (((stock_by_location.with_sku = ''::text) OR (stock_by_location.with_sku = located_stock.sku)) AND ((stock_by_location.with_location = ''::text) OR (stock_by_location.with_location = located_stock.location)))
   ORDER BY located_stock.sku, located_stock.location
  LIMIT NULLIF(stock_by_location.most, 0);
END;
CREATE TABLE rondo_inventory.stock_index (
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    sku text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL,
    refs text[] NOT NULL COLLATE pg_catalog."C",
    location text COLLATE pg_catalog."C"
);
CREATE FUNCTION rondo_inventory.stock_history(with_sku text, with_location text, most bigint) RETURNS TABLE(at timestamp with time zone, cause text, reference text, note text, available bigint, reserved bigint, sold bigint, removed bigint, available_after bigint, location text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT stock_changes.at,
     stock_changes.cause,
     stock_changes.reference,
     stock_changes.note,
     stock_changes.available,
     stock_changes.reserved,
     stock_changes.sold,
     stock_changes.removed,
     (sum(stock_changes.available) OVER (ORDER BY stock_changes.at, (stock_changes.reference COLLATE "C"), (sign((stock_changes.reserved)::double precision)) DESC, stock_changes.note))::bigint AS sum,
     stock_changes.location
    FROM rondo_inventory.stock_changes() stock_changes(sku, at, cause, reference, note, available, reserved, sold, removed, location)
   WHERE ((stock_changes.sku = stock_history.with_sku) AND ((stock_history.with_location = ''::text) OR (stock_history.with_location = stock_changes.location)) AND (stock_changes.reference = ANY (ARRAY( SELECT unnest(i.refs) AS unnest
            FROM rondo_inventory.stock_index i
           WHERE (i.sku = stock_history.with_sku)))))
   ORDER BY stock_changes.at DESC, (stock_changes.reference COLLATE "C") DESC, (sign((stock_changes.reserved)::double precision)), stock_changes.note DESC, (stock_changes.location COLLATE "C")
  LIMIT NULLIF(stock_history.most, 0);
END;
CREATE FUNCTION rondo_inventory.stock_levels(with_sku text, most bigint) RETURNS TABLE(sku text, available bigint, reserved bigint, sold bigint, removed bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT stock.sku,
     stock.available,
     stock.reserved,
     stock.sold,
     stock.removed
    FROM rondo_inventory.stock
   WHERE ((stock_levels.with_sku = ''::text) OR (stock_levels.with_sku = stock.sku))
   ORDER BY stock.sku
  LIMIT NULLIF(stock_levels.most, 0);
END;
CREATE FUNCTION rondo_inventory.transfer_state(with_reference text, with_sku text) RETURNS TABLE(quantity bigint, source text, destination text, refusal text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT stock_transfers.quantity,
     stock_transfers.source,
     stock_transfers.destination,
     stock_transfers.refusal
    FROM rondo_inventory.stock_transfers
   WHERE ((stock_transfers.reference = transfer_state.with_reference) AND (stock_transfers.sku = transfer_state.with_sku));
END;
CREATE FUNCTION rondo_notify.consumer_stop_old_copies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_notify', 'public'
    AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' THEN
        IF EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
            RAISE EXCEPTION '%', why;
        END IF;
        IF EXISTS (SELECT FROM consumer WHERE bundles) THEN
            PERFORM pg_advisory_xact_lock(hashtext(current_schema()), stripe) FROM generate_series(0, 239) AS stripe;
            IF EXISTS (SELECT FROM outbox WHERE topic = '(bundle)') THEN
                RAISE EXCEPTION 'the outbox has records that only a newer version can send; this one can start once they are sent';
            END IF;
        END IF;
        PERFORM set_config('rondo.old_copy', 'starting', true); -- for the update that its insert becomes
    END IF;
    IF current_setting('rondo.old_copy', true) = 'starting' THEN
        NEW.bundles = false;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;
CREATE TABLE rondo_notify.notices (
    order_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    reference text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL,
    sent_at timestamp with time zone
);
CREATE FUNCTION rondo_notify.order_notices(id text) RETURNS TABLE(type text, reference text, sent_at timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT notices.type,
     notices.reference,
     notices.sent_at
    FROM rondo_notify.notices
   WHERE (notices.order_id = order_notices.id)
   ORDER BY notices.at;
END;
CREATE FUNCTION rondo_notify.parked_mark_follower() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_notify', 'public'
    AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM parked WHERE key = NEW.key);
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_notify.parked_promote() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_notify', 'public'
    AS $$
BEGIN
    UPDATE parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_notify.replays_note_progress() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        NEW.ranges = NEW.remaining;
    END IF;
    NEW.moved_at = now();
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_notify.rondo_end_sending() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET search_path TO 'rondo_notify', 'pg_temp'
    AS $$
BEGIN
    DELETE FROM rondo_sending WHERE ctid = NEW.ctid;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_notify.rondo_pack(part text) RETURNS bytea
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    bytes  CONSTANT bytea = convert_to(part, 'UTF8');
    rest   int = length(bytes);
    varint bytea = '';
BEGIN
    WHILE rest >= 128 LOOP
        varint = varint || set_byte('\x00', 0, rest % 128 + 128);
        rest = rest / 128;
    END LOOP;
    RETURN varint || set_byte('\x00', 0, rest) || bytes;
END $$;
CREATE TABLE rondo_notify.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone,
    held_until timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_notify.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE FUNCTION rondo_notify.rondo_reserve_ids(records integer) RETURNS bytea
    LANGUAGE sql SECURITY DEFINER
    BEGIN ATOMIC
 SELECT string_agg(int8send(nextval('rondo_notify.outbox_id_seq'::regclass)), '\x'::bytea) AS string_agg
    FROM generate_series(1, rondo_reserve_ids.records) generate_series(generate_series);
END;
CREATE FUNCTION rondo_notify.send(topic text, key text, value bytea, headers jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'rondo_notify', 'pg_temp'
    AS $_$
DECLARE
    max_bytes CONSTANT int = 900 * 1024; -- events.MaxRecordBytes, counted as Record.Size counts
    key_bytes CONSTANT bytea = convert_to(key, 'UTF8');
    allowed   CONSTANT jsonb = (SELECT publishes FROM consumer);
    size      bigint = 32 + coalesce(length(key_bytes), 0) + coalesce(length(value), 0);
    packed    bytea;
    header_bytes bigint;
BEGIN
    IF NOT coalesce(allowed ? topic, false) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s does not publish the topic %L, only %s', current_schema(), left(topic, 250), allowed),
            HINT = 'Write the topic as it is written after --publishes.';
    END IF;
    IF jsonb_typeof(headers) <> 'object' OR headers @? 'strict $.* ? (@.type() != "string")' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'headers must be a JSON object of strings, such as {"type": "signed-up"}';
    END IF;
    SELECT coalesce(string_agg(rondo_pack(h.key) || rondo_pack(h.value), ''), ''),
           coalesce(sum(8 + octet_length(h.key) + octet_length(h.value)), 0)
    INTO packed, header_bytes FROM jsonb_each_text(headers) AS h;
    size = size + header_bytes;
    IF size > max_bytes THEN
        RAISE program_limit_exceeded USING MESSAGE = format('the record is %s bytes, over the limit of %s', size, max_bytes);
    END IF;
    IF key IS NOT NULL THEN
        INSERT INTO rondo_sending VALUES (hashtextextended(key, 0)) ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO outbox (topic, key, value, headers) VALUES (send.topic, key_bytes, send.value, packed);
    -- As outbox.Notify does. A transaction that has notified cannot be prepared for a two-phase commit.
    PERFORM pg_notify(current_schema(), '')
    WHERE current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(hashtext(current_schema()));
END $_$;
CREATE FUNCTION rondo_order.adjustments_in(content json) RETURNS json
    LANGUAGE sql IMMUTABLE STRICT
    RETURN COALESCE(((replace((content)::text, '\u0000'::text, '\u0020'::text))::json -> 'adjustments'::text), '[]'::json);
CREATE TABLE rondo_order.history (
    order_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    status text NOT NULL,
    awaiting text NOT NULL,
    note text NOT NULL,
    cause text NOT NULL,
    cause_id text NOT NULL
);
CREATE FUNCTION rondo_order.order_history(id text) RETURNS TABLE(at timestamp with time zone, status text, awaiting text, note text, cause text, cause_id text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT history.at,
     history.status,
     history.awaiting,
     history.note,
     history.cause,
     history.cause_id
    FROM rondo_order.history
   WHERE (history.order_id = order_history.id)
   ORDER BY history.seq;
END;
CREATE TABLE rondo_order.orders (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    awaiting text NOT NULL,
    reason text NOT NULL,
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL,
    total bigint NOT NULL,
    digest uuid NOT NULL,
    content json,
    returns json,
    refunding boolean DEFAULT false NOT NULL,
    deadline timestamp with time zone NOT NULL,
    placed_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    allocation json,
    adjustments json,
    progress json,
    turn text,
    turn_due timestamp with time zone,
    failure json,
    CONSTRAINT awaits_while_undoing CHECK (((awaiting <> ''::text) = (status = ANY (ARRAY['CANCELLING'::text, 'MANUAL_PENDING'::text])))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'CONFIRMED'::text, 'CANCELLING'::text, 'CANCELLED'::text, 'MANUAL_PENDING'::text])))
);
CREATE FUNCTION rondo_order.archivable_orders(changed_before timestamp with time zone, after_id text, most bigint, most_bytes bigint) RETURNS TABLE(order_id text, updated_at timestamp with time zone, record json)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT page.order_id,
     page.updated_at,
     json_build_object('order_id', page.order_id, 'status', page.status, 'reason', page.reason, 'placed_at', page.placed_at, 'updated_at', page.updated_at, 'order', page.content, 'returns', page.returns, 'progress', page.progress, 'allocation', page.allocation, 'history', ( SELECT json_agg(h.*) AS json_agg
            FROM rondo_order.order_history(page.order_id) h(at, status, awaiting, note, cause, cause_id))) AS json_build_object
    FROM ( SELECT orders.order_id,
             orders.status,
             orders.reason,
             orders.placed_at,
             orders.updated_at,
             orders.content,
             orders.returns,
             orders.progress,
             orders.allocation,
             sum(length((orders.content)::text)) OVER (ORDER BY orders.order_id) AS bytes
            FROM rondo_order.orders
           WHERE ((orders.status = ANY (ARRAY['CONFIRMED'::text, 'CANCELLED'::text])) AND (orders.content IS NOT NULL) AND (orders.updated_at < archivable_orders.changed_before) AND (orders.order_id > archivable_orders.after_id))
           ORDER BY orders.order_id
          LIMIT archivable_orders.most) page
   WHERE (page.bytes <= archivable_orders.most_bytes)
   ORDER BY page.order_id;
END;
CREATE FUNCTION rondo_order.archive_orders(ids text[], read_at timestamp with time zone[]) RETURNS bigint
    LANGUAGE sql
    BEGIN ATOMIC
 WITH unchanged AS (
          SELECT orders.order_id
            FROM (rondo_order.orders
              JOIN UNNEST(archive_orders.ids, archive_orders.read_at) u(order_id, updated_at) USING (order_id, updated_at))
           WHERE (orders.order_id = ANY (archive_orders.ids))
          FOR UPDATE OF orders SKIP LOCKED
         ), forgotten AS (
          DELETE FROM rondo_order.history
           WHERE (history.order_id = ANY (ARRAY( SELECT unchanged.order_id
                    FROM unchanged)))
         ), emptied AS (
          UPDATE rondo_order.orders SET content = NULL::json, allocation = NULL::json, adjustments = rondo_order.adjustments_in(orders.content)
           WHERE (orders.order_id = ANY (ARRAY( SELECT unchanged.order_id
                    FROM unchanged)))
           RETURNING orders.order_id
         )
  SELECT count(*) AS count
    FROM emptied;
END;
CREATE FUNCTION rondo_order.consumer_stop_old_copies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_order', 'public'
    AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' THEN
        IF EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
            RAISE EXCEPTION '%', why;
        END IF;
        IF EXISTS (SELECT FROM consumer WHERE bundles) THEN
            PERFORM pg_advisory_xact_lock(hashtext(current_schema()), stripe) FROM generate_series(0, 239) AS stripe;
            IF EXISTS (SELECT FROM outbox WHERE topic = '(bundle)') THEN
                RAISE EXCEPTION 'the outbox has records that only a newer version can send; this one can start once they are sent';
            END IF;
        END IF;
        PERFORM set_config('rondo.old_copy', 'starting', true); -- for the update that its insert becomes
    END IF;
    IF current_setting('rondo.old_copy', true) = 'starting' THEN
        NEW.bundles = false;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_order.count_archivable(changed_before timestamp with time zone) RETURNS TABLE(orders bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT count(*) AS count
    FROM rondo_order.orders
   WHERE ((orders.status = ANY (ARRAY['CONFIRMED'::text, 'CANCELLED'::text])) AND (orders.content IS NOT NULL) AND (orders.updated_at < count_archivable.changed_before));
END;
CREATE FUNCTION rondo_order.customer_orders(names text[]) RETURNS TABLE(order_id text, open boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     (orders.refunding OR (orders.status <> ALL (ARRAY['CONFIRMED'::text, 'CANCELLED'::text])))
    FROM rondo_order.orders
   WHERE (orders.customer_id = ANY (customer_orders.names));
END;
CREATE FUNCTION rondo_order.oldest_among(statuses text[], with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint) RETURNS TABLE(order_id text, placed_at timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     orders.placed_at
    FROM rondo_order.orders
   WHERE ((orders.status = ANY (oldest_among.statuses)) AND ((oldest_among.with_status = ''::text) OR (oldest_among.with_status = orders.status)) AND ((oldest_among.with_reason = ''::text) OR (oldest_among.with_reason = orders.reason)) AND ((oldest_among.with_customer = ''::text) OR (oldest_among.with_customer = orders.customer_id)) AND ((oldest_among.id_prefix = ''::text) OR starts_with(orders.order_id, oldest_among.id_prefix)) AND ((oldest_among.after_id = ''::text) OR (ROW(orders.placed_at, orders.order_id) > ROW(( SELECT o.placed_at
            FROM rondo_order.orders o
           WHERE (o.order_id = oldest_among.after_id)), oldest_among.after_id))))
   ORDER BY orders.placed_at, orders.order_id
  LIMIT oldest_among.most;
END;
CREATE FUNCTION rondo_order.oldest_orders(with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint) RETURNS TABLE(order_id text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT both_kinds.order_id
    FROM ( SELECT oldest_among.order_id,
             oldest_among.placed_at
            FROM rondo_order.oldest_among('{PENDING,CANCELLING,MANUAL_PENDING}'::text[], oldest_orders.with_status, oldest_orders.with_reason, oldest_orders.with_customer, oldest_orders.id_prefix, oldest_orders.after_id, oldest_orders.most) oldest_among(order_id, placed_at)
         UNION ALL
          SELECT oldest_among.order_id,
             oldest_among.placed_at
            FROM rondo_order.oldest_among('{CONFIRMED,CANCELLED}'::text[], oldest_orders.with_status, oldest_orders.with_reason, oldest_orders.with_customer, oldest_orders.id_prefix, oldest_orders.after_id, oldest_orders.most) oldest_among(order_id, placed_at)) both_kinds
   ORDER BY both_kinds.placed_at, (both_kinds.order_id COLLATE "C")
  LIMIT oldest_orders.most;
END;
CREATE FUNCTION rondo_order.open_orders(stuck_after interval) RETURNS TABLE(status text, orders bigint, oldest_seconds double precision, stuck bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.status,
     count(*) AS count,
     (EXTRACT(epoch FROM (now() - min(orders.placed_at))))::double precision AS "extract",
     count(*) FILTER (WHERE
         CASE
             WHEN (orders.progress IS NULL) THEN (orders.placed_at < (now() - open_orders.stuck_after))
             WHEN (orders.turn_due IS NULL) THEN (orders.updated_at < (now() - open_orders.stuck_after))
             ELSE (orders.turn_due < now())
         END) AS count
    FROM rondo_order.orders
   WHERE (orders.status = ANY (ARRAY['PENDING'::text, 'CANCELLING'::text, 'MANUAL_PENDING'::text]))
   GROUP BY orders.status
   ORDER BY orders.status DESC;
END;
CREATE FUNCTION rondo_order.order_adjustments(ids text[]) RETURNS TABLE(order_id text, total bigint, currency text, adjustments json)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     orders.total,
     orders.currency,
     COALESCE(orders.adjustments, rondo_order.adjustments_in(orders.content)) AS "coalesce"
    FROM rondo_order.orders
   WHERE ((orders.order_id = ANY (order_adjustments.ids)) AND ((orders.content IS NOT NULL) OR (orders.adjustments IS NOT NULL)));
END;
CREATE FUNCTION rondo_order.order_allocation(id text) RETURNS TABLE(allocation json)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.allocation
    FROM rondo_order.orders
   WHERE (orders.order_id = order_allocation.id);
END;
CREATE FUNCTION rondo_order.order_progress(id text) RETURNS TABLE(progress json, turn text, turn_due timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT COALESCE(orders.progress, '{}'::json) AS "coalesce",
     COALESCE(orders.turn, ''::text) AS "coalesce",
     orders.turn_due
    FROM rondo_order.orders
   WHERE (orders.order_id = order_progress.id);
END;
CREATE FUNCTION rondo_order.order_standings(after_id text, ids text[], most bigint) RETURNS TABLE(order_id text, status text, total bigint, currency text, since timestamp with time zone, returns json, progress json, turn text, turn_due timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     orders.status,
     orders.total,
     orders.currency,
         CASE
             WHEN ((orders.status = 'CONFIRMED'::text) OR (orders.progress IS NOT NULL)) THEN orders.updated_at
             ELSE orders.placed_at
         END AS placed_at,
     orders.returns,
     orders.progress,
     COALESCE(orders.turn, ''::text) AS "coalesce",
     orders.turn_due
    FROM rondo_order.orders
   WHERE (((order_standings.after_id = ''::text) OR (orders.order_id > order_standings.after_id)) AND ((order_standings.ids IS NULL) OR (orders.order_id = ANY (order_standings.ids))))
   ORDER BY orders.order_id
  LIMIT order_standings.most;
END;
CREATE FUNCTION rondo_order.order_state(id text) RETURNS TABLE(status text, awaiting text, reason text, content json, total bigint, currency text, digest uuid, deadline timestamp with time zone, returns json, archived boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.status,
     orders.awaiting,
     orders.reason,
     COALESCE(orders.content, json_build_object('order_id', orders.order_id, 'customer_id', orders.customer_id, 'currency', orders.currency)) AS "coalesce",
     orders.total,
     orders.currency,
     orders.digest,
     orders.deadline,
     orders.returns,
     (orders.content IS NULL)
    FROM rondo_order.orders
   WHERE (orders.order_id = order_state.id);
END;
CREATE FUNCTION rondo_order.orders_among(statuses text[], with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint, placed_from timestamp with time zone DEFAULT '-infinity'::timestamp with time zone, placed_before timestamp with time zone DEFAULT 'infinity'::timestamp with time zone) RETURNS SETOF rondo_order.order_summary
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     orders.status,
     orders.reason,
     orders.awaiting,
     orders.customer_id,
     orders.currency,
     orders.total,
     orders.returns,
     (orders.content IS NULL),
     orders.digest,
     orders.placed_at,
     orders.updated_at
    FROM rondo_order.orders
   WHERE ((orders.status = ANY (orders_among.statuses)) AND (orders.placed_at >= orders_among.placed_from) AND (orders.placed_at < orders_among.placed_before) AND ((orders_among.with_status = ''::text) OR (orders_among.with_status = orders.status)) AND ((orders_among.with_reason = ''::text) OR (orders_among.with_reason = orders.reason)) AND ((orders_among.with_customer = ''::text) OR (orders_among.with_customer = orders.customer_id)) AND ((orders_among.id_prefix = ''::text) OR starts_with(orders.order_id, orders_among.id_prefix)) AND ((orders_among.after_id = ''::text) OR (ROW(orders.placed_at, orders.order_id) < ROW(( SELECT o.placed_at
            FROM rondo_order.orders o
           WHERE (o.order_id = orders_among.after_id)), orders_among.after_id))))
   ORDER BY orders.placed_at DESC, orders.order_id DESC
  LIMIT NULLIF(orders_among.most, 0);
END;
CREATE FUNCTION rondo_order.orders_at_risk(consumer text) RETURNS TABLE(pending bigint, earliest timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT count(*) AS count,
     min(LEAST(orders.deadline, orders.turn_due)) AS min
    FROM rondo_order.orders
   WHERE ((orders.status = 'PENDING'::text) AND (((orders_at_risk.consumer = 'order'::text) OR (orders_at_risk.consumer = orders.turn)) OR ((orders.progress IS NULL) AND (orders_at_risk.consumer = ANY (ARRAY['inventory'::text, 'payment'::text])))));
END;
CREATE FUNCTION rondo_order.orders_awaiting_refund(with_customer text, id_prefix text, after_id text, most bigint) RETURNS TABLE(order_id text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id
    FROM rondo_order.orders
   WHERE (orders.refunding AND ((orders_awaiting_refund.with_customer = ''::text) OR (orders_awaiting_refund.with_customer = orders.customer_id)) AND starts_with(orders.order_id, orders_awaiting_refund.id_prefix) AND ((orders_awaiting_refund.after_id = ''::text) OR (ROW(orders.updated_at, orders.order_id) > ROW(( SELECT o.updated_at
            FROM rondo_order.orders o
           WHERE (o.order_id = orders_awaiting_refund.after_id)), orders_awaiting_refund.after_id))))
   ORDER BY orders.updated_at, orders.order_id
  LIMIT orders_awaiting_refund.most;
END;
CREATE FUNCTION rondo_order.orders_by_id(ids text[]) RETURNS SETOF rondo_order.order_summary
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     orders.status,
     orders.reason,
     orders.awaiting,
     orders.customer_id,
     orders.currency,
     orders.total,
     orders.returns,
     (orders.content IS NULL),
     orders.digest,
     orders.placed_at,
     orders.updated_at
    FROM rondo_order.orders
   WHERE (orders.order_id = ANY (orders_by_id.ids));
END;
CREATE FUNCTION rondo_order.parked_mark_follower() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_order', 'public'
    AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM parked WHERE key = NEW.key);
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_order.parked_promote() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_order', 'public'
    AS $$
BEGIN
    UPDATE parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_order.refunding_orders(stuck_after interval) RETURNS TABLE(orders bigint, stuck bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT count(*) AS count,
     count(*) FILTER (WHERE (orders.updated_at < (now() - refunding_orders.stuck_after))) AS count
    FROM rondo_order.orders
   WHERE orders.refunding;
END;
CREATE FUNCTION rondo_order.replays_note_progress() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        NEW.ranges = NEW.remaining;
    END IF;
    NEW.moved_at = now();
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_order.rondo_end_sending() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET search_path TO 'rondo_order', 'pg_temp'
    AS $$
BEGIN
    DELETE FROM rondo_sending WHERE ctid = NEW.ctid;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_order.rondo_pack(part text) RETURNS bytea
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    bytes  CONSTANT bytea = convert_to(part, 'UTF8');
    rest   int = length(bytes);
    varint bytea = '';
BEGIN
    WHILE rest >= 128 LOOP
        varint = varint || set_byte('\x00', 0, rest % 128 + 128);
        rest = rest / 128;
    END LOOP;
    RETURN varint || set_byte('\x00', 0, rest) || bytes;
END $$;
CREATE TABLE rondo_order.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone,
    held_until timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_order.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE FUNCTION rondo_order.rondo_reserve_ids(records integer) RETURNS bytea
    LANGUAGE sql SECURITY DEFINER
    BEGIN ATOMIC
 SELECT string_agg(int8send(nextval('rondo_order.outbox_id_seq'::regclass)), '\x'::bytea) AS string_agg
    FROM generate_series(1, rondo_reserve_ids.records) generate_series(generate_series);
END;
CREATE FUNCTION rondo_order.search_orders(with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint, placed_from timestamp with time zone DEFAULT '-infinity'::timestamp with time zone, placed_before timestamp with time zone DEFAULT 'infinity'::timestamp with time zone) RETURNS SETOF rondo_order.order_summary
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders_among.order_id,
     orders_among.status,
     orders_among.reason,
     orders_among.awaiting,
     orders_among.customer_id,
     orders_among.currency,
     orders_among.total,
     orders_among.returns,
     orders_among.archived,
     orders_among.digest,
     orders_among.placed_at,
     orders_among.updated_at
    FROM rondo_order.orders_among('{PENDING,CANCELLING,MANUAL_PENDING}'::text[], search_orders.with_status, search_orders.with_reason, search_orders.with_customer, search_orders.id_prefix, search_orders.after_id, search_orders.most, search_orders.placed_from, search_orders.placed_before) orders_among(order_id, status, reason, awaiting, customer_id, currency, total, returns, archived, digest, placed_at, updated_at)
 UNION ALL
  SELECT orders_among.order_id,
     orders_among.status,
     orders_among.reason,
     orders_among.awaiting,
     orders_among.customer_id,
     orders_among.currency,
     orders_among.total,
     orders_among.returns,
     orders_among.archived,
     orders_among.digest,
     orders_among.placed_at,
     orders_among.updated_at
    FROM rondo_order.orders_among('{CONFIRMED,CANCELLED}'::text[], search_orders.with_status, search_orders.with_reason, search_orders.with_customer, search_orders.id_prefix, search_orders.after_id, search_orders.most, search_orders.placed_from, search_orders.placed_before) orders_among(order_id, status, reason, awaiting, customer_id, currency, total, returns, archived, digest, placed_at, updated_at)
  ORDER BY 11 DESC, 1 DESC
 LIMIT NULLIF(search_orders.most, 0);
END;
CREATE FUNCTION rondo_order.search_waiting(with_step text, with_status text, with_reason text, with_customer text, id_prefix text, after_id text, most bigint, placed_from timestamp with time zone DEFAULT '-infinity'::timestamp with time zone, placed_before timestamp with time zone DEFAULT 'infinity'::timestamp with time zone) RETURNS TABLE(order_id text, status text, reason text, awaiting text, customer_id text, currency text, total bigint, returns json, archived boolean, digest uuid, placed_at timestamp with time zone, updated_at timestamp with time zone, progress json, turn text, turn_due timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     orders.status,
     orders.reason,
     orders.awaiting,
     orders.customer_id,
     orders.currency,
     orders.total,
     orders.returns,
     false,
     orders.digest,
     orders.placed_at,
     orders.updated_at,
     orders.progress,
     orders.turn,
     orders.turn_due
    FROM rondo_order.orders
   WHERE ((orders.turn = search_waiting.with_step) AND (orders.turn_due IS NOT NULL) AND (orders.placed_at >= search_waiting.placed_from) AND (orders.placed_at < search_waiting.placed_before) AND ((search_waiting.with_status = ''::text) OR (search_waiting.with_status = orders.status)) AND ((search_waiting.with_reason = ''::text) OR (search_waiting.with_reason = orders.reason)) AND ((search_waiting.with_customer = ''::text) OR (search_waiting.with_customer = orders.customer_id)) AND ((search_waiting.id_prefix = ''::text) OR starts_with(orders.order_id, search_waiting.id_prefix)) AND (ROW(orders.turn_due, orders.order_id) > ROW(COALESCE(( SELECT o.turn_due
            FROM rondo_order.orders o
           WHERE (o.order_id = search_waiting.after_id)), '-infinity'::timestamp with time zone), search_waiting.after_id)))
   ORDER BY orders.turn_due, orders.order_id
  LIMIT NULLIF(search_waiting.most, 0);
END;
CREATE FUNCTION rondo_order.send(topic text, key text, value bytea, headers jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'rondo_order', 'pg_temp'
    AS $_$
DECLARE
    max_bytes CONSTANT int = 900 * 1024; -- events.MaxRecordBytes, counted as Record.Size counts
    key_bytes CONSTANT bytea = convert_to(key, 'UTF8');
    allowed   CONSTANT jsonb = (SELECT publishes FROM consumer);
    size      bigint = 32 + coalesce(length(key_bytes), 0) + coalesce(length(value), 0);
    packed    bytea;
    header_bytes bigint;
BEGIN
    IF NOT coalesce(allowed ? topic, false) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s does not publish the topic %L, only %s', current_schema(), left(topic, 250), allowed),
            HINT = 'Write the topic as it is written after --publishes.';
    END IF;
    IF jsonb_typeof(headers) <> 'object' OR headers @? 'strict $.* ? (@.type() != "string")' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'headers must be a JSON object of strings, such as {"type": "signed-up"}';
    END IF;
    SELECT coalesce(string_agg(rondo_pack(h.key) || rondo_pack(h.value), ''), ''),
           coalesce(sum(8 + octet_length(h.key) + octet_length(h.value)), 0)
    INTO packed, header_bytes FROM jsonb_each_text(headers) AS h;
    size = size + header_bytes;
    IF size > max_bytes THEN
        RAISE program_limit_exceeded USING MESSAGE = format('the record is %s bytes, over the limit of %s', size, max_bytes);
    END IF;
    IF key IS NOT NULL THEN
        INSERT INTO rondo_sending VALUES (hashtextextended(key, 0)) ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO outbox (topic, key, value, headers) VALUES (send.topic, key_bytes, send.value, packed);
    -- As outbox.Notify does. A transaction that has notified cannot be prepared for a two-phase commit.
    PERFORM pg_notify(current_schema(), '')
    WHERE current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(hashtext(current_schema()));
END $_$;
CREATE FUNCTION rondo_order.still_orders(longer_than interval, most bigint) RETURNS TABLE(order_id text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
( SELECT orders.order_id
    FROM rondo_order.orders
   WHERE ((orders.status = 'PENDING'::text) AND (orders.turn_due IS NULL) AND (orders.updated_at < (now() - still_orders.longer_than)))
   ORDER BY orders.updated_at
  LIMIT still_orders.most)
 UNION
 ( SELECT orders.order_id
    FROM rondo_order.orders
   WHERE ((orders.turn_due IS NOT NULL) AND (orders.updated_at < (now() - still_orders.longer_than)))
   ORDER BY orders.turn_due
  LIMIT still_orders.most)
 UNION
 ( SELECT orders.order_id
    FROM rondo_order.orders
   WHERE ((orders.status = 'CANCELLING'::text) AND (orders.updated_at < (now() - still_orders.longer_than)))
   ORDER BY orders.updated_at
  LIMIT still_orders.most)
 UNION
 ( SELECT orders.order_id
    FROM rondo_order.orders
   WHERE (orders.refunding AND (orders.updated_at < (now() - still_orders.longer_than)))
   ORDER BY orders.updated_at
  LIMIT still_orders.most)
  ORDER BY 1;
END;
CREATE FUNCTION rondo_order.waiting_by_step() RETURNS TABLE(step text, orders bigint, past_limit bigint, first_due timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.turn,
     count(*) AS count,
     count(*) FILTER (WHERE (orders.turn_due < now())) AS count,
     min(orders.turn_due) AS min
    FROM rondo_order.orders
   WHERE (orders.turn_due IS NOT NULL)
   GROUP BY orders.turn
   ORDER BY orders.turn;
END;
CREATE FUNCTION rondo_order.waiting_orders(with_step text, after_id text, most bigint) RETURNS TABLE(order_id text, turn_due timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT orders.order_id,
     orders.turn_due
    FROM rondo_order.orders
   WHERE ((orders.turn = waiting_orders.with_step) AND (orders.turn_due IS NOT NULL) AND (ROW(orders.turn_due, orders.order_id) > ROW(COALESCE(( SELECT o.turn_due
            FROM rondo_order.orders o
           WHERE (o.order_id = waiting_orders.after_id)), '-infinity'::timestamp with time zone), waiting_orders.after_id)))
   ORDER BY orders.turn_due, orders.order_id
  LIMIT NULLIF(waiting_orders.most, 0);
END;
CREATE TABLE rondo_payment.accounts (
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    balance bigint NOT NULL,
    owing boolean DEFAULT false NOT NULL,
    CONSTRAINT never_overdrawn CHECK (((balance >= 0) OR owing))
)
WITH (fillfactor='70');
CREATE TABLE rondo_payment.ledger (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    amount bigint NOT NULL,
    account text NOT NULL,
    kind text NOT NULL,
    reference text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL,
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C"
);
CREATE FUNCTION rondo_payment.audit_balances() RETURNS TABLE(customer_id text, currency text, balance bigint, entries bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT customer_id,
     currency,
     COALESCE(accounts.balance, (0)::bigint) AS "coalesce",
     (COALESCE(entries.total, (0)::numeric))::bigint AS "coalesce"
    FROM (rondo_payment.accounts
      FULL JOIN ( SELECT ledger.customer_id,
             ledger.currency,
             sum(ledger.amount) AS total
            FROM rondo_payment.ledger
           WHERE (ledger.account = 'CUSTOMER'::text)
           GROUP BY ledger.customer_id, ledger.currency) entries USING (customer_id, currency))
   WHERE ((accounts.balance < 0) OR ((COALESCE(accounts.balance, (0)::bigint))::numeric <> COALESCE(entries.total, (0)::numeric)))
   ORDER BY customer_id;
END;
CREATE TABLE rondo_payment.payments (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    total bigint NOT NULL,
    fee bigint NOT NULL,
    refunded bigint NOT NULL,
    decline text NOT NULL,
    resolution json,
    card json,
    undoing boolean NOT NULL,
    returns json,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    goods bigint DEFAULT 0 NOT NULL,
    discount bigint DEFAULT 0 NOT NULL,
    tax bigint DEFAULT 0 NOT NULL,
    shipping bigint DEFAULT 0 NOT NULL,
    surcharges bigint DEFAULT 0 NOT NULL,
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['CHARGING'::text, 'CAPTURED'::text, 'DECLINED'::text, 'REFUNDED'::text, 'VOID'::text, 'SETTLED_OUTSIDE'::text, 'WRITTEN_OFF'::text]))),
    CONSTRAINT refund_within_charge CHECK (((refunded >= 0) AND (refunded <= (total + fee))))
);
CREATE FUNCTION rondo_payment.audit_ledger() RETURNS TABLE(currency text, entries bigint, sales bigint, kept bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT currency,
     (COALESCE(entries.total, (0)::numeric))::bigint AS "coalesce",
     (COALESCE(entries.sales, (0)::numeric))::bigint AS "coalesce",
     (COALESCE(captured.kept, (0)::numeric))::bigint AS "coalesce"
    FROM (( SELECT ledger.currency,
             sum(ledger.amount) AS total,
             sum(ledger.amount) FILTER (WHERE (ledger.account = 'SALES'::text)) AS sales
            FROM rondo_payment.ledger
           GROUP BY ledger.currency) entries
      FULL JOIN ( SELECT payments.currency,
             sum(((payments.total)::numeric - ( SELECT COALESCE(sum(((json_each.value ->> 'amount'::text))::bigint), (0)::numeric) AS "coalesce"
                    FROM json_each(payments.returns) json_each(key, value)
                   WHERE ((json_each.value ->> 'done'::text))::boolean))) AS kept
            FROM rondo_payment.payments
           WHERE (payments.status = 'CAPTURED'::text)
           GROUP BY payments.currency) captured USING (currency))
   WHERE ((COALESCE(entries.total, (0)::numeric) <> (0)::numeric) OR (COALESCE(entries.sales, (0)::numeric) <> COALESCE(captured.kept, (0)::numeric)))
   ORDER BY currency;
END;
CREATE TABLE rondo_payment.account_movements (
    reference text NOT NULL COLLATE pg_catalog."C",
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    amount bigint NOT NULL,
    reason text NOT NULL,
    actor text NOT NULL,
    refusal text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION rondo_payment.balance_history(with_customer text, most bigint) RETURNS TABLE(at timestamp with time zone, cause text, reference text, note text, currency text, amount bigint, balance_after bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT l.at,
     lower(l.kind) AS lower,
     l.reference,
     concat_ws(': '::text, NULLIF(l.detail, ''::text), NULLIF(account_movements.actor, ''::text), NULLIF(account_movements.reason, ''::text)) AS concat_ws,
     l.currency,
     l.amount,
     (sum(l.amount) OVER (PARTITION BY l.currency ORDER BY l.id))::bigint AS sum
    FROM (rondo_payment.ledger l
      LEFT JOIN rondo_payment.account_movements USING (reference, customer_id, currency, kind))
   WHERE ((l.account = 'CUSTOMER'::text) AND (l.customer_id = balance_history.with_customer))
   ORDER BY l.id DESC
  LIMIT NULLIF(balance_history.most, 0);
END;
CREATE FUNCTION rondo_payment.balances(with_customer text, most bigint) RETURNS TABLE(customer_id text, currency text, balance bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT accounts.customer_id,
     accounts.currency,
     accounts.balance
    FROM rondo_payment.accounts
   WHERE ((balances.with_customer = ''::text) OR (balances.with_customer = accounts.customer_id))
   ORDER BY accounts.customer_id, accounts.currency
  LIMIT NULLIF(balances.most, 0);
END;
CREATE FUNCTION rondo_payment.captured_totals() RETURNS TABLE(total bigint, currency text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT (sum(payments.total))::bigint AS sum,
     payments.currency
    FROM rondo_payment.payments
   WHERE (payments.status = 'CAPTURED'::text)
   GROUP BY payments.currency
   ORDER BY payments.currency;
END;
CREATE TABLE rondo_payment.card_cases (
    order_id text NOT NULL COLLATE pg_catalog."C",
    case_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    status text NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    cause text NOT NULL,
    unbooked boolean NOT NULL,
    outflow bigint NOT NULL,
    settled bigint NOT NULL,
    needs_person boolean NOT NULL,
    resolution json,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone
);
CREATE FUNCTION rondo_payment.card_case_list(with_order text, with_case text, only_open boolean, most bigint) RETURNS TABLE(order_id text, case_id text, kind text, status text, currency text, amount bigint, cause text, unbooked boolean, settled bigint, resolution json, updated_at timestamp with time zone, closed_at timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT card_cases.order_id,
     card_cases.case_id,
     card_cases.kind,
     card_cases.status,
     card_cases.currency,
     card_cases.amount,
     card_cases.cause,
     card_cases.unbooked,
     card_cases.settled,
     COALESCE(card_cases.resolution, '{}'::json) AS "coalesce",
     card_cases.updated_at,
     card_cases.closed_at
    FROM rondo_payment.card_cases
   WHERE (((card_case_list.with_order = ''::text) OR (card_case_list.with_order = card_cases.order_id)) AND ((card_case_list.with_case = ''::text) OR (card_case_list.with_case = card_cases.case_id)) AND (card_cases.needs_person OR (NOT card_case_list.only_open)))
   ORDER BY card_cases.updated_at, card_cases.case_id
  LIMIT NULLIF(card_case_list.most, 0);
END;
CREATE FUNCTION rondo_payment.card_takings(ids text[], since timestamp with time zone, before timestamp with time zone) RETURNS TABLE(order_id text, intent text, currency text, charged bigint, refunded bigint, disputed bigint, settled_outside bigint, awaits_stripe boolean, updated_at timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT p.order_id,
     COALESCE((p.card ->> 'payment_intent'::text), ''::text) AS "coalesce",
     p.currency,
         CASE
             WHEN (p.status = ANY (ARRAY['CHARGING'::text, 'DECLINED'::text, 'VOID'::text])) THEN (0)::bigint
             ELSE p.total
         END AS total,
     ((((p.refunded)::numeric + back.paid) + cases.refunds))::bigint AS int8,
     (cases.disputes)::bigint AS disputes,
     (GREATEST((0)::numeric, (((
         CASE p.status
             WHEN 'SETTLED_OUTSIDE'::text THEN p.total
             ELSE (0)::bigint
         END)::numeric + back.outside) - cases.outside)))::bigint AS "greatest",
     ((p.status = 'CHARGING'::text) OR (p.undoing AND (p.status = 'CAPTURED'::text)) OR back.unpaid),
     p.updated_at
    FROM rondo_payment.payments p,
     LATERAL ( SELECT COALESCE(sum(r.amount) FILTER (WHERE (r.done AND (r.resolution IS NULL))), (0)::numeric) AS paid,
             COALESCE(sum(r.amount) FILTER (WHERE ((r.resolution ->> 'as'::text) = 'SETTLED_OUTSIDE'::text)), (0)::numeric) AS outside,
             COALESCE(bool_or((NOT r.done)), false) AS unpaid,
             bool_or(((r.at >= card_takings.since) AND (r.at < card_takings.before))) AS in_period
            FROM json_each(p.returns) json_each(key, value),
             LATERAL json_to_record(json_each.value) r(amount bigint, done boolean, resolution json, at timestamp with time zone)) back,
     LATERAL ( SELECT COALESCE(sum(card_cases.outflow) FILTER (WHERE (card_cases.kind <> 'DISPUTE'::text)), (0)::numeric) AS refunds,
             COALESCE(sum(card_cases.outflow) FILTER (WHERE (card_cases.kind = 'OUTSIDE_REFUND'::text)), (0)::numeric) AS outside,
             COALESCE(sum(card_cases.outflow) FILTER (WHERE (card_cases.kind = 'DISPUTE'::text)), (0)::numeric) AS disputes
            FROM rondo_payment.card_cases
           WHERE (card_cases.order_id = p.order_id)) cases
   WHERE ((p.card IS NOT NULL) AND ((p.order_id = ANY (card_takings.ids)) OR ((card_takings.ids IS NULL) AND (p.created_at < card_takings.before) AND (p.updated_at >= card_takings.since) AND ((p.created_at >= card_takings.since) OR (p.updated_at < card_takings.before) OR back.in_period))));
END;
CREATE FUNCTION rondo_payment.consumer_stop_old_copies() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_payment', 'public'
    AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' THEN
        IF EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
            RAISE EXCEPTION '%', why;
        END IF;
        IF EXISTS (SELECT FROM consumer WHERE bundles) THEN
            PERFORM pg_advisory_xact_lock(hashtext(current_schema()), stripe) FROM generate_series(0, 239) AS stripe;
            IF EXISTS (SELECT FROM outbox WHERE topic = '(bundle)') THEN
                RAISE EXCEPTION 'the outbox has records that only a newer version can send; this one can start once they are sent';
            END IF;
        END IF;
        PERFORM set_config('rondo.old_copy', 'starting', true); -- for the update that its insert becomes
    END IF;
    IF current_setting('rondo.old_copy', true) = 'starting' THEN
        NEW.bundles = false;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_payment.customer_payments(names text[]) RETURNS TABLE(order_id text, open boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT payments.order_id,
     ((payments.status = 'CHARGING'::text) OR (payments.order_id IN ( SELECT card_cases.order_id
            FROM rondo_payment.card_cases
           WHERE card_cases.needs_person)))
    FROM rondo_payment.payments
   WHERE (payments.customer_id = ANY (customer_payments.names));
END;
CREATE FUNCTION rondo_payment.customer_references(names text[]) RETURNS TABLE(reference text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT account_movements.reference
    FROM rondo_payment.account_movements
   WHERE (account_movements.customer_id = ANY (customer_references.names));
END;
CREATE FUNCTION rondo_payment.parked_mark_follower() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_payment', 'public'
    AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM parked WHERE key = NEW.key);
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_payment.parked_promote() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'rondo_payment', 'public'
    AS $$
BEGIN
    UPDATE parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_payment.payment_standings(after_id text, ids text[], most bigint) RETURNS TABLE(order_id text, status text, total bigint, since timestamp with time zone, returns json)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT payments.order_id,
     payments.status,
     payments.total,
     payments.updated_at,
     payments.returns
    FROM rondo_payment.payments
   WHERE (((payment_standings.after_id = ''::text) OR (payments.order_id > payment_standings.after_id)) AND ((payment_standings.ids IS NULL) OR (payments.order_id = ANY (payment_standings.ids))))
   ORDER BY payments.order_id
  LIMIT payment_standings.most;
END;
CREATE FUNCTION rondo_payment.payment_state(id text) RETURNS TABLE(status text, customer_id text, currency text, total bigint, fee bigint, refunded bigint, decline text, resolution json, card json, undoing boolean, returns json, created_at timestamp with time zone, updated_at timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT payments.status,
     payments.customer_id,
     payments.currency,
     payments.total,
     payments.fee,
     payments.refunded,
     payments.decline,
     COALESCE(payments.resolution, '{}'::json) AS "coalesce",
     COALESCE(payments.card, '{}'::json) AS "coalesce",
     payments.undoing,
     payments.returns,
     payments.created_at,
     payments.updated_at
    FROM rondo_payment.payments
   WHERE (payments.order_id = payment_state.id);
END;
CREATE FUNCTION rondo_payment.postings(since timestamp with time zone, before timestamp with time zone) RETURNS TABLE(id bigint, at timestamp with time zone, kind text, reference text, detail text, customer_id text, currency text, paid_by text, account text, amount bigint, role text, lacks_parts boolean, discount bigint, tax bigint, shipping bigint, surcharges bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT l.id,
     l.at,
     l.kind,
     l.reference,
     l.detail,
     l.customer_id,
     l.currency,
         CASE
             WHEN (l.kind = ANY (ARRAY['DEPOSIT'::text, 'ADJUSTMENT'::text])) THEN ''::text
             WHEN (p.card IS NULL) THEN 'balance'::text
             ELSE 'card'::text
         END AS "case",
     l.account,
     l.amount,
         CASE
             WHEN (it.whole AND (l.amount > 0)) THEN 'sale'::text
             WHEN it.whole THEN 'reversal'::text
             WHEN it.part THEN 'refund'::text
             ELSE ''::text
         END AS "case",
     (it.whole AND ((p.order_id IS NULL) OR ((p.goods = 0) AND (p.discount = 0) AND (p.tax = 0) AND (p.shipping = 0) AND (p.surcharges = 0)))),
     COALESCE(
         CASE
             WHEN it.whole THEN p.discount
             ELSE NULL::bigint
         END, (0)::bigint) AS "coalesce",
     COALESCE(
         CASE
             WHEN it.whole THEN p.tax
             WHEN it.part THEN (((p.returns -> l.detail) ->> 'tax'::text))::bigint
             ELSE NULL::bigint
         END, (0)::bigint) AS "coalesce",
     COALESCE(
         CASE
             WHEN it.whole THEN p.shipping
             WHEN it.part THEN (((p.returns -> l.detail) ->> 'shipping'::text))::bigint
             ELSE NULL::bigint
         END, (0)::bigint) AS "coalesce",
     COALESCE(
         CASE
             WHEN it.whole THEN p.surcharges
             ELSE NULL::bigint
         END, (0)::bigint) AS "coalesce"
    FROM (rondo_payment.ledger l
      LEFT JOIN rondo_payment.payments p ON ((p.order_id = l.reference))),
     LATERAL ( SELECT ((l.account = 'SALES'::text) AND (l.kind <> 'RETURN'::text)) AS "?column?",
             ((l.account = 'SALES'::text) AND (l.kind = 'RETURN'::text)) AS "?column?") it(whole, part)
   WHERE ((l.at >= postings.since) AND (l.at < postings.before))
 UNION ALL
  SELECT 0,
     e.at,
     e.kind,
     payments.order_id,
     ''::text,
     payments.customer_id,
     payments.currency,
         CASE
             WHEN (payments.card IS NULL) THEN 'balance'::text
             ELSE 'card'::text
         END AS "case",
     'SALES'::text,
     0,
     e.role,
     ((payments.goods = 0) AND (payments.discount = 0) AND (payments.tax = 0) AND (payments.shipping = 0) AND (payments.surcharges = 0)),
     payments.discount,
     payments.tax,
     payments.shipping,
     payments.surcharges
    FROM rondo_payment.payments,
     LATERAL ( VALUES (payments.created_at,'CAPTURED'::text,'sale'::text), (payments.updated_at,payments.status,'reversal'::text)) e(at, kind, role)
   WHERE ((payments.total = 0) AND (payments.status = ANY (ARRAY['CAPTURED'::text, 'REFUNDED'::text, 'SETTLED_OUTSIDE'::text, 'WRITTEN_OFF'::text])) AND ((e.role = 'sale'::text) OR (payments.status <> 'CAPTURED'::text)) AND (e.at >= postings.since) AND (e.at < postings.before));
END;
CREATE FUNCTION rondo_payment.posting_sums(since timestamp with time zone, before timestamp with time zone, except_accounts text[]) RETURNS TABLE(postings bigint, at timestamp with time zone, kind text, reference text, detail text, customer_id text, currency text, paid_by text, account text, amount bigint, role text, lacks_parts boolean, discount bigint, tax bigint, shipping bigint, surcharges bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT count(*) AS count,
     date_bin('00:15:00'::interval, postings.at, '2000-01-01 00:00:00+00'::timestamp with time zone) AS quarter,
     postings.kind,
     ''::text,
     ''::text,
     ''::text,
     postings.currency,
     postings.paid_by,
     postings.account,
     (sum(postings.amount))::bigint AS sum,
     postings.role,
     postings.lacks_parts,
     (sum(postings.discount))::bigint AS sum,
     (sum(postings.tax))::bigint AS sum,
     (sum(postings.shipping))::bigint AS sum,
     (sum(postings.surcharges))::bigint AS sum
    FROM rondo_payment.postings(posting_sums.since, posting_sums.before) postings(id, at, kind, reference, detail, customer_id, currency, paid_by, account, amount, role, lacks_parts, discount, tax, shipping, surcharges)
   WHERE (postings.account <> ALL (posting_sums.except_accounts))
   GROUP BY (date_bin('00:15:00'::interval, postings.at, '2000-01-01 00:00:00+00'::timestamp with time zone)), postings.kind, postings.currency, postings.paid_by, postings.account, postings.role, postings.lacks_parts, (postings.amount < 0), (postings.tax < 0), (postings.shipping < 0), (((postings.amount + postings.tax) + postings.shipping) > 0);
END;
CREATE FUNCTION rondo_payment.receipts(with_reference text, pattern text) RETURNS TABLE(reference text, key text, amount bigint, kind text, refusal text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT account_movements.reference,
     ((account_movements.customer_id || ' '::text) || account_movements.currency),
     account_movements.amount,
     account_movements.kind,
     account_movements.refusal
    FROM rondo_payment.account_movements
   WHERE ((account_movements.reference = receipts.with_reference) OR ((receipts.pattern <> ''::text) AND (account_movements.reference ~~ receipts.pattern)));
END;
CREATE FUNCTION rondo_payment.replays_note_progress() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        NEW.ranges = NEW.remaining;
    END IF;
    NEW.moved_at = now();
    RETURN NEW;
END $$;
CREATE FUNCTION rondo_payment.rondo_end_sending() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET enable_seqscan TO 'off'
    SET search_path TO 'rondo_payment', 'pg_temp'
    AS $$
BEGIN
    DELETE FROM rondo_sending WHERE ctid = NEW.ctid;
    RETURN NULL;
END $$;
CREATE FUNCTION rondo_payment.rondo_pack(part text) RETURNS bytea
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    bytes  CONSTANT bytea = convert_to(part, 'UTF8');
    rest   int = length(bytes);
    varint bytea = '';
BEGIN
    WHILE rest >= 128 LOOP
        varint = varint || set_byte('\x00', 0, rest % 128 + 128);
        rest = rest / 128;
    END LOOP;
    RETURN varint || set_byte('\x00', 0, rest) || bytes;
END $$;
CREATE TABLE rondo_payment.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone,
    held_until timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_payment.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE FUNCTION rondo_payment.rondo_reserve_ids(records integer) RETURNS bytea
    LANGUAGE sql SECURITY DEFINER
    BEGIN ATOMIC
 SELECT string_agg(int8send(nextval('rondo_payment.outbox_id_seq'::regclass)), '\x'::bytea) AS string_agg
    FROM generate_series(1, rondo_reserve_ids.records) generate_series(generate_series);
END;
CREATE FUNCTION rondo_payment.send(topic text, key text, value bytea, headers jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'rondo_payment', 'pg_temp'
    AS $_$
DECLARE
    max_bytes CONSTANT int = 900 * 1024; -- events.MaxRecordBytes, counted as Record.Size counts
    key_bytes CONSTANT bytea = convert_to(key, 'UTF8');
    allowed   CONSTANT jsonb = (SELECT publishes FROM consumer);
    size      bigint = 32 + coalesce(length(key_bytes), 0) + coalesce(length(value), 0);
    packed    bytea;
    header_bytes bigint;
BEGIN
    IF NOT coalesce(allowed ? topic, false) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s does not publish the topic %L, only %s', current_schema(), left(topic, 250), allowed),
            HINT = 'Write the topic as it is written after --publishes.';
    END IF;
    IF jsonb_typeof(headers) <> 'object' OR headers @? 'strict $.* ? (@.type() != "string")' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'headers must be a JSON object of strings, such as {"type": "signed-up"}';
    END IF;
    SELECT coalesce(string_agg(rondo_pack(h.key) || rondo_pack(h.value), ''), ''),
           coalesce(sum(8 + octet_length(h.key) + octet_length(h.value)), 0)
    INTO packed, header_bytes FROM jsonb_each_text(headers) AS h;
    size = size + header_bytes;
    IF size > max_bytes THEN
        RAISE program_limit_exceeded USING MESSAGE = format('the record is %s bytes, over the limit of %s', size, max_bytes);
    END IF;
    IF key IS NOT NULL THEN
        INSERT INTO rondo_sending VALUES (hashtextextended(key, 0)) ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO outbox (topic, key, value, headers) VALUES (send.topic, key_bytes, send.value, packed);
    -- As outbox.Notify does. A transaction that has notified cannot be prepared for a two-phase commit.
    PERFORM pg_notify(current_schema(), '')
    WHERE current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(hashtext(current_schema()));
END $_$;
CREATE TABLE rondo_dispatch.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_dispatch.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_dispatch.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_dispatch.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL,
    publishes json DEFAULT '[]'::json NOT NULL,
    prefix text DEFAULT ''::text NOT NULL,
    cluster text DEFAULT ''::text NOT NULL,
    deployment text DEFAULT ''::text NOT NULL,
    raw_topics json DEFAULT '{}'::json NOT NULL,
    journals boolean DEFAULT false NOT NULL,
    old_copies text DEFAULT 'unlikely'::text NOT NULL,
    bundles boolean DEFAULT true NOT NULL,
    has_erased boolean DEFAULT false NOT NULL,
    CONSTRAINT consumer_old_copies_check CHECK ((old_copies = ANY (ARRAY['unlikely'::text, 'possible'::text, 'stopped'::text])))
);
CREATE TABLE rondo_dispatch.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_dispatch.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_dispatch.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_dispatch.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    decoded bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE VIEW rondo_dispatch.first_start AS
 SELECT consumer.started_at
   FROM rondo_dispatch.consumer;
CREATE TABLE rondo_dispatch.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_dispatch.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_dispatch.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_dispatch.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone,
    follows boolean DEFAULT false NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE VIEW rondo_dispatch.parked_keys AS
 SELECT parked.key
   FROM rondo_dispatch.parked
  WHERE (NOT parked.follows);
ALTER TABLE rondo_dispatch.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_dispatch.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_dispatch.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_dispatch.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    ranges json,
    moved_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_dispatch.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_dispatch.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_dispatch.rondo_activity (
    minute timestamp with time zone NOT NULL,
    handled bigint NOT NULL,
    failed bigint NOT NULL,
    dead bigint NOT NULL,
    waiting boolean NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_dispatch.rondo_deeds (
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL,
    key text NOT NULL,
    replay bigint NOT NULL
);
CREATE TABLE rondo_dispatch.rondo_erased (
    hash bytea NOT NULL,
    pseudonym text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_dispatch.rondo_erasure_key (
    inner_key bytea NOT NULL,
    outer_key bytea NOT NULL
);
CREATE TABLE rondo_dispatch.rondo_journal (
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    repeat boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    source text NOT NULL,
    message_id text NOT NULL,
    causation_id text NOT NULL,
    effects json
);
ALTER TABLE rondo_dispatch.rondo_journal ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_dispatch.rondo_journal_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE rondo_dispatch.rondo_sending (
    key_hash bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
CREATE TABLE rondo_dispatch.rondo_sign_outs (
    session uuid NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE rondo_dispatch.rondo_timers (
    id uuid NOT NULL,
    firing uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    set_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_dispatch.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_dispatch.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_dispatch.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_dispatch.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_dispatch.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_dispatch.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    format integer DEFAULT 1 NOT NULL,
    waits json
);
CREATE TABLE rondo_fraud.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_fraud.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_fraud.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_fraud.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL,
    publishes json DEFAULT '[]'::json NOT NULL,
    prefix text DEFAULT ''::text NOT NULL,
    cluster text DEFAULT ''::text NOT NULL,
    deployment text DEFAULT ''::text NOT NULL,
    raw_topics json DEFAULT '{}'::json NOT NULL,
    journals boolean DEFAULT false NOT NULL,
    old_copies text DEFAULT 'unlikely'::text NOT NULL,
    bundles boolean DEFAULT true NOT NULL,
    has_erased boolean DEFAULT false NOT NULL,
    CONSTRAINT consumer_old_copies_check CHECK ((old_copies = ANY (ARRAY['unlikely'::text, 'possible'::text, 'stopped'::text])))
);
CREATE TABLE rondo_fraud.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_fraud.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_fraud.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_fraud.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    decoded bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE VIEW rondo_fraud.first_start AS
 SELECT consumer.started_at
   FROM rondo_fraud.consumer;
CREATE TABLE rondo_fraud.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_fraud.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_fraud.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_fraud.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone,
    follows boolean DEFAULT false NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE VIEW rondo_fraud.parked_keys AS
 SELECT parked.key
   FROM rondo_fraud.parked
  WHERE (NOT parked.follows);
ALTER TABLE rondo_fraud.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_fraud.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_fraud.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_fraud.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    ranges json,
    moved_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_fraud.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_fraud.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_fraud.rondo_activity (
    minute timestamp with time zone NOT NULL,
    handled bigint NOT NULL,
    failed bigint NOT NULL,
    dead bigint NOT NULL,
    waiting boolean NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_fraud.rondo_deeds (
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL,
    key text NOT NULL,
    replay bigint NOT NULL
);
CREATE TABLE rondo_fraud.rondo_erased (
    hash bytea NOT NULL,
    pseudonym text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_fraud.rondo_erasure_key (
    inner_key bytea NOT NULL,
    outer_key bytea NOT NULL
);
CREATE TABLE rondo_fraud.rondo_journal (
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    repeat boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    source text NOT NULL,
    message_id text NOT NULL,
    causation_id text NOT NULL,
    effects json
);
ALTER TABLE rondo_fraud.rondo_journal ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_fraud.rondo_journal_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE rondo_fraud.rondo_sending (
    key_hash bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
CREATE TABLE rondo_fraud.rondo_sign_outs (
    session uuid NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE rondo_fraud.rondo_timers (
    id uuid NOT NULL,
    firing uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    set_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_fraud.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_fraud.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_fraud.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_fraud.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_fraud.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_fraud.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    format integer DEFAULT 1 NOT NULL,
    waits json
);
CREATE TABLE rondo_inventory.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_inventory.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_inventory.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL,
    publishes json DEFAULT '[]'::json NOT NULL,
    prefix text DEFAULT ''::text NOT NULL,
    cluster text DEFAULT ''::text NOT NULL,
    deployment text DEFAULT ''::text NOT NULL,
    raw_topics json DEFAULT '{}'::json NOT NULL,
    journals boolean DEFAULT false NOT NULL,
    old_copies text DEFAULT 'unlikely'::text NOT NULL,
    bundles boolean DEFAULT true NOT NULL,
    has_erased boolean DEFAULT false NOT NULL,
    CONSTRAINT consumer_old_copies_check CHECK ((old_copies = ANY (ARRAY['unlikely'::text, 'possible'::text, 'stopped'::text])))
);
CREATE TABLE rondo_inventory.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_inventory.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    decoded bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE VIEW rondo_inventory.first_start AS
 SELECT consumer.started_at
   FROM rondo_inventory.consumer;
CREATE TABLE rondo_inventory.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_inventory.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_inventory.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone,
    follows boolean DEFAULT false NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE VIEW rondo_inventory.parked_keys AS
 SELECT parked.key
   FROM rondo_inventory.parked
  WHERE (NOT parked.follows);
ALTER TABLE rondo_inventory.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_inventory.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    ranges json,
    moved_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_inventory.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.rondo_activity (
    minute timestamp with time zone NOT NULL,
    handled bigint NOT NULL,
    failed bigint NOT NULL,
    dead bigint NOT NULL,
    waiting boolean NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_inventory.rondo_deeds (
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL,
    key text NOT NULL,
    replay bigint NOT NULL
);
CREATE TABLE rondo_inventory.rondo_erased (
    hash bytea NOT NULL,
    pseudonym text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_inventory.rondo_erasure_key (
    inner_key bytea NOT NULL,
    outer_key bytea NOT NULL
);
CREATE TABLE rondo_inventory.rondo_journal (
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    repeat boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    source text NOT NULL,
    message_id text NOT NULL,
    causation_id text NOT NULL,
    effects json
);
ALTER TABLE rondo_inventory.rondo_journal ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.rondo_journal_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE rondo_inventory.rondo_sending (
    key_hash bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
CREATE TABLE rondo_inventory.rondo_sign_outs (
    session uuid NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE rondo_inventory.rondo_timers (
    id uuid NOT NULL,
    firing uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    set_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_inventory.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_inventory.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE rondo_inventory.stock_index ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.stock_index_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    format integer DEFAULT 1 NOT NULL,
    waits json
);
CREATE TABLE rondo_notify.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_notify.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_notify.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL,
    publishes json DEFAULT '[]'::json NOT NULL,
    prefix text DEFAULT ''::text NOT NULL,
    cluster text DEFAULT ''::text NOT NULL,
    deployment text DEFAULT ''::text NOT NULL,
    raw_topics json DEFAULT '{}'::json NOT NULL,
    journals boolean DEFAULT false NOT NULL,
    old_copies text DEFAULT 'unlikely'::text NOT NULL,
    bundles boolean DEFAULT true NOT NULL,
    has_erased boolean DEFAULT false NOT NULL,
    CONSTRAINT consumer_old_copies_check CHECK ((old_copies = ANY (ARRAY['unlikely'::text, 'possible'::text, 'stopped'::text])))
);
CREATE TABLE rondo_notify.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_notify.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    decoded bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE VIEW rondo_notify.first_start AS
 SELECT consumer.started_at
   FROM rondo_notify.consumer;
CREATE TABLE rondo_notify.gone_webhooks (
    url_digest bytea NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_notify.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_notify.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone,
    follows boolean DEFAULT false NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE VIEW rondo_notify.parked_keys AS
 SELECT parked.key
   FROM rondo_notify.parked
  WHERE (NOT parked.follows);
ALTER TABLE rondo_notify.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_notify.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    ranges json,
    moved_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_notify.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.rondo_activity (
    minute timestamp with time zone NOT NULL,
    handled bigint NOT NULL,
    failed bigint NOT NULL,
    dead bigint NOT NULL,
    waiting boolean NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_notify.rondo_deeds (
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL,
    key text NOT NULL,
    replay bigint NOT NULL
);
CREATE TABLE rondo_notify.rondo_erased (
    hash bytea NOT NULL,
    pseudonym text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_notify.rondo_erasure_key (
    inner_key bytea NOT NULL,
    outer_key bytea NOT NULL
);
CREATE TABLE rondo_notify.rondo_journal (
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    repeat boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    source text NOT NULL,
    message_id text NOT NULL,
    causation_id text NOT NULL,
    effects json
);
ALTER TABLE rondo_notify.rondo_journal ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.rondo_journal_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE rondo_notify.rondo_sending (
    key_hash bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
CREATE TABLE rondo_notify.rondo_sign_outs (
    session uuid NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE rondo_notify.rondo_timers (
    id uuid NOT NULL,
    firing uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    set_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_notify.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_notify.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    format integer DEFAULT 1 NOT NULL,
    waits json
);
CREATE TABLE rondo_order.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_order.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_order.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL,
    publishes json DEFAULT '[]'::json NOT NULL,
    prefix text DEFAULT ''::text NOT NULL,
    cluster text DEFAULT ''::text NOT NULL,
    deployment text DEFAULT ''::text NOT NULL,
    raw_topics json DEFAULT '{}'::json NOT NULL,
    journals boolean DEFAULT false NOT NULL,
    old_copies text DEFAULT 'unlikely'::text NOT NULL,
    bundles boolean DEFAULT true NOT NULL,
    has_erased boolean DEFAULT false NOT NULL,
    CONSTRAINT consumer_old_copies_check CHECK ((old_copies = ANY (ARRAY['unlikely'::text, 'possible'::text, 'stopped'::text])))
);
CREATE TABLE rondo_order.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_order.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    decoded bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE VIEW rondo_order.first_start AS
 SELECT consumer.started_at
   FROM rondo_order.consumer;
ALTER TABLE rondo_order.history ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.history_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_order.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_order.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone,
    follows boolean DEFAULT false NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE VIEW rondo_order.parked_keys AS
 SELECT parked.key
   FROM rondo_order.parked
  WHERE (NOT parked.follows);
ALTER TABLE rondo_order.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_order.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    ranges json,
    moved_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_order.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.rondo_activity (
    minute timestamp with time zone NOT NULL,
    handled bigint NOT NULL,
    failed bigint NOT NULL,
    dead bigint NOT NULL,
    waiting boolean NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_order.rondo_deeds (
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL,
    key text NOT NULL,
    replay bigint NOT NULL
);
CREATE TABLE rondo_order.rondo_erased (
    hash bytea NOT NULL,
    pseudonym text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_order.rondo_erasure_key (
    inner_key bytea NOT NULL,
    outer_key bytea NOT NULL
);
CREATE TABLE rondo_order.rondo_journal (
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    repeat boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    source text NOT NULL,
    message_id text NOT NULL,
    causation_id text NOT NULL,
    effects json
);
ALTER TABLE rondo_order.rondo_journal ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.rondo_journal_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE rondo_order.rondo_sending (
    key_hash bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
CREATE TABLE rondo_order.rondo_sign_outs (
    session uuid NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE rondo_order.rondo_timers (
    id uuid NOT NULL,
    firing uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    set_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_order.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_order.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    format integer DEFAULT 1 NOT NULL,
    waits json
);
CREATE TABLE rondo_payment.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_payment.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_payment.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL,
    publishes json DEFAULT '[]'::json NOT NULL,
    prefix text DEFAULT ''::text NOT NULL,
    cluster text DEFAULT ''::text NOT NULL,
    deployment text DEFAULT ''::text NOT NULL,
    raw_topics json DEFAULT '{}'::json NOT NULL,
    journals boolean DEFAULT false NOT NULL,
    old_copies text DEFAULT 'unlikely'::text NOT NULL,
    bundles boolean DEFAULT true NOT NULL,
    has_erased boolean DEFAULT false NOT NULL,
    CONSTRAINT consumer_old_copies_check CHECK ((old_copies = ANY (ARRAY['unlikely'::text, 'possible'::text, 'stopped'::text])))
);
CREATE TABLE rondo_payment.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_payment.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    decoded bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE VIEW rondo_payment.first_start AS
 SELECT consumer.started_at
   FROM rondo_payment.consumer;
CREATE TABLE rondo_payment.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_payment.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
ALTER TABLE rondo_payment.ledger ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.ledger_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone,
    follows boolean DEFAULT false NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE VIEW rondo_payment.parked_keys AS
 SELECT parked.key
   FROM rondo_payment.parked
  WHERE (NOT parked.follows);
ALTER TABLE rondo_payment.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_payment.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    ranges json,
    moved_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_payment.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.rondo_activity (
    minute timestamp with time zone NOT NULL,
    handled bigint NOT NULL,
    failed bigint NOT NULL,
    dead bigint NOT NULL,
    waiting boolean NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_payment.rondo_deeds (
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL,
    key text NOT NULL,
    replay bigint NOT NULL
);
CREATE TABLE rondo_payment.rondo_erased (
    hash bytea NOT NULL,
    pseudonym text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_payment.rondo_erasure_key (
    inner_key bytea NOT NULL,
    outer_key bytea NOT NULL
);
CREATE TABLE rondo_payment.rondo_journal (
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    repeat boolean NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    source text NOT NULL,
    message_id text NOT NULL,
    causation_id text NOT NULL,
    effects json
);
ALTER TABLE rondo_payment.rondo_journal ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.rondo_journal_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE UNLOGGED TABLE rondo_payment.rondo_sending (
    key_hash bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
CREATE TABLE rondo_payment.rondo_sign_outs (
    session uuid NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE rondo_payment.rondo_timers (
    id uuid NOT NULL,
    firing uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    set_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_payment.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_payment.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    format integer DEFAULT 1 NOT NULL,
    waits json
);
INSERT INTO rondo_dispatch.checkpoints VALUES ('rondo.step.commands', 0, 2, '2027-01-04 19:45:44.179137+00');
INSERT INTO rondo_dispatch.checkpoints VALUES ('rondo.step.events', 0, 5, '2027-01-04 19:45:44.256123+00');
INSERT INTO rondo_dispatch.checkpoints VALUES ('rondo.inventory.events', 0, 33, '2027-01-04 19:45:44.669412+00');
INSERT INTO rondo_dispatch.checkpoints VALUES ('rondo.payment.events', 0, 27, '2027-01-04 19:45:44.670384+00');
INSERT INTO rondo_dispatch.checkpoints VALUES ('rondo.order.events', 0, 76, '2027-01-04 19:45:44.95053+00');
INSERT INTO rondo_dispatch.consumer VALUES ('dispatch', '[{"type":"rondo.order.placed","topic":"rondo.order.events"},{"type":"rondo.order.confirmed","topic":"rondo.order.events"},{"type":"rondo.order.cancelled","topic":"rondo.order.events"},{"type":"rondo.inventory.reserved","topic":"rondo.inventory.events"},{"type":"rondo.payment.captured","topic":"rondo.payment.events"},{"type":"rondo.step.succeeded","topic":"rondo.step.events"},{"type":"rondo.step.answer","topic":"rondo.step.commands"},{"type":"rondo.step.undo","topic":"rondo.step.commands"},{"type":"rondo.step.resolve","topic":"rondo.step.commands"},{"type":"rondo.order.customer_erased","topic":"rondo.order.events"}]', false, false, '2027-01-04 19:45:43.989202+00', NULL, '', '', 'this version is too old for the schema, whose upgrade has been finished: run a newer one', '["step.events"]', 'rondo', 'kfake', '67e06c91d627', '{}', true, 'stopped', true, true);
INSERT INTO rondo_dispatch.inbox VALUES ('38b6772f-11a3-5f57-8b91-89e43bc748a9', '2027-01-04 19:45:44.021511+00', 2, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('61f78a97-fd00-5c5b-8ab7-60db1c939820', '2027-01-04 19:45:44.021511+00', 3, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2027-01-04 19:45:44.021511+00', 4, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2027-01-04 19:45:44.021511+00', 5, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2027-01-04 19:45:44.021511+00', 8, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('aa35608c-3353-5797-b7f7-de525247f7de', '2027-01-04 19:45:44.021511+00', 10, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('11d4dcc3-e840-5b9c-bd57-0cf40eb965c3', '2027-01-04 19:45:44.021511+00', 12, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('0fb83381-ef41-5209-935b-9c656e1753db', '2027-01-04 19:45:44.021511+00', 19, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('f1c463bb-7193-50a7-aedb-4bee30a1ec37', '2027-01-04 19:45:44.021511+00', 20, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('31229948-130a-57e6-ad23-2e8362ceb626', '2027-01-04 19:45:44.021511+00', 21, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('a9349460-7edc-5d8b-afbb-0c61efeca1d4', '2027-01-04 19:45:44.021511+00', 0, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ae4ffac9-2af7-5ebf-9240-6b5c6a459963', '2027-01-04 19:45:44.021511+00', 1, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('018d2afd-329b-5b88-bb57-c19726424ec0', '2027-01-04 19:45:44.021511+00', 2, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('e6b4d293-47bc-5e0d-b942-a8d15ac30a1c', '2027-01-04 19:45:44.021511+00', 3, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('4d872c9c-960c-5afc-8960-5be37b74f6f0', '2027-01-04 19:45:44.028394+00', 4, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('9e6d9b84-53c2-551d-bf3a-2cad3aee38e5', '2027-01-04 19:45:44.037111+00', 5, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2027-01-04 19:45:44.037111+00', 6, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('2112b2b7-e05f-5742-a322-73c34bce4003', '2027-01-04 19:45:44.037111+00', 9, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('930914bd-0cf1-59e9-b1f1-fe9872b36ead', '2027-01-04 19:45:44.037111+00', 10, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('7fd3c1bf-29bf-5418-84cb-b147a72a0dd6', '2027-01-04 19:45:44.037111+00', 11, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('fbb67c3a-f721-58a8-96e5-ebf989c35a62', '2027-01-04 19:45:44.037111+00', 12, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('1c2d3c75-1e48-5680-bd29-b792f7b2d972', '2027-01-04 19:45:44.037111+00', 13, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('10269cb7-a786-5d75-b403-aa2312361151', '2027-01-04 19:45:44.037111+00', 14, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('f09001b2-8657-5298-9845-bd9b8c590cd3', '2027-01-04 19:45:44.037111+00', 15, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('9603498b-1b03-5bd6-9e15-447da949391f', '2027-01-04 19:45:44.037111+00', 16, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ca03a3a6-2173-52f5-a533-8b6a78ee4913', '2027-01-04 19:45:44.037111+00', 17, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('38000a27-a876-5aaf-9086-1ebd82d2ed73', '2027-01-04 19:45:44.037111+00', 18, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('23d7bfb0-d955-5e23-9991-5d1aff9e8157', '2027-01-04 19:45:44.037111+00', 19, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('7e0daac3-9272-5c3e-ab5a-b532e118b620', '2027-01-04 19:45:44.037111+00', 21, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('870c4d7e-851a-5a3d-8897-8ecac9aab99c', '2027-01-04 19:45:44.037111+00', 22, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('41a77ea0-b2a6-534e-b59a-2976bb5f4ae8', '2027-01-04 19:45:44.037111+00', 23, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ccead51e-77c9-568d-9619-e7082b78170b', '2027-01-04 19:45:44.037111+00', 24, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('3ba13881-c26a-51ab-bbf1-076bf98efba3', '2027-01-04 19:45:44.037111+00', 2, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('767b9c8f-33dc-51f7-bdb7-929d9850a36b', '2027-01-04 19:45:44.037111+00', 4, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('d967184b-e483-5cdc-acb0-c20e54a91bb1', '2027-01-04 19:45:44.037111+00', 5, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('0520f58c-a426-5d36-a0ed-82150d5d5ed1', '2027-01-04 19:45:44.037111+00', 12, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('5583e5d4-d038-5cc9-9939-f669afcdeb0c', '2027-01-04 19:45:44.037111+00', 14, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('4687e1d3-0035-52da-a9e2-0041ae8c44b2', '2027-01-04 19:45:44.037111+00', 15, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('a07a38df-19fd-518d-9502-b37bfdf28932', '2027-01-04 19:45:44.03949+00', 25, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('94c28d9e-638c-5d5b-a220-2f42a020e81f', '2027-01-04 19:45:44.045818+00', 22, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('765ade5d-fc7d-5945-9ab6-6780d85cd610', '2027-01-04 19:45:44.051471+00', 0, 0, 'APPLIED', 'rondo.step.commands', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('38324776-25ea-5f63-ab59-b32b26d41fb7', '2027-01-04 19:45:44.107879+00', 26, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('867a77f2-6d54-589c-9d6f-3ef446a34aa1', '2027-01-04 19:45:44.107879+00', 27, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('b2632f7a-8cc5-5a4f-87ae-7a85d3727bb7', '2027-01-04 19:45:44.10993+00', 24, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('22874bcc-4c4d-587a-aa18-3d944a8526b7', '2027-01-04 19:45:44.113199+00', 2, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ca85a7ef-84e4-54d9-a290-c19b4a4a44f9', '2027-01-04 19:45:44.115213+00', 20, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('3b9e2bca-6396-53f9-bc1e-8a61796c5f11', '2027-01-04 19:45:44.179137+00', 1, 0, 'APPLIED', 'rondo.step.commands', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('aa693248-2d18-53e3-8f9d-64f93448b797', '2027-01-04 19:45:44.182086+00', 3, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('f335c993-bed1-51e7-a12b-4665f359facf', '2027-01-04 19:45:44.251363+00', 28, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('0a3371c3-4ce4-5544-bc3f-b09e2fd3f12d', '2027-01-04 19:45:44.251363+00', 29, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('f6886ffb-da57-5c95-a630-f518d3f2b4ee', '2027-01-04 19:45:44.253679+00', 25, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('de55bed6-b193-5791-ab1e-75236f8a6e6b', '2027-01-04 19:45:44.256123+00', 4, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('48fb0ed1-9806-522e-8229-226f0d80c0cb', '2027-01-04 19:45:44.257425+00', 21, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('48ad6438-98c2-5eb4-947a-b4e3ff2533d5', '2027-01-04 19:45:44.286256+00', 30, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('3214d154-f3b5-5e03-901f-82a980308d3c', '2027-01-04 19:45:44.287686+00', 26, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('cbb234dd-5d51-5244-9911-90b46ef804e4', '2027-01-04 19:45:44.354641+00', 31, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('bafc4a57-ff46-59c3-8939-a559679ba2bc', '2027-01-04 19:45:44.357107+00', 27, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ad904304-70dd-561b-9a5b-a28ce97f3478', '2027-01-04 19:45:44.358742+00', 22, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('94351760-1979-5da3-afdb-41ece1ee067f', '2027-01-04 19:45:44.415003+00', 32, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('c6e68db8-02fb-51fd-8d0b-be8c7d5f3d91', '2027-01-04 19:45:44.417068+00', 28, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('59817388-80a8-58c2-bff3-8837eae518cd', '2027-01-04 19:45:44.421153+00', 23, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('26fed485-8ffa-5052-929e-70bd2f526d3d', '2027-01-04 19:45:44.504229+00', 33, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('50b9fb56-0869-572a-87d7-845ac3df5908', '2027-01-04 19:45:44.504229+00', 34, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('8629ae27-0a11-5b57-ba5d-3dd17e7bf837', '2027-01-04 19:45:44.506765+00', 29, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('9188b3ab-96dd-5351-8e36-d6c35317a50a', '2027-01-04 19:45:44.555311+00', 35, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('556ac818-506f-531e-a680-f249370e9aac', '2027-01-04 19:45:44.557292+00', 30, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('71d59dc9-2e00-5252-9699-c302e460362c', '2027-01-04 19:45:44.563375+00', 24, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('f77ee103-1702-5a54-a9a9-5e31c218aee1', '2027-01-04 19:45:44.611585+00', 36, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('d167a5aa-6ef0-51f8-8d4e-6c118f4d4dfd', '2027-01-04 19:45:44.611585+00', 37, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('1b19bc14-50b0-593e-9804-9a7ddc072920', '2027-01-04 19:45:44.612742+00', 31, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('2bfb2efa-784e-5d16-a7dd-e1b4f2dd4769', '2027-01-04 19:45:44.614669+00', 25, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('0ddbf93d-c31a-5d2c-99ab-5d2502a6acd4', '2027-01-04 19:45:44.666542+00', 38, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('d332076e-f4dd-50b9-9eb8-e9ec6e4a9fcd', '2027-01-04 19:45:44.666542+00', 39, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('92985bd0-4aa0-5b74-b92b-fe58a20e17b5', '2027-01-04 19:45:44.669412+00', 32, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ab206a80-ccf3-515c-b33e-81b06a780354', '2027-01-04 19:45:44.670384+00', 26, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('9542c264-c545-5ce7-84f9-4acfdfbf8407', '2027-01-04 19:45:44.76416+00', 40, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('5884583d-04ad-53ea-bf06-051e9cf14677', '2027-01-04 19:45:44.76416+00', 41, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('84871f5c-e350-5515-a0a5-6257240ae15e', '2027-01-04 19:45:44.76416+00', 42, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('a8d15f0a-c332-5847-a4f3-0dd9a4549a2c', '2027-01-04 19:45:44.76416+00', 43, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('bbc3b2d5-032b-5d52-9184-d9c46e7aa948', '2027-01-04 19:45:44.76416+00', 44, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('7c3b65e4-ee19-5ff9-a373-fb7e80b20b12', '2027-01-04 19:45:44.766225+00', 45, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('9dca5c7e-6dd1-5848-a150-3a543b88e20a', '2027-01-04 19:45:44.766225+00', 46, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('a1ab62b1-aeb9-5cb7-8c9e-725c26ceaf81', '2027-01-04 19:45:44.766225+00', 47, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('e97b8703-cd27-5807-bfff-aef65ebe8610', '2027-01-04 19:45:44.766225+00', 48, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('129eba0c-d3f3-5e78-98b8-be46015caca8', '2027-01-04 19:45:44.766225+00', 49, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('942a4e2a-b9f8-5ad4-aa30-ef4e7e3660d6', '2027-01-04 19:45:44.766225+00', 50, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('282676d8-551e-5ba5-8e63-024976b0273d', '2027-01-04 19:45:44.766225+00', 51, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('d880d0c1-f8bb-51bf-91c8-6c0d4dccba37', '2027-01-04 19:45:44.766225+00', 52, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('01964685-d476-55fd-8beb-c4a00ce894a1', '2027-01-04 19:45:44.766225+00', 53, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('31fa47b6-7e15-5632-8c75-20de304c4c76', '2027-01-04 19:45:44.766225+00', 54, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('74c5f049-41d5-5c8d-a210-5f19d77650ae', '2027-01-04 19:45:44.766225+00', 55, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('3d7efa7b-e27d-5078-8184-bb57fff40b7a', '2027-01-04 19:45:44.766225+00', 56, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('b69af8b7-277e-5a71-8f0f-a9489a5723d3', '2027-01-04 19:45:44.766225+00', 57, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('cdd1eaf2-3ee7-5bde-9859-f7abb498a4bd', '2027-01-04 19:45:44.766225+00', 58, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('bcf792f7-ac25-5c85-9ace-8bc1220041e6', '2027-01-04 19:45:44.766225+00', 59, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('80d19756-93a9-5d21-b27c-0a5e6fe00679', '2027-01-04 19:45:44.766225+00', 60, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('5d7f16fe-c48a-575d-bb2b-e3a04fdc409a', '2027-01-04 19:45:44.766225+00', 61, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('c9c07ebe-8caa-5b9e-8eba-8994b3f73c6d', '2027-01-04 19:45:44.766225+00', 62, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('a18b504b-2a78-5b5e-97f7-428b6644289d', '2027-01-04 19:45:44.766225+00', 63, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ed8603c6-b501-5ab7-96b4-769abffb63ca', '2027-01-04 19:45:44.766225+00', 64, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('9eecd984-be83-5348-9e41-868c11d6e134', '2027-01-04 19:45:44.766225+00', 65, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('44446d13-1574-57a9-89e1-d456814bbca8', '2027-01-04 19:45:44.766225+00', 66, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('beae49f9-be88-5a0e-a5da-50725f91c43f', '2027-01-04 19:45:44.766225+00', 67, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('ab4ab417-2fc8-5b04-9481-47d0c9dd28b1', '2027-01-04 19:45:44.766225+00', 68, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('2e5a0046-8373-580f-ba68-9c60797d4818', '2027-01-04 19:45:44.766225+00', 69, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('15f3ded7-25fb-5035-bd55-ff51692eb86e', '2027-01-04 19:45:44.766225+00', 70, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('5b682416-3b5f-5675-9686-781ddba4dc68', '2027-01-04 19:45:44.766225+00', 71, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('74c57b66-ba55-5324-a991-b1abdd969f66', '2027-01-04 19:45:44.766225+00', 72, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('44f19891-b3d6-5218-81b9-6842e54cfad9', '2027-01-04 19:45:44.890114+00', 73, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('411e9c8f-64ed-5e14-bab4-caf1c8119cf4', '2027-01-04 19:45:44.919771+00', 74, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.inbox VALUES ('6cd6b228-e08b-570e-9784-a9ebe9c4ed85', '2027-01-04 19:45:44.95053+00', 75, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_dispatch.migrations VALUES ('control/001_control.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('control/002_deployment.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('control/003_description.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('control/004_upgrade.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('control/005_progress.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('control/006_sessions.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('control/014_erasure.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('inbox/001_inbox.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('inbox/002_parked_heads.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('inbox/003_decoded.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('outbox/001_outbox.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('outbox/002_holds.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('outbox/003_send.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('outbox/004_bundles.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('calls/001_calls.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('timers/001_timers.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('journal/001_journal.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('service/000_step_turns.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.migrations VALUES ('service/000_step_turns_reports.sql', '2027-01-04 19:45:43.9144+00');
INSERT INTO rondo_dispatch.published VALUES ('step.events', 0, '2027-01-04 19:00:00+00', 4, '2027-01-04 19:45:44.195609+00');
INSERT INTO rondo_dispatch.rondo_erased VALUES ('\x69136212a7b29675e66f4c31e537443ea037ce21f7e7a9035150b67c43c3f7d3', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_dispatch.rondo_erased VALUES ('\xa15a2b6e05d8fe5a49388bf6f18ee6a4e354578f33f466b9fbc57910124d04ee', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_dispatch.rondo_erased VALUES ('\xf26a32b459de4e742d371389ce56ad62bbe281a0e882e25a667da4705b5134bf', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_dispatch.rondo_erasure_key VALUES ('\xe990ae84233d4a06b94c82dd9b77af9d5538d6040a5a4ea1ab1e5174d751191e', '\xc397db5edc00429f9daf89c08c0d76102798aa137893432abfccbe318251c942');
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 19:45:44.027862+00', false, 'archived', 'rondo.inventory.reserved', '/rondo/inventory', 'c0f7adae-4045-540c-9846-8d1f4b418649', '64faf70b-20f1-5276-9d11-4f88230b0f92', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-04 19:45:44.027968+00', false, 'erased', 'rondo.inventory.reserved', '/rondo/inventory', '8fd2ba7e-2285-5f52-94ef-822b8cf165a6', 'e6398e45-0fae-528a-98b8-eeb28fcc4c48', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-04 19:45:44.027971+00', false, 'returned', 'rondo.inventory.reserved', '/rondo/inventory', 'b1b0ee61-1b1a-569a-83d8-1a4ec981a66a', '6cac2675-d6d4-57de-a89e-91cbbeca614b', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-04 19:45:44.027973+00', false, 'declined', 'rondo.inventory.reserved', '/rondo/inventory', '1c396a56-a043-58b9-963c-47847df9a2bd', '1603e727-42d2-59df-8f86-d46e9f498077', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-04 19:45:44.027974+00', false, 'stuck', 'rondo.inventory.reserved', '/rondo/inventory', 'bad7793f-4ccb-5acc-800f-8a224c13e665', '7bfefe2f-8dfe-5ee8-82c7-ad301c0cb60e', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-04 19:45:44.027975+00', false, 'redriven', 'rondo.inventory.reserved', '/rondo/inventory', '4f9adf7d-a8ad-5f31-8834-236860ffc641', 'b010a433-d8a4-5a35-9714-ba03142860f0', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-04 19:45:44.027978+00', false, 'resolved', 'rondo.inventory.reserved', '/rondo/inventory', '97439f4d-d72b-5b0f-aeeb-e986a33d32ef', '7af4368c-ca55-586b-8793-c609290666b8', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-04 19:45:44.02798+00', false, 'split', 'rondo.inventory.reserved', '/rondo/inventory', '8b04d95f-0f66-54d5-be97-6fc80055b8a7', 'e51c0a7a-c608-51f7-97c2-4381f8abac50', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-04 19:45:44.027981+00', false, 'disputed', 'rondo.inventory.reserved', '/rondo/inventory', '53cd77c4-a13a-55b0-b5ed-0074a71b5419', 'f7fe1802-aee3-5084-84a0-314acfd52a2d', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-04 19:45:44.027983+00', false, 'goodwill', 'rondo.inventory.reserved', '/rondo/inventory', '91597cc9-49cd-593b-8068-d35dba8b7c7c', 'a8cffbaa-6936-5fcd-a44f-4034fa062d4b', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-04 19:45:44.027984+00', false, 'archived', 'rondo.order.placed', '/rondo/order', '64faf70b-20f1-5276-9d11-4f88230b0f92', 'c34da063-f014-5376-b936-f8b227c8ba3d', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-04 19:45:44.027985+00', false, 'archived', 'rondo.order.confirmed', '/rondo/order', '46c8815b-01af-5d2d-8617-cc444d866f41', 'de3cc2a7-6c3c-5aa8-8377-3ab41050f3a0', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-04 19:45:44.027987+00', false, 'erased', 'rondo.order.placed', '/rondo/order', 'e6398e45-0fae-528a-98b8-eeb28fcc4c48', '1400bb85-fb2f-57b6-8f95-0a8fc51fe07b', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-04 19:45:44.027988+00', false, 'erased', 'rondo.order.confirmed', '/rondo/order', 'b30a4320-f0ce-5f55-8715-9ea9fdbc8e3a', '4a92ad9d-f734-50c3-9cf6-f1fdec99481e', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-04 19:45:44.033642+00', false, 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'rondo.order.customer_erased', '/rondo/order', 'f7daca8d-95e9-5219-b738-26d1e2dfd94f', 'd444fe6b-7513-5579-a6b6-f62b51409884', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-04 19:45:44.03819+00', false, 'returned', 'rondo.order.placed', '/rondo/order', '6cac2675-d6d4-57de-a89e-91cbbeca614b', '4e19cd44-6555-5480-bce7-1c6aad8f1207', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-04 19:45:44.038279+00', false, 'returned', 'rondo.order.confirmed', '/rondo/order', '778bd9f7-c236-5d12-b33f-13f9c6226fae', 'f5fa82b6-8687-5a90-bc33-401ad7179aa3', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-04 19:45:44.038282+00', false, 'declined', 'rondo.order.placed', '/rondo/order', '1603e727-42d2-59df-8f86-d46e9f498077', 'bc0bb2dc-f752-5c9b-ab5f-c943e5c7d141', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-04 19:45:44.038284+00', false, 'declined', 'rondo.order.cancelled', '/rondo/order', 'b1d4f022-a17b-58f2-a654-9b57f58ba2a1', 'ac70b329-8e25-5249-898f-f6c0324b877a', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-04 19:45:44.038285+00', false, 'short', 'rondo.order.placed', '/rondo/order', 'a7f3fcd1-3729-5d62-af7d-66240cfef8e4', '375e927d-9abb-54d0-9c58-9738087a30b5', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-04 19:45:44.038287+00', false, 'short', 'rondo.order.cancelled', '/rondo/order', '5f4f8c43-9aaa-5887-91a0-f0cb05cb8f91', 'd0c0b840-a9cf-5cbf-9abb-faa01ae8d7c1', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-04 19:45:44.038288+00', false, 'early', 'rondo.order.cancelled', '/rondo/order', 'a84ee017-92af-5002-8451-adc629ff0a2f', '7c752c13-2265-586b-976f-3bc44c15cff3', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-04 19:45:44.03829+00', false, 'stuck', 'rondo.order.placed', '/rondo/order', '7bfefe2f-8dfe-5ee8-82c7-ad301c0cb60e', 'e993fdc2-a3e1-5f18-8c00-09e47e4f0a23', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-04 19:45:44.038291+00', false, 'redriven', 'rondo.order.placed', '/rondo/order', 'b010a433-d8a4-5a35-9714-ba03142860f0', '5c21d948-cf71-5544-9a9a-e995e7c8bd7a', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-04 19:45:44.038293+00', false, 'resolved', 'rondo.order.placed', '/rondo/order', '7af4368c-ca55-586b-8793-c609290666b8', '017d4a05-7caa-5024-bc39-156808776d7c', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-04 19:45:44.038294+00', false, 'resolved', 'rondo.order.cancelled', '/rondo/order', '89ae6371-cfdf-5758-a155-9652ae753f42', 'ef887fdc-bf0a-5c5b-aba6-ce9890055398', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-04 19:45:44.038296+00', false, 'split', 'rondo.order.placed', '/rondo/order', 'e51c0a7a-c608-51f7-97c2-4381f8abac50', '8af396b3-0163-5c16-bebb-11ae503be41e', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-04 19:45:44.038297+00', false, 'split', 'rondo.order.confirmed', '/rondo/order', '3e45509f-62d1-5f3d-8530-49cd9a443432', '91076c8c-34a7-5b8f-b577-ea499ed21414', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-04 19:45:44.038299+00', false, 'disputed', 'rondo.order.placed', '/rondo/order', 'f7fe1802-aee3-5084-84a0-314acfd52a2d', '36c4b66f-f14b-5352-9198-8fbdc8f14537', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (30, '2027-01-04 19:45:44.038301+00', false, 'disputed', 'rondo.order.confirmed', '/rondo/order', 'bf04ea35-84f5-55a5-9917-b0b1cff82ac0', '95bfe7d5-cbfa-5def-bae4-d193ea61f6b9', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (31, '2027-01-04 19:45:44.038302+00', false, 'goodwill', 'rondo.order.placed', '/rondo/order', 'a8cffbaa-6936-5fcd-a44f-4034fa062d4b', '22658c8d-144f-5be8-a21c-ea828ce86a5a', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (32, '2027-01-04 19:45:44.038304+00', false, 'goodwill', 'rondo.order.confirmed', '/rondo/order', 'ec7d420c-4f5b-5a9f-8dca-22f61bb18075', '04747d2a-21be-5be6-b569-397777074663', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (33, '2027-01-04 19:45:44.038305+00', false, 'archived', 'rondo.payment.captured', '/rondo/payment', 'de3cc2a7-6c3c-5aa8-8377-3ab41050f3a0', 'c0f7adae-4045-540c-9846-8d1f4b418649', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (34, '2027-01-04 19:45:44.038307+00', false, 'erased', 'rondo.payment.captured', '/rondo/payment', '4a92ad9d-f734-50c3-9cf6-f1fdec99481e', '8fd2ba7e-2285-5f52-94ef-822b8cf165a6', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (35, '2027-01-04 19:45:44.038309+00', false, 'returned', 'rondo.payment.captured', '/rondo/payment', 'f5fa82b6-8687-5a90-bc33-401ad7179aa3', 'b1b0ee61-1b1a-569a-83d8-1a4ec981a66a', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (36, '2027-01-04 19:45:44.03831+00', false, 'split', 'rondo.payment.captured', '/rondo/payment', '91076c8c-34a7-5b8f-b577-ea499ed21414', '8b04d95f-0f66-54d5-be97-6fc80055b8a7', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (37, '2027-01-04 19:45:44.038312+00', false, 'disputed', 'rondo.payment.captured', '/rondo/payment', '95bfe7d5-cbfa-5def-bae4-d193ea61f6b9', 'f6ac817c-9aa2-5933-b7e4-881674d209d6', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (38, '2027-01-04 19:45:44.038313+00', false, 'goodwill', 'rondo.payment.captured', '/rondo/payment', '04747d2a-21be-5be6-b569-397777074663', '3a9e3c36-54a0-5cff-a1f8-2ecce4aafedf', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (39, '2027-01-04 19:45:44.041559+00', false, 'refused', 'rondo.order.placed', '/rondo/order', 'c1e00090-a3b9-5395-aacb-930342cd01a2', 'c4115fda-c9b0-53c7-8147-a780d1053aef', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (40, '2027-01-04 19:45:44.046373+00', false, 'refused', 'rondo.inventory.reserved', '/rondo/inventory', 'a30506d8-093c-53f8-ac60-bd8a89461edb', 'c1e00090-a3b9-5395-aacb-930342cd01a2', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (41, '2027-01-04 19:45:44.0523+00', false, 'refused', 'rondo.step.undo', '/rondo/order', 'ac75bb0e-b3f4-5804-a0e6-61801698d3aa', '78793f50-5ed1-5d7e-a0d0-e9a26fd0143b', '[{"action":"emitted","type":"rondo.step.undone"}]');
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (42, '2027-01-04 19:45:44.109806+00', false, 'refused', 'rondo.order.cancelled', '/rondo/order', '156a8405-229b-53aa-b412-c574a1e04811', 'b3137c18-6cb5-5f94-8802-35e4b2c3c95e', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (43, '2027-01-04 19:45:44.109816+00', false, 'dispatched', 'rondo.order.placed', '/rondo/order', 'e7837495-06c1-5c7a-8d51-849eebba0f9f', 'c6d155c0-08fd-5f29-8bab-e28b5d503a99', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (44, '2027-01-04 19:45:44.110289+00', false, 'dispatched', 'rondo.inventory.reserved', '/rondo/inventory', '42df5624-e9d4-5426-9492-c366a39db5cb', 'e7837495-06c1-5c7a-8d51-849eebba0f9f', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (45, '2027-01-04 19:45:44.114005+00', false, 'dispatched', 'rondo.step.succeeded', '/rondo/fraud', '80bf38bd-236c-5c21-9947-9cbcd057e83f', 'f0f7db92-b6da-5b56-931d-c3f84cbcf148', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (91, '2027-01-04 19:45:44.767453+00', false, 'bulk-14', 'rondo.order.placed', '/rondo/order', 'dfca26d8-c5ef-542d-9901-7f615444e372', '0fbaf458-6e4b-5089-9a08-3128b54138c1', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (46, '2027-01-04 19:45:44.116127+00', false, 'dispatched', 'rondo.payment.captured', '/rondo/payment', 'dc86b636-d2d4-5cd1-9113-6c8b7d171247', '80bf38bd-236c-5c21-9947-9cbcd057e83f', '[{"action":"set_timer","type":"rondo.step.expired"}]');
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (47, '2027-01-04 19:45:44.180015+00', false, 'dispatched', 'rondo.step.answer', '/rondo/order', '64daac7c-dcce-5acd-a16f-e7c43c64b2e6', '2a3f0118-08ca-55b8-80c2-44eadf5ae6b4', '[{"action":"emitted","type":"rondo.step.succeeded"}]');
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (48, '2027-01-04 19:45:44.182757+00', false, 'dispatched', 'rondo.step.succeeded', '/rondo/dispatch', 'b311dd7f-d52f-5311-a984-d8b72b8e3936', '64daac7c-dcce-5acd-a16f-e7c43c64b2e6', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (49, '2027-01-04 19:45:44.252919+00', false, 'dispatched', 'rondo.order.confirmed', '/rondo/order', '2ad71f29-26e7-574e-bf3f-739740ff95cb', 'b311dd7f-d52f-5311-a984-d8b72b8e3936', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (50, '2027-01-04 19:45:44.252929+00', false, 'at-dispatch', 'rondo.order.placed', '/rondo/order', '140a2e75-b320-5400-a7f3-11ee82af0fff', 'fae734c7-b758-5b8e-b862-88f7e9739341', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (51, '2027-01-04 19:45:44.255078+00', false, 'at-dispatch', 'rondo.inventory.reserved', '/rondo/inventory', '82f3b072-58ff-5003-a3df-b0daed5c1ffe', '140a2e75-b320-5400-a7f3-11ee82af0fff', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (52, '2027-01-04 19:45:44.257242+00', false, 'at-dispatch', 'rondo.step.succeeded', '/rondo/fraud', 'b0ba89dd-64d9-5128-b574-6b1556395589', 'f70dd110-456a-56b4-8e02-3b2ea884e7f6', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (53, '2027-01-04 19:45:44.258566+00', false, 'at-dispatch', 'rondo.payment.captured', '/rondo/payment', 'ccbf09c3-1d27-51a1-8f38-79dba6919d1c', 'b0ba89dd-64d9-5128-b574-6b1556395589', '[{"action":"set_timer","type":"rondo.step.expired"}]');
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (54, '2027-01-04 19:45:44.287057+00', false, 'at-fraud', 'rondo.order.placed', '/rondo/order', 'ed3b95f0-1474-5e44-8a8d-771bc2c7d2b7', 'f7fa3a80-b76e-5ff1-bfbe-6d53d1576b18', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (55, '2027-01-04 19:45:44.28805+00', false, 'at-fraud', 'rondo.inventory.reserved', '/rondo/inventory', '9a6d8ea8-1121-5328-9216-4cb9097dee81', 'ed3b95f0-1474-5e44-8a8d-771bc2c7d2b7', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (56, '2027-01-04 19:45:44.357002+00', false, 'step-overdue', 'rondo.order.placed', '/rondo/order', '938e8df9-e1aa-525f-b619-e17f1c4480e0', '66b6fe19-674d-55f6-a155-13d52892b544', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (57, '2027-01-04 19:45:44.35752+00', false, 'step-overdue', 'rondo.inventory.reserved', '/rondo/inventory', '9e048ba4-5053-5107-8f19-4b2eba7f1c62', '938e8df9-e1aa-525f-b619-e17f1c4480e0', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (58, '2027-01-04 19:45:44.359652+00', false, 'step-overdue', 'rondo.payment.captured', '/rondo/payment', 'd12e553f-a29c-526a-8e11-1879822ef1e8', '9e048ba4-5053-5107-8f19-4b2eba7f1c62', '[{"action":"set_timer","type":"rondo.step.expired"}]');
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (59, '2027-01-04 19:45:44.415394+00', false, 'refunding', 'rondo.order.placed', '/rondo/order', '3460fffd-90f2-5361-a291-db68ad7b1173', 'dd3e2f33-af4c-525f-99d1-b976e5d291bf', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (60, '2027-01-04 19:45:44.417567+00', false, 'refunding', 'rondo.inventory.reserved', '/rondo/inventory', 'fdece60b-5484-56df-9970-521fd5ddf02f', '3460fffd-90f2-5361-a291-db68ad7b1173', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (61, '2027-01-04 19:45:44.421628+00', false, 'refunding', 'rondo.payment.captured', '/rondo/payment', '30c3738a-9174-58bb-8050-952a3dce519c', 'fdece60b-5484-56df-9970-521fd5ddf02f', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (62, '2027-01-04 19:45:44.505786+00', false, 'refunding', 'rondo.order.confirmed', '/rondo/order', '383ffaf8-79a5-59b4-8b5d-188e5ac9f243', '30c3738a-9174-58bb-8050-952a3dce519c', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (63, '2027-01-04 19:45:44.505795+00', false, 'card', 'rondo.order.placed', '/rondo/order', '592fea51-2bde-59c3-ac76-2e2598357846', '576b3b87-8227-59b2-ae64-40a278da89b4', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (64, '2027-01-04 19:45:44.507317+00', false, 'card', 'rondo.inventory.reserved', '/rondo/inventory', '15b32856-9762-5218-a1aa-55e7091f8605', '592fea51-2bde-59c3-ac76-2e2598357846', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (65, '2027-01-04 19:45:44.556397+00', false, 'untold-1', 'rondo.order.placed', '/rondo/order', 'c5b12ee8-4ed9-5ffa-b287-be711ddc6abb', 'a4477a6f-9830-5c9c-a54c-a48de883673e', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (66, '2027-01-04 19:45:44.560011+00', false, 'untold-1', 'rondo.inventory.reserved', '/rondo/inventory', 'dd3950de-7aee-5795-a16a-3fcb053833d1', 'c5b12ee8-4ed9-5ffa-b287-be711ddc6abb', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (67, '2027-01-04 19:45:44.564737+00', false, 'untold-1', 'rondo.payment.captured', '/rondo/payment', 'dc63b792-f8b6-5a83-b9bc-11d06ed7e3f6', 'dd3950de-7aee-5795-a16a-3fcb053833d1', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (68, '2027-01-04 19:45:44.612321+00', false, 'untold-1', 'rondo.order.confirmed', '/rondo/order', '8f03382c-918c-5f1b-9c3f-f222550fa584', 'dc63b792-f8b6-5a83-b9bc-11d06ed7e3f6', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (69, '2027-01-04 19:45:44.61233+00', false, 'untold-2', 'rondo.order.placed', '/rondo/order', '007140a7-a5ce-5d5d-ba95-bf98255d58bb', '8f806a10-1c67-5844-acbc-b4db1a3ff5ad', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (70, '2027-01-04 19:45:44.613412+00', false, 'untold-2', 'rondo.inventory.reserved', '/rondo/inventory', '7369bc1d-94f8-5807-a8ae-2e7159f1a348', '007140a7-a5ce-5d5d-ba95-bf98255d58bb', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (71, '2027-01-04 19:45:44.614869+00', false, 'untold-2', 'rondo.payment.captured', '/rondo/payment', '64356dbe-655a-56c4-8f75-46c655ea24c9', '7369bc1d-94f8-5807-a8ae-2e7159f1a348', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (72, '2027-01-04 19:45:44.669098+00', false, 'untold-2', 'rondo.order.confirmed', '/rondo/order', '5a682b38-8825-51b5-89a5-682282084067', '64356dbe-655a-56c4-8f75-46c655ea24c9', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (73, '2027-01-04 19:45:44.669106+00', false, 'untold-3', 'rondo.order.placed', '/rondo/order', 'cd610cd9-7d1f-511a-8b89-ace5a6668b2b', '0e84df2f-c560-5508-a370-5d82d6ab2367', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (74, '2027-01-04 19:45:44.669895+00', false, 'untold-3', 'rondo.inventory.reserved', '/rondo/inventory', '57f51e6f-be6f-592a-b952-9aea4ff37245', 'cd610cd9-7d1f-511a-8b89-ace5a6668b2b', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (75, '2027-01-04 19:45:44.670983+00', false, 'untold-3', 'rondo.payment.captured', '/rondo/payment', '22db7ffc-cc3d-51a0-8e8a-4dd1bb2f63a0', '57f51e6f-be6f-592a-b952-9aea4ff37245', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (76, '2027-01-04 19:45:44.765911+00', false, 'untold-3', 'rondo.order.confirmed', '/rondo/order', 'c27cc137-a116-5755-a233-7d8e2a6af74b', '22db7ffc-cc3d-51a0-8e8a-4dd1bb2f63a0', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (77, '2027-01-04 19:45:44.765923+00', false, 'bulk-00', 'rondo.order.placed', '/rondo/order', '228a1216-3f41-5e84-a3db-4950ef194a16', 'f0228411-611d-590b-8d40-693e15ffe0c2', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (78, '2027-01-04 19:45:44.765925+00', false, 'bulk-01', 'rondo.order.placed', '/rondo/order', '723a011a-22ec-53e9-b390-845bc9ca86ff', '9954140e-99c6-5026-984d-798c5ca043a6', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (79, '2027-01-04 19:45:44.765926+00', false, 'bulk-02', 'rondo.order.placed', '/rondo/order', '02f26740-7fb1-51f5-b198-72536457c91e', '8fb6934e-7b96-52cc-84ec-e94ee6ea3c6f', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (80, '2027-01-04 19:45:44.765928+00', false, 'bulk-03', 'rondo.order.placed', '/rondo/order', 'da4bec74-3f1f-53d9-b72e-9f6222269f66', '4a074cd2-211c-5e88-9d44-8b97c819763b', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (81, '2027-01-04 19:45:44.76743+00', false, 'bulk-04', 'rondo.order.placed', '/rondo/order', 'f18469d8-27cf-57ad-9a2a-06291535d7c7', 'f9d15260-7c13-5733-b9f8-9a4d4aa0d149', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (82, '2027-01-04 19:45:44.767438+00', false, 'bulk-05', 'rondo.order.placed', '/rondo/order', 'bf814884-433b-5885-8065-e8bcb4d02c4a', '161bbdbb-3ab7-5858-a4a1-3fc5dcf9827e', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (83, '2027-01-04 19:45:44.76744+00', false, 'bulk-06', 'rondo.order.placed', '/rondo/order', '9ed120dc-8f7a-5393-868f-1f45d504b24c', '7363415a-25eb-574f-a52a-edde507ec14a', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (84, '2027-01-04 19:45:44.767442+00', false, 'bulk-07', 'rondo.order.placed', '/rondo/order', 'b035cf47-5f29-5f1f-985b-d5c8698e63e8', 'f3c6ee8f-fc21-54e3-920d-bf5c8fd11d83', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (85, '2027-01-04 19:45:44.767443+00', false, 'bulk-08', 'rondo.order.placed', '/rondo/order', '0f696d64-4c99-59f9-bcaa-6d86ffaf98c4', 'e6c1d81c-066f-519b-90e9-e7f03b59c96a', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (86, '2027-01-04 19:45:44.767445+00', false, 'bulk-09', 'rondo.order.placed', '/rondo/order', '37dc2746-54e4-5730-905d-9b99618ed334', '485766bb-0a1b-5dcb-a417-ec1d4f942adb', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (87, '2027-01-04 19:45:44.767447+00', false, 'bulk-10', 'rondo.order.placed', '/rondo/order', '2fb62538-866a-50d5-9ec1-08cf8519b792', '4f401fcd-e6d7-55bf-9344-0f951de67874', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (88, '2027-01-04 19:45:44.767448+00', false, 'bulk-11', 'rondo.order.placed', '/rondo/order', 'd0d30e2f-3a84-518b-a86b-e156b9cc2d30', '99d424b6-8a52-59c3-88f0-34c1d2609de9', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (89, '2027-01-04 19:45:44.76745+00', false, 'bulk-12', 'rondo.order.placed', '/rondo/order', 'be108b51-3b4e-54ed-a421-33b08eb69e03', '966e06e5-e50f-552e-9ad6-0ef15463e8b0', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (90, '2027-01-04 19:45:44.767451+00', false, 'bulk-13', 'rondo.order.placed', '/rondo/order', '3e734dc6-9914-5623-9a36-b9ce53ecc088', 'd2a57cd4-5d3d-5367-b30f-d912ee67fe31', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (92, '2027-01-04 19:45:44.767456+00', false, 'bulk-15', 'rondo.order.placed', '/rondo/order', '5ae6d9b5-0663-5465-983b-f26f4c350be6', '3ba85f46-0de2-5a7a-9d14-f17267246d51', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (93, '2027-01-04 19:45:44.767469+00', false, 'bulk-16', 'rondo.order.placed', '/rondo/order', '0366244b-4e7b-5861-b478-97ea129c594e', '830fe04b-794c-5cee-8e8e-505daea80243', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (94, '2027-01-04 19:45:44.767471+00', false, 'bulk-17', 'rondo.order.placed', '/rondo/order', '99be06e4-560c-52b6-87e3-4f7846e4a7da', '2e61fbef-9692-5238-86cb-fb7077833e6b', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (95, '2027-01-04 19:45:44.767474+00', false, 'bulk-18', 'rondo.order.placed', '/rondo/order', 'd6ea5407-aa2f-5b4e-a25f-bcfdf41247e0', 'b42088c6-af70-50fe-9967-4095b9450288', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (96, '2027-01-04 19:45:44.767475+00', false, 'bulk-19', 'rondo.order.placed', '/rondo/order', 'acb31d51-7e00-5e7c-b501-3dfed7b88829', '44a1f4dd-8925-5122-8cfa-482714598ebb', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (97, '2027-01-04 19:45:44.767477+00', false, 'bulk-20', 'rondo.order.placed', '/rondo/order', '339c103d-986a-5436-b8af-e9ff3822e02f', '028b6b51-9eb2-52c8-bcb9-1ffd1e2419b4', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (98, '2027-01-04 19:45:44.767478+00', false, 'bulk-21', 'rondo.order.placed', '/rondo/order', '5f17f015-3d2b-5c49-81ad-59359b810f09', '3dd4d637-2c21-5a50-bcb0-b7393a2c73f7', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (99, '2027-01-04 19:45:44.76748+00', false, 'bulk-22', 'rondo.order.placed', '/rondo/order', '4acfff04-0913-59d7-9345-2639ff23320d', 'c28f48a1-2553-5944-8bc9-14ae89d8b0d1', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (100, '2027-01-04 19:45:44.767481+00', false, 'bulk-23', 'rondo.order.placed', '/rondo/order', '72352264-d55b-5b90-8150-99b9b36bcf53', 'fd5d01b7-f173-5ddf-8cc5-02d231c7a237', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (101, '2027-01-04 19:45:44.767483+00', false, 'bulk-24', 'rondo.order.placed', '/rondo/order', 'd4568f14-8252-56a6-8886-ae80e61439b3', 'cee747ba-0efa-5888-945c-21dbd42479c7', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (102, '2027-01-04 19:45:44.767484+00', false, 'bulk-25', 'rondo.order.placed', '/rondo/order', 'e15d30e0-1a61-5f21-bb91-ee41c7c18bd6', 'f9a5df2a-5ff2-5cc6-bfe6-78e90c8f9a14', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (103, '2027-01-04 19:45:44.767486+00', false, 'bulk-26', 'rondo.order.placed', '/rondo/order', '92c99312-bffa-59c9-bc12-39805bb49f63', '95748fe8-781c-51cd-a26b-8fae6338d069', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (104, '2027-01-04 19:45:44.767487+00', false, 'bulk-27', 'rondo.order.placed', '/rondo/order', '84f98d0b-d6bf-5816-9d88-44ca780c36c4', '2f5c8223-8901-5fd3-a415-40a338809e52', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (105, '2027-01-04 19:45:44.767489+00', false, 'bulk-28', 'rondo.order.placed', '/rondo/order', '761424d2-2c76-5a63-82a7-bf6ab479ee56', '1c266bda-1bcc-5ab7-8338-9c8c996937bc', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (106, '2027-01-04 19:45:44.76749+00', false, 'bulk-29', 'rondo.order.placed', '/rondo/order', 'bb04527a-9f43-51ce-8db3-8a3ad31d0e75', '90922cb6-fb05-5fd0-9c9b-a1dfcef1c8cd', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (107, '2027-01-04 19:45:44.767493+00', false, 'bulk-30', 'rondo.order.placed', '/rondo/order', '34503839-7ca7-5bd7-8e71-73396757c926', '24cc9f8a-5c0a-555a-a3ec-be9857afa001', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (108, '2027-01-04 19:45:44.767494+00', false, 'bulk-31', 'rondo.order.placed', '/rondo/order', '1cfa62a5-d058-54bb-97f7-8b720552a604', 'c461d88c-4c91-50f5-9428-8e3fd15b7387', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (109, '2027-01-04 19:45:44.893173+00', false, 'parked-1', 'rondo.order.placed', '/rondo/order', '09afe161-82e5-599b-96bb-4cc4354d008b', '64edde4a-8793-5875-b4eb-ddfee6376420', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (110, '2027-01-04 19:45:44.921772+00', false, 'parked-2', 'rondo.order.placed', '/rondo/order', 'c9467e15-cdd2-5e32-adc0-ab50fd7cf60a', '65a57ebc-14c1-5cd0-b997-c7299f311be5', NULL);
INSERT INTO rondo_dispatch.rondo_journal OVERRIDING SYSTEM VALUE VALUES (111, '2027-01-04 19:45:44.951142+00', false, 'parked-3', 'rondo.order.placed', '/rondo/order', '5d14fbe7-32b3-559c-a6de-02e92c1e420a', '892a53b6-068a-5aa0-a26b-505b3d5d801d', NULL);
INSERT INTO rondo_dispatch.rondo_timers VALUES ('d49fbaa7-b5ed-5baf-93f9-cb8f02448498', '6ee541c5-68a5-57e1-a3fd-a50321f4bf3e', 'at-dispatch', 'rondo.step.expired', '\x7b226f726465725f6964223a2261742d6469737061746368227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430383264366330362d613536322d346662622d393531642d3964626161656530386465660963655f736f757263650f2f726f6e646f2f64697370617463680763655f7479706512726f6e646f2e737465702e657870697265640a63655f7375626a6563740b61742d64697370617463680763655f74696d651b323032372d30312d30345431393a34353a34342e3235383133365a1063655f636f7272656c6174696f6e69640b61742d64697370617463680e63655f636175736174696f6e69642463636266303963332d316432372d353161312d386633382d3739646261363931396431630c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2027-01-04 19:45:44.257425+00', '2028-01-05 19:45:44.257425+00');
INSERT INTO rondo_dispatch.rondo_timers VALUES ('668da3fd-1372-522a-8be8-ed72eaa45f84', 'dac438ea-830d-5b38-bfc6-d75ae10dc844', 'step-overdue', 'rondo.step.expired', '\x7b226f726465725f6964223a22737465702d6f766572647565227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642439383036366465632d363362322d343936392d613065362d6234313135613633646437630963655f736f757263650f2f726f6e646f2f64697370617463680763655f7479706512726f6e646f2e737465702e657870697265640a63655f7375626a6563740c737465702d6f7665726475650763655f74696d651b323032372d30312d30345431393a34353a34342e3335393135335a1063655f636f7272656c6174696f6e69640c737465702d6f7665726475650e63655f636175736174696f6e69642464313265353533662d613239632d353236612d386531312d3138373938323265663165380c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2027-01-04 19:45:44.358742+00', '2027-01-04 20:45:44.358742+00');
INSERT INTO rondo_dispatch.tokens VALUES ('comp-refused-undo-dispatch', '2027-01-04 19:45:44.051471+00');
INSERT INTO rondo_dispatch.turns VALUES ('archived', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.021511+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('erased', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.028394+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('declined', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('short', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('stuck', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('redriven', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('split', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('disputed', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('goodwill', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('returned', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('resolved', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.037111+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('refused', 'UNDONE', '{"status":"UNDONE","succeeded":["inventory"],"undo":{"order_id":"refused","reason":"refused","total":{"amount":"10.00","currency":"GBP"},"units":2,"caused_by":"fraud","cause":"a known crook","step":"dispatch","limit_ms":31622400000}}', '2027-01-04 19:45:44.107879+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('at-dispatch', 'WAITING', '{"status":"WAITING","placed":{"order_id":"at-dispatch","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"total":{"amount":"10.00","currency":"GBP"},"deadline":"2228-11-18T19:45:44.246398Z","route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}]},"succeeded":["fraud","inventory","payment"],"results":{"fraud":{"score":3}},"allocation":[{"location":"default","items":[{"sku":"mug","quantity":2}]}],"due":"2028-01-05T19:45:44.25769926Z"}', '2027-01-04 19:45:44.257425+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('at-fraud', 'JOINING', '{"status":"JOINING","placed":{"order_id":"at-fraud","customer_id":"crook","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"total":{"amount":"10.00","currency":"GBP"},"deadline":"2228-11-18T19:45:44.285209Z","route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}]},"succeeded":["inventory"],"allocation":[{"location":"default","items":[{"sku":"mug","quantity":2}]}]}', '2027-01-04 19:45:44.287686+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('dispatched', 'DONE', '{"status":"DONE","succeeded":["fraud","inventory","payment"],"results":{"dispatch":{"parcel":"P-1"},"fraud":{"score":3}},"due":"2028-01-05T19:45:44.115347019Z"}', '2027-01-04 19:45:44.251363+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('step-overdue', 'WAITING', '{"status":"WAITING","placed":{"order_id":"step-overdue","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"total":{"amount":"10.00","currency":"GBP"},"deadline":"2226-11-17T20:45:44.350849Z","route":[{"name":"inventory"},{"name":"payment"},{"name":"dispatch","limit_ms":3600000}]},"succeeded":["inventory","payment"],"allocation":[{"location":"default","items":[{"sku":"mug","quantity":2}]}],"due":"2027-01-04T20:45:44.35886467Z"}', '2027-01-04 19:45:44.358742+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('refunding', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.415003+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('card', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.504229+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('untold-1', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.555311+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('untold-2', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.611585+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('untold-3', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.666542+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-01', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.76416+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-02', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.76416+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-03', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.76416+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-00', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.76416+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-04', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-15', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-16', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-23', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-25', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-30', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-07', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-10', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-11', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-17', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-18', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-19', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-24', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-26', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-08', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-09', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-13', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-20', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-22', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-27', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-28', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-29', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-05', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-06', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-12', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-14', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-21', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('bulk-31', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.766225+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('parked-1', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.890114+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('parked-2', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.919771+00', false);
INSERT INTO rondo_dispatch.turns VALUES ('parked-3', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.95053+00', false);
INSERT INTO rondo_fraud.calls VALUES ('e4cd0a87-f817-5531-ae05-1385570fee14', 'at-fraud', 'rondo.step.do_request', '\x7b226f726465725f6964223a2261742d6672617564222c2273746570223a226672617564222c226465706c6f796d656e74223a22363765303663393164363237227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642437343037356562302d326563662d356632612d393337382d3139316161363163366335620963655f736f757263650c2f726f6e646f2f66726175640763655f7479706515726f6e646f2e737465702e646f5f726571756573740a63655f7375626a6563740861742d66726175640763655f74696d651b323032372d30312d30345431393a34353a34342e3238373933385a1063655f636f7272656c6174696f6e69640861742d66726175640e63655f636175736174696f6e69642439613664386561382d313132312d353332382d393231362d3463623930393764656538310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the endpoint answered 503 to a do', '2027-01-04 19:45:44.287697+00', '2027-01-04 20:35:45.170842+00');
INSERT INTO rondo_fraud.checkpoints VALUES ('rondo.step.commands', 0, 2, '2027-01-04 19:45:44.179085+00');
INSERT INTO rondo_fraud.checkpoints VALUES ('rondo.step.events', 0, 5, '2027-01-04 19:45:44.258637+00');
INSERT INTO rondo_fraud.checkpoints VALUES ('rondo.inventory.events', 0, 33, '2027-01-04 19:45:44.669291+00');
INSERT INTO rondo_fraud.checkpoints VALUES ('rondo.payment.events', 0, 27, '2027-01-04 19:45:44.669924+00');
INSERT INTO rondo_fraud.checkpoints VALUES ('rondo.order.events', 0, 76, '2027-01-04 19:45:44.951631+00');
INSERT INTO rondo_fraud.consumer VALUES ('fraud', '[{"type":"rondo.order.placed","topic":"rondo.order.events"},{"type":"rondo.order.confirmed","topic":"rondo.order.events"},{"type":"rondo.order.cancelled","topic":"rondo.order.events"},{"type":"rondo.inventory.reserved","topic":"rondo.inventory.events"},{"type":"rondo.payment.captured","topic":"rondo.payment.events"},{"type":"rondo.step.succeeded","topic":"rondo.step.events"},{"type":"rondo.step.answer","topic":"rondo.step.commands"},{"type":"rondo.step.undo","topic":"rondo.step.commands"},{"type":"rondo.step.resolve","topic":"rondo.step.commands"},{"type":"rondo.order.customer_erased","topic":"rondo.order.events"}]', false, false, '2027-01-04 19:45:43.914464+00', NULL, '', '', 'this version is too old for the schema, whose upgrade has been finished: run a newer one', '["step.events"]', 'rondo', 'kfake', '67e06c91d627', '{}', true, 'stopped', true, true);
INSERT INTO rondo_fraud.inbox VALUES ('38b6772f-11a3-5f57-8b91-89e43bc748a9', '2027-01-04 19:45:43.931294+00', 2, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('61f78a97-fd00-5c5b-8ab7-60db1c939820', '2027-01-04 19:45:43.931294+00', 3, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2027-01-04 19:45:43.931294+00', 4, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2027-01-04 19:45:43.931294+00', 5, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2027-01-04 19:45:43.931294+00', 8, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('aa35608c-3353-5797-b7f7-de525247f7de', '2027-01-04 19:45:43.931294+00', 10, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('11d4dcc3-e840-5b9c-bd57-0cf40eb965c3', '2027-01-04 19:45:43.931294+00', 12, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('0fb83381-ef41-5209-935b-9c656e1753db', '2027-01-04 19:45:43.931294+00', 19, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('f1c463bb-7193-50a7-aedb-4bee30a1ec37', '2027-01-04 19:45:43.931294+00', 20, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('31229948-130a-57e6-ad23-2e8362ceb626', '2027-01-04 19:45:43.931294+00', 21, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('a9349460-7edc-5d8b-afbb-0c61efeca1d4', '2027-01-04 19:45:43.931294+00', 0, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ae4ffac9-2af7-5ebf-9240-6b5c6a459963', '2027-01-04 19:45:43.931294+00', 1, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('018d2afd-329b-5b88-bb57-c19726424ec0', '2027-01-04 19:45:43.931294+00', 2, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('e6b4d293-47bc-5e0d-b942-a8d15ac30a1c', '2027-01-04 19:45:43.931294+00', 3, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('4d872c9c-960c-5afc-8960-5be37b74f6f0', '2027-01-04 19:45:43.934079+00', 4, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('9e6d9b84-53c2-551d-bf3a-2cad3aee38e5', '2027-01-04 19:45:43.938211+00', 5, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2027-01-04 19:45:43.938211+00', 6, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('2112b2b7-e05f-5742-a322-73c34bce4003', '2027-01-04 19:45:43.938211+00', 9, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('930914bd-0cf1-59e9-b1f1-fe9872b36ead', '2027-01-04 19:45:43.938211+00', 10, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('7fd3c1bf-29bf-5418-84cb-b147a72a0dd6', '2027-01-04 19:45:43.938211+00', 11, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('fbb67c3a-f721-58a8-96e5-ebf989c35a62', '2027-01-04 19:45:43.938211+00', 12, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('1c2d3c75-1e48-5680-bd29-b792f7b2d972', '2027-01-04 19:45:43.938211+00', 13, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('10269cb7-a786-5d75-b403-aa2312361151', '2027-01-04 19:45:43.938211+00', 14, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('f09001b2-8657-5298-9845-bd9b8c590cd3', '2027-01-04 19:45:43.938211+00', 15, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('9603498b-1b03-5bd6-9e15-447da949391f', '2027-01-04 19:45:43.938211+00', 16, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ca03a3a6-2173-52f5-a533-8b6a78ee4913', '2027-01-04 19:45:43.938211+00', 17, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('38000a27-a876-5aaf-9086-1ebd82d2ed73', '2027-01-04 19:45:43.938211+00', 18, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('23d7bfb0-d955-5e23-9991-5d1aff9e8157', '2027-01-04 19:45:43.938211+00', 19, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('7e0daac3-9272-5c3e-ab5a-b532e118b620', '2027-01-04 19:45:43.938211+00', 21, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('870c4d7e-851a-5a3d-8897-8ecac9aab99c', '2027-01-04 19:45:43.938211+00', 22, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('41a77ea0-b2a6-534e-b59a-2976bb5f4ae8', '2027-01-04 19:45:43.938211+00', 23, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ccead51e-77c9-568d-9619-e7082b78170b', '2027-01-04 19:45:43.938211+00', 24, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('3ba13881-c26a-51ab-bbf1-076bf98efba3', '2027-01-04 19:45:43.938211+00', 2, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('767b9c8f-33dc-51f7-bdb7-929d9850a36b', '2027-01-04 19:45:43.938211+00', 4, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('d967184b-e483-5cdc-acb0-c20e54a91bb1', '2027-01-04 19:45:43.938211+00', 5, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('0520f58c-a426-5d36-a0ed-82150d5d5ed1', '2027-01-04 19:45:43.938211+00', 12, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('5583e5d4-d038-5cc9-9939-f669afcdeb0c', '2027-01-04 19:45:43.938211+00', 14, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('4687e1d3-0035-52da-a9e2-0041ae8c44b2', '2027-01-04 19:45:43.938211+00', 15, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('a07a38df-19fd-518d-9502-b37bfdf28932', '2027-01-04 19:45:44.040494+00', 25, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('94c28d9e-638c-5d5b-a220-2f42a020e81f', '2027-01-04 19:45:44.045637+00', 22, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('765ade5d-fc7d-5945-9ab6-6780d85cd610', '2027-01-04 19:45:44.051476+00', 0, 0, 'APPLIED', 'rondo.step.commands', 1);
INSERT INTO rondo_fraud.inbox VALUES ('38324776-25ea-5f63-ab59-b32b26d41fb7', '2027-01-04 19:45:44.107557+00', 26, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('867a77f2-6d54-589c-9d6f-3ef446a34aa1', '2027-01-04 19:45:44.107557+00', 27, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('b2632f7a-8cc5-5a4f-87ae-7a85d3727bb7', '2027-01-04 19:45:44.110142+00', 24, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('22874bcc-4c4d-587a-aa18-3d944a8526b7', '2027-01-04 19:45:44.113813+00', 2, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ca85a7ef-84e4-54d9-a290-c19b4a4a44f9', '2027-01-04 19:45:44.115305+00', 20, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('3b9e2bca-6396-53f9-bc1e-8a61796c5f11', '2027-01-04 19:45:44.179085+00', 1, 0, 'APPLIED', 'rondo.step.commands', 1);
INSERT INTO rondo_fraud.inbox VALUES ('aa693248-2d18-53e3-8f9d-64f93448b797', '2027-01-04 19:45:44.18063+00', 3, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('f335c993-bed1-51e7-a12b-4665f359facf', '2027-01-04 19:45:44.250866+00', 28, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('0a3371c3-4ce4-5544-bc3f-b09e2fd3f12d', '2027-01-04 19:45:44.250866+00', 29, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('f6886ffb-da57-5c95-a630-f518d3f2b4ee', '2027-01-04 19:45:44.253414+00', 25, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('de55bed6-b193-5791-ab1e-75236f8a6e6b', '2027-01-04 19:45:44.258637+00', 4, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('48fb0ed1-9806-522e-8229-226f0d80c0cb', '2027-01-04 19:45:44.26047+00', 21, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('48ad6438-98c2-5eb4-947a-b4e3ff2533d5', '2027-01-04 19:45:44.286484+00', 30, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('3214d154-f3b5-5e03-901f-82a980308d3c', '2027-01-04 19:45:44.287697+00', 26, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('cbb234dd-5d51-5244-9911-90b46ef804e4', '2027-01-04 19:45:44.355403+00', 31, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('bafc4a57-ff46-59c3-8939-a559679ba2bc', '2027-01-04 19:45:44.357873+00', 27, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ad904304-70dd-561b-9a5b-a28ce97f3478', '2027-01-04 19:45:44.359015+00', 22, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('94351760-1979-5da3-afdb-41ece1ee067f', '2027-01-04 19:45:44.412863+00', 32, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('c6e68db8-02fb-51fd-8d0b-be8c7d5f3d91', '2027-01-04 19:45:44.41762+00', 28, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('59817388-80a8-58c2-bff3-8837eae518cd', '2027-01-04 19:45:44.421261+00', 23, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('26fed485-8ffa-5052-929e-70bd2f526d3d', '2027-01-04 19:45:44.504439+00', 33, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('50b9fb56-0869-572a-87d7-845ac3df5908', '2027-01-04 19:45:44.504439+00', 34, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('8629ae27-0a11-5b57-ba5d-3dd17e7bf837', '2027-01-04 19:45:44.506118+00', 29, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('9188b3ab-96dd-5351-8e36-d6c35317a50a', '2027-01-04 19:45:44.554149+00', 35, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('556ac818-506f-531e-a680-f249370e9aac', '2027-01-04 19:45:44.557125+00', 30, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('71d59dc9-2e00-5252-9699-c302e460362c', '2027-01-04 19:45:44.564374+00', 24, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('f77ee103-1702-5a54-a9a9-5e31c218aee1', '2027-01-04 19:45:44.610289+00', 36, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('d167a5aa-6ef0-51f8-8d4e-6c118f4d4dfd', '2027-01-04 19:45:44.610289+00', 37, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('1b19bc14-50b0-593e-9804-9a7ddc072920', '2027-01-04 19:45:44.613905+00', 31, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('2bfb2efa-784e-5d16-a7dd-e1b4f2dd4769', '2027-01-04 19:45:44.614579+00', 25, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('0ddbf93d-c31a-5d2c-99ab-5d2502a6acd4', '2027-01-04 19:45:44.66713+00', 38, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('d332076e-f4dd-50b9-9eb8-e9ec6e4a9fcd', '2027-01-04 19:45:44.66713+00', 39, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('92985bd0-4aa0-5b74-b92b-fe58a20e17b5', '2027-01-04 19:45:44.669291+00', 32, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ab206a80-ccf3-515c-b33e-81b06a780354', '2027-01-04 19:45:44.669924+00', 26, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('9542c264-c545-5ce7-84f9-4acfdfbf8407', '2027-01-04 19:45:44.669924+00', 40, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('5884583d-04ad-53ea-bf06-051e9cf14677', '2027-01-04 19:45:44.764285+00', 41, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('84871f5c-e350-5515-a0a5-6257240ae15e', '2027-01-04 19:45:44.764285+00', 42, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('a8d15f0a-c332-5847-a4f3-0dd9a4549a2c', '2027-01-04 19:45:44.764285+00', 43, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('bbc3b2d5-032b-5d52-9184-d9c46e7aa948', '2027-01-04 19:45:44.764285+00', 44, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('7c3b65e4-ee19-5ff9-a373-fb7e80b20b12', '2027-01-04 19:45:44.765461+00', 45, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('9dca5c7e-6dd1-5848-a150-3a543b88e20a', '2027-01-04 19:45:44.765461+00', 46, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('a1ab62b1-aeb9-5cb7-8c9e-725c26ceaf81', '2027-01-04 19:45:44.765461+00', 47, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('e97b8703-cd27-5807-bfff-aef65ebe8610', '2027-01-04 19:45:44.765461+00', 48, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('129eba0c-d3f3-5e78-98b8-be46015caca8', '2027-01-04 19:45:44.765461+00', 49, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('942a4e2a-b9f8-5ad4-aa30-ef4e7e3660d6', '2027-01-04 19:45:44.765461+00', 50, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('282676d8-551e-5ba5-8e63-024976b0273d', '2027-01-04 19:45:44.765461+00', 51, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('d880d0c1-f8bb-51bf-91c8-6c0d4dccba37', '2027-01-04 19:45:44.765461+00', 52, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('01964685-d476-55fd-8beb-c4a00ce894a1', '2027-01-04 19:45:44.765461+00', 53, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('31fa47b6-7e15-5632-8c75-20de304c4c76', '2027-01-04 19:45:44.765461+00', 54, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('74c5f049-41d5-5c8d-a210-5f19d77650ae', '2027-01-04 19:45:44.765461+00', 55, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('3d7efa7b-e27d-5078-8184-bb57fff40b7a', '2027-01-04 19:45:44.765461+00', 56, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('b69af8b7-277e-5a71-8f0f-a9489a5723d3', '2027-01-04 19:45:44.765461+00', 57, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('cdd1eaf2-3ee7-5bde-9859-f7abb498a4bd', '2027-01-04 19:45:44.765461+00', 58, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('bcf792f7-ac25-5c85-9ace-8bc1220041e6', '2027-01-04 19:45:44.765461+00', 59, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('80d19756-93a9-5d21-b27c-0a5e6fe00679', '2027-01-04 19:45:44.765461+00', 60, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('5d7f16fe-c48a-575d-bb2b-e3a04fdc409a', '2027-01-04 19:45:44.765461+00', 61, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('c9c07ebe-8caa-5b9e-8eba-8994b3f73c6d', '2027-01-04 19:45:44.765461+00', 62, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('a18b504b-2a78-5b5e-97f7-428b6644289d', '2027-01-04 19:45:44.765461+00', 63, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ed8603c6-b501-5ab7-96b4-769abffb63ca', '2027-01-04 19:45:44.765461+00', 64, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('9eecd984-be83-5348-9e41-868c11d6e134', '2027-01-04 19:45:44.765461+00', 65, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('44446d13-1574-57a9-89e1-d456814bbca8', '2027-01-04 19:45:44.765461+00', 66, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('beae49f9-be88-5a0e-a5da-50725f91c43f', '2027-01-04 19:45:44.765461+00', 67, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('ab4ab417-2fc8-5b04-9481-47d0c9dd28b1', '2027-01-04 19:45:44.765461+00', 68, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('2e5a0046-8373-580f-ba68-9c60797d4818', '2027-01-04 19:45:44.765461+00', 69, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('15f3ded7-25fb-5035-bd55-ff51692eb86e', '2027-01-04 19:45:44.765461+00', 70, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('5b682416-3b5f-5675-9686-781ddba4dc68', '2027-01-04 19:45:44.765461+00', 71, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('74c57b66-ba55-5324-a991-b1abdd969f66', '2027-01-04 19:45:44.765461+00', 72, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('44f19891-b3d6-5218-81b9-6842e54cfad9', '2027-01-04 19:45:44.890798+00', 73, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('6cd6b228-e08b-570e-9784-a9ebe9c4ed85', '2027-01-04 19:45:44.951631+00', 75, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.inbox VALUES ('411e9c8f-64ed-5e14-bab4-caf1c8119cf4', '2027-01-04 19:45:44.921622+00', 74, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_fraud.migrations VALUES ('control/001_control.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('control/002_deployment.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('control/003_description.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('control/004_upgrade.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('control/005_progress.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('control/006_sessions.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('control/014_erasure.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('inbox/001_inbox.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('inbox/002_parked_heads.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('inbox/003_decoded.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('outbox/001_outbox.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('outbox/002_holds.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('outbox/003_send.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('outbox/004_bundles.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('calls/001_calls.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('timers/001_timers.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('journal/001_journal.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('service/000_step_turns.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.migrations VALUES ('service/000_step_turns_reports.sql', '2027-01-04 19:45:43.864183+00');
INSERT INTO rondo_fraud.published VALUES ('step.events', 0, '2027-01-04 19:00:00+00', 5, '2027-01-04 19:45:44.356196+00');
INSERT INTO rondo_fraud.rondo_erased VALUES ('\x0cd93c6d867cd74c3ddebc3030d7bfa9134fdd436717c4b6a95dfbf15e9bc246', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_fraud.rondo_erased VALUES ('\x2c945ed510d4e7e0f8c011279b05fb1e6a9fb92cba6e0cd3e1e6360668e5ec86', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_fraud.rondo_erased VALUES ('\x778cfe72a37cfdd2f1367b39a9d28a9c0c54c6893469e41de384523bbbd8d6df', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_fraud.rondo_erasure_key VALUES ('\xa212db0f48d740c9a5d7d011891ad79e7f8ab33381954046a238fcbade666984', '\xce6e5ee986764e94b4e2ad4c226c95cb42a1d305488e45b4a250458b7341b428');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 19:45:43.933212+00', false, 'archived', 'rondo.inventory.reserved', '/rondo/inventory', 'c0f7adae-4045-540c-9846-8d1f4b418649', '64faf70b-20f1-5276-9d11-4f88230b0f92', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-04 19:45:43.933312+00', false, 'erased', 'rondo.inventory.reserved', '/rondo/inventory', '8fd2ba7e-2285-5f52-94ef-822b8cf165a6', 'e6398e45-0fae-528a-98b8-eeb28fcc4c48', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-04 19:45:43.933315+00', false, 'returned', 'rondo.inventory.reserved', '/rondo/inventory', 'b1b0ee61-1b1a-569a-83d8-1a4ec981a66a', '6cac2675-d6d4-57de-a89e-91cbbeca614b', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-04 19:45:43.933317+00', false, 'declined', 'rondo.inventory.reserved', '/rondo/inventory', '1c396a56-a043-58b9-963c-47847df9a2bd', '1603e727-42d2-59df-8f86-d46e9f498077', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-04 19:45:43.933318+00', false, 'stuck', 'rondo.inventory.reserved', '/rondo/inventory', 'bad7793f-4ccb-5acc-800f-8a224c13e665', '7bfefe2f-8dfe-5ee8-82c7-ad301c0cb60e', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-04 19:45:43.93332+00', false, 'redriven', 'rondo.inventory.reserved', '/rondo/inventory', '4f9adf7d-a8ad-5f31-8834-236860ffc641', 'b010a433-d8a4-5a35-9714-ba03142860f0', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-04 19:45:43.933321+00', false, 'resolved', 'rondo.inventory.reserved', '/rondo/inventory', '97439f4d-d72b-5b0f-aeeb-e986a33d32ef', '7af4368c-ca55-586b-8793-c609290666b8', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-04 19:45:43.933324+00', false, 'split', 'rondo.inventory.reserved', '/rondo/inventory', '8b04d95f-0f66-54d5-be97-6fc80055b8a7', 'e51c0a7a-c608-51f7-97c2-4381f8abac50', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-04 19:45:43.933325+00', false, 'disputed', 'rondo.inventory.reserved', '/rondo/inventory', '53cd77c4-a13a-55b0-b5ed-0074a71b5419', 'f7fe1802-aee3-5084-84a0-314acfd52a2d', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-04 19:45:43.933327+00', false, 'goodwill', 'rondo.inventory.reserved', '/rondo/inventory', '91597cc9-49cd-593b-8068-d35dba8b7c7c', 'a8cffbaa-6936-5fcd-a44f-4034fa062d4b', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-04 19:45:43.933328+00', false, 'archived', 'rondo.order.placed', '/rondo/order', '64faf70b-20f1-5276-9d11-4f88230b0f92', 'c34da063-f014-5376-b936-f8b227c8ba3d', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-04 19:45:43.933329+00', false, 'archived', 'rondo.order.confirmed', '/rondo/order', '46c8815b-01af-5d2d-8617-cc444d866f41', 'de3cc2a7-6c3c-5aa8-8377-3ab41050f3a0', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-04 19:45:43.933331+00', false, 'erased', 'rondo.order.placed', '/rondo/order', 'e6398e45-0fae-528a-98b8-eeb28fcc4c48', '1400bb85-fb2f-57b6-8f95-0a8fc51fe07b', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-04 19:45:43.933332+00', false, 'erased', 'rondo.order.confirmed', '/rondo/order', 'b30a4320-f0ce-5f55-8715-9ea9fdbc8e3a', '4a92ad9d-f734-50c3-9cf6-f1fdec99481e', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-04 19:45:43.936831+00', false, 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'rondo.order.customer_erased', '/rondo/order', 'f7daca8d-95e9-5219-b738-26d1e2dfd94f', 'd444fe6b-7513-5579-a6b6-f62b51409884', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-04 19:45:43.939147+00', false, 'returned', 'rondo.order.placed', '/rondo/order', '6cac2675-d6d4-57de-a89e-91cbbeca614b', '4e19cd44-6555-5480-bce7-1c6aad8f1207', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-04 19:45:43.939151+00', false, 'returned', 'rondo.order.confirmed', '/rondo/order', '778bd9f7-c236-5d12-b33f-13f9c6226fae', 'f5fa82b6-8687-5a90-bc33-401ad7179aa3', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-04 19:45:43.939153+00', false, 'declined', 'rondo.order.placed', '/rondo/order', '1603e727-42d2-59df-8f86-d46e9f498077', 'bc0bb2dc-f752-5c9b-ab5f-c943e5c7d141', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-04 19:45:43.939155+00', false, 'declined', 'rondo.order.cancelled', '/rondo/order', 'b1d4f022-a17b-58f2-a654-9b57f58ba2a1', 'ac70b329-8e25-5249-898f-f6c0324b877a', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-04 19:45:43.939157+00', false, 'short', 'rondo.order.placed', '/rondo/order', 'a7f3fcd1-3729-5d62-af7d-66240cfef8e4', '375e927d-9abb-54d0-9c58-9738087a30b5', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-04 19:45:43.939158+00', false, 'short', 'rondo.order.cancelled', '/rondo/order', '5f4f8c43-9aaa-5887-91a0-f0cb05cb8f91', 'd0c0b840-a9cf-5cbf-9abb-faa01ae8d7c1', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-04 19:45:43.939159+00', false, 'early', 'rondo.order.cancelled', '/rondo/order', 'a84ee017-92af-5002-8451-adc629ff0a2f', '7c752c13-2265-586b-976f-3bc44c15cff3', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-04 19:45:43.939161+00', false, 'stuck', 'rondo.order.placed', '/rondo/order', '7bfefe2f-8dfe-5ee8-82c7-ad301c0cb60e', 'e993fdc2-a3e1-5f18-8c00-09e47e4f0a23', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-04 19:45:43.939162+00', false, 'redriven', 'rondo.order.placed', '/rondo/order', 'b010a433-d8a4-5a35-9714-ba03142860f0', '5c21d948-cf71-5544-9a9a-e995e7c8bd7a', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-04 19:45:43.939164+00', false, 'resolved', 'rondo.order.placed', '/rondo/order', '7af4368c-ca55-586b-8793-c609290666b8', '017d4a05-7caa-5024-bc39-156808776d7c', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-04 19:45:43.939165+00', false, 'resolved', 'rondo.order.cancelled', '/rondo/order', '89ae6371-cfdf-5758-a155-9652ae753f42', 'ef887fdc-bf0a-5c5b-aba6-ce9890055398', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-04 19:45:43.939166+00', false, 'split', 'rondo.order.placed', '/rondo/order', 'e51c0a7a-c608-51f7-97c2-4381f8abac50', '8af396b3-0163-5c16-bebb-11ae503be41e', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-04 19:45:43.939168+00', false, 'split', 'rondo.order.confirmed', '/rondo/order', '3e45509f-62d1-5f3d-8530-49cd9a443432', '91076c8c-34a7-5b8f-b577-ea499ed21414', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-04 19:45:43.939169+00', false, 'disputed', 'rondo.order.placed', '/rondo/order', 'f7fe1802-aee3-5084-84a0-314acfd52a2d', '36c4b66f-f14b-5352-9198-8fbdc8f14537', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (30, '2027-01-04 19:45:43.939171+00', false, 'disputed', 'rondo.order.confirmed', '/rondo/order', 'bf04ea35-84f5-55a5-9917-b0b1cff82ac0', '95bfe7d5-cbfa-5def-bae4-d193ea61f6b9', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (31, '2027-01-04 19:45:43.939172+00', false, 'goodwill', 'rondo.order.placed', '/rondo/order', 'a8cffbaa-6936-5fcd-a44f-4034fa062d4b', '22658c8d-144f-5be8-a21c-ea828ce86a5a', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (32, '2027-01-04 19:45:43.939174+00', false, 'goodwill', 'rondo.order.confirmed', '/rondo/order', 'ec7d420c-4f5b-5a9f-8dca-22f61bb18075', '04747d2a-21be-5be6-b569-397777074663', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (33, '2027-01-04 19:45:43.939176+00', false, 'archived', 'rondo.payment.captured', '/rondo/payment', 'de3cc2a7-6c3c-5aa8-8377-3ab41050f3a0', 'c0f7adae-4045-540c-9846-8d1f4b418649', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (34, '2027-01-04 19:45:43.939177+00', false, 'erased', 'rondo.payment.captured', '/rondo/payment', '4a92ad9d-f734-50c3-9cf6-f1fdec99481e', '8fd2ba7e-2285-5f52-94ef-822b8cf165a6', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (35, '2027-01-04 19:45:43.939179+00', false, 'returned', 'rondo.payment.captured', '/rondo/payment', 'f5fa82b6-8687-5a90-bc33-401ad7179aa3', 'b1b0ee61-1b1a-569a-83d8-1a4ec981a66a', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (36, '2027-01-04 19:45:43.93918+00', false, 'split', 'rondo.payment.captured', '/rondo/payment', '91076c8c-34a7-5b8f-b577-ea499ed21414', '8b04d95f-0f66-54d5-be97-6fc80055b8a7', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (37, '2027-01-04 19:45:43.939182+00', false, 'disputed', 'rondo.payment.captured', '/rondo/payment', '95bfe7d5-cbfa-5def-bae4-d193ea61f6b9', 'f6ac817c-9aa2-5933-b7e4-881674d209d6', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (38, '2027-01-04 19:45:43.939183+00', false, 'goodwill', 'rondo.payment.captured', '/rondo/payment', '04747d2a-21be-5be6-b569-397777074663', '3a9e3c36-54a0-5cff-a1f8-2ecce4aafedf', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (39, '2027-01-04 19:45:44.043094+00', false, 'refused', 'rondo.order.placed', '/rondo/order', 'c1e00090-a3b9-5395-aacb-930342cd01a2', 'c4115fda-c9b0-53c7-8147-a780d1053aef', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (40, '2027-01-04 19:45:44.046394+00', false, 'refused', 'rondo.inventory.reserved', '/rondo/inventory', 'a30506d8-093c-53f8-ac60-bd8a89461edb', 'c1e00090-a3b9-5395-aacb-930342cd01a2', '[{"action":"set_timer","type":"rondo.step.expired"},{"action":"called","type":"rondo.step.do_request"}]');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (41, '2027-01-04 19:45:44.049299+00', false, 'refused', 'rondo.step.do_request', '/rondo/fraud', 'bf2754ab-e14a-583e-941d-90598e119d32', 'a30506d8-093c-53f8-ac60-bd8a89461edb', '[{"action":"emitted","type":"rondo.step.refused"}]');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (42, '2027-01-04 19:45:44.051793+00', false, 'refused', 'rondo.step.undo', '/rondo/order', 'ac75bb0e-b3f4-5804-a0e6-61801698d3aa', '78793f50-5ed1-5d7e-a0d0-e9a26fd0143b', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (43, '2027-01-04 19:45:44.109987+00', false, 'refused', 'rondo.order.cancelled', '/rondo/order', '156a8405-229b-53aa-b412-c574a1e04811', 'b3137c18-6cb5-5f94-8802-35e4b2c3c95e', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (44, '2027-01-04 19:45:44.109997+00', false, 'dispatched', 'rondo.order.placed', '/rondo/order', 'e7837495-06c1-5c7a-8d51-849eebba0f9f', 'c6d155c0-08fd-5f29-8bab-e28b5d503a99', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (45, '2027-01-04 19:45:44.11113+00', false, 'dispatched', 'rondo.inventory.reserved', '/rondo/inventory', '42df5624-e9d4-5426-9492-c366a39db5cb', 'e7837495-06c1-5c7a-8d51-849eebba0f9f', '[{"action":"set_timer","type":"rondo.step.expired"},{"action":"called","type":"rondo.step.do_request"}]');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (46, '2027-01-04 19:45:44.112528+00', false, 'dispatched', 'rondo.step.do_request', '/rondo/fraud', 'f0f7db92-b6da-5b56-931d-c3f84cbcf148', '42df5624-e9d4-5426-9492-c366a39db5cb', '[{"action":"emitted","type":"rondo.step.succeeded"}]');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (47, '2027-01-04 19:45:44.11426+00', false, 'dispatched', 'rondo.step.succeeded', '/rondo/fraud', '80bf38bd-236c-5c21-9947-9cbcd057e83f', 'f0f7db92-b6da-5b56-931d-c3f84cbcf148', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (48, '2027-01-04 19:45:44.115519+00', false, 'dispatched', 'rondo.payment.captured', '/rondo/payment', 'dc86b636-d2d4-5cd1-9113-6c8b7d171247', '80bf38bd-236c-5c21-9947-9cbcd057e83f', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (49, '2027-01-04 19:45:44.179565+00', false, 'dispatched', 'rondo.step.answer', '/rondo/order', '64daac7c-dcce-5acd-a16f-e7c43c64b2e6', '2a3f0118-08ca-55b8-80c2-44eadf5ae6b4', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (50, '2027-01-04 19:45:44.18104+00', false, 'dispatched', 'rondo.step.succeeded', '/rondo/dispatch', 'b311dd7f-d52f-5311-a984-d8b72b8e3936', '64daac7c-dcce-5acd-a16f-e7c43c64b2e6', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (51, '2027-01-04 19:45:44.251541+00', false, 'dispatched', 'rondo.order.confirmed', '/rondo/order', '2ad71f29-26e7-574e-bf3f-739740ff95cb', 'b311dd7f-d52f-5311-a984-d8b72b8e3936', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (52, '2027-01-04 19:45:44.251553+00', false, 'at-dispatch', 'rondo.order.placed', '/rondo/order', '140a2e75-b320-5400-a7f3-11ee82af0fff', 'fae734c7-b758-5b8e-b862-88f7e9739341', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (53, '2027-01-04 19:45:44.254074+00', false, 'at-dispatch', 'rondo.inventory.reserved', '/rondo/inventory', '82f3b072-58ff-5003-a3df-b0daed5c1ffe', '140a2e75-b320-5400-a7f3-11ee82af0fff', '[{"action":"set_timer","type":"rondo.step.expired"},{"action":"called","type":"rondo.step.do_request"}]');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (54, '2027-01-04 19:45:44.255699+00', false, 'at-dispatch', 'rondo.step.do_request', '/rondo/fraud', 'f70dd110-456a-56b4-8e02-3b2ea884e7f6', '82f3b072-58ff-5003-a3df-b0daed5c1ffe', '[{"action":"emitted","type":"rondo.step.succeeded"}]');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (55, '2027-01-04 19:45:44.260307+00', false, 'at-dispatch', 'rondo.step.succeeded', '/rondo/fraud', 'b0ba89dd-64d9-5128-b574-6b1556395589', 'f70dd110-456a-56b4-8e02-3b2ea884e7f6', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (56, '2027-01-04 19:45:44.260719+00', false, 'at-dispatch', 'rondo.payment.captured', '/rondo/payment', 'ccbf09c3-1d27-51a1-8f38-79dba6919d1c', 'b0ba89dd-64d9-5128-b574-6b1556395589', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (57, '2027-01-04 19:45:44.287544+00', false, 'at-fraud', 'rondo.order.placed', '/rondo/order', 'ed3b95f0-1474-5e44-8a8d-771bc2c7d2b7', 'f7fa3a80-b76e-5ff1-bfbe-6d53d1576b18', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (58, '2027-01-04 19:45:44.288359+00', false, 'at-fraud', 'rondo.inventory.reserved', '/rondo/inventory', '9a6d8ea8-1121-5328-9216-4cb9097dee81', 'ed3b95f0-1474-5e44-8a8d-771bc2c7d2b7', '[{"action":"set_timer","type":"rondo.step.expired"},{"action":"called","type":"rondo.step.do_request"}]');
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (59, '2027-01-04 19:45:44.35729+00', false, 'step-overdue', 'rondo.order.placed', '/rondo/order', '938e8df9-e1aa-525f-b619-e17f1c4480e0', '66b6fe19-674d-55f6-a155-13d52892b544', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (60, '2027-01-04 19:45:44.358224+00', false, 'step-overdue', 'rondo.inventory.reserved', '/rondo/inventory', '9e048ba4-5053-5107-8f19-4b2eba7f1c62', '938e8df9-e1aa-525f-b619-e17f1c4480e0', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (61, '2027-01-04 19:45:44.359934+00', false, 'step-overdue', 'rondo.payment.captured', '/rondo/payment', 'd12e553f-a29c-526a-8e11-1879822ef1e8', '9e048ba4-5053-5107-8f19-4b2eba7f1c62', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (62, '2027-01-04 19:45:44.413746+00', false, 'refunding', 'rondo.order.placed', '/rondo/order', '3460fffd-90f2-5361-a291-db68ad7b1173', 'dd3e2f33-af4c-525f-99d1-b976e5d291bf', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (63, '2027-01-04 19:45:44.418324+00', false, 'refunding', 'rondo.inventory.reserved', '/rondo/inventory', 'fdece60b-5484-56df-9970-521fd5ddf02f', '3460fffd-90f2-5361-a291-db68ad7b1173', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (64, '2027-01-04 19:45:44.42169+00', false, 'refunding', 'rondo.payment.captured', '/rondo/payment', '30c3738a-9174-58bb-8050-952a3dce519c', 'fdece60b-5484-56df-9970-521fd5ddf02f', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (65, '2027-01-04 19:45:44.505712+00', false, 'refunding', 'rondo.order.confirmed', '/rondo/order', '383ffaf8-79a5-59b4-8b5d-188e5ac9f243', '30c3738a-9174-58bb-8050-952a3dce519c', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (66, '2027-01-04 19:45:44.505722+00', false, 'card', 'rondo.order.placed', '/rondo/order', '592fea51-2bde-59c3-ac76-2e2598357846', '576b3b87-8227-59b2-ae64-40a278da89b4', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (67, '2027-01-04 19:45:44.506553+00', false, 'card', 'rondo.inventory.reserved', '/rondo/inventory', '15b32856-9762-5218-a1aa-55e7091f8605', '592fea51-2bde-59c3-ac76-2e2598357846', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (68, '2027-01-04 19:45:44.55579+00', false, 'untold-1', 'rondo.order.placed', '/rondo/order', 'c5b12ee8-4ed9-5ffa-b287-be711ddc6abb', 'a4477a6f-9830-5c9c-a54c-a48de883673e', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (69, '2027-01-04 19:45:44.55852+00', false, 'untold-1', 'rondo.inventory.reserved', '/rondo/inventory', 'dd3950de-7aee-5795-a16a-3fcb053833d1', 'c5b12ee8-4ed9-5ffa-b287-be711ddc6abb', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (70, '2027-01-04 19:45:44.564855+00', false, 'untold-1', 'rondo.payment.captured', '/rondo/payment', 'dc63b792-f8b6-5a83-b9bc-11d06ed7e3f6', 'dd3950de-7aee-5795-a16a-3fcb053833d1', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (71, '2027-01-04 19:45:44.61378+00', false, 'untold-1', 'rondo.order.confirmed', '/rondo/order', '8f03382c-918c-5f1b-9c3f-f222550fa584', 'dc63b792-f8b6-5a83-b9bc-11d06ed7e3f6', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (72, '2027-01-04 19:45:44.61379+00', false, 'untold-2', 'rondo.order.placed', '/rondo/order', '007140a7-a5ce-5d5d-ba95-bf98255d58bb', '8f806a10-1c67-5844-acbc-b4db1a3ff5ad', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (73, '2027-01-04 19:45:44.614387+00', false, 'untold-2', 'rondo.inventory.reserved', '/rondo/inventory', '7369bc1d-94f8-5807-a8ae-2e7159f1a348', '007140a7-a5ce-5d5d-ba95-bf98255d58bb', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (74, '2027-01-04 19:45:44.61492+00', false, 'untold-2', 'rondo.payment.captured', '/rondo/payment', '64356dbe-655a-56c4-8f75-46c655ea24c9', '7369bc1d-94f8-5807-a8ae-2e7159f1a348', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (75, '2027-01-04 19:45:44.668878+00', false, 'untold-2', 'rondo.order.confirmed', '/rondo/order', '5a682b38-8825-51b5-89a5-682282084067', '64356dbe-655a-56c4-8f75-46c655ea24c9', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (76, '2027-01-04 19:45:44.668887+00', false, 'untold-3', 'rondo.order.placed', '/rondo/order', 'cd610cd9-7d1f-511a-8b89-ace5a6668b2b', '0e84df2f-c560-5508-a370-5d82d6ab2367', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (77, '2027-01-04 19:45:44.66979+00', false, 'untold-3', 'rondo.inventory.reserved', '/rondo/inventory', '57f51e6f-be6f-592a-b952-9aea4ff37245', 'cd610cd9-7d1f-511a-8b89-ace5a6668b2b', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (78, '2027-01-04 19:45:44.67054+00', false, 'untold-3', 'rondo.payment.captured', '/rondo/payment', '22db7ffc-cc3d-51a0-8e8a-4dd1bb2f63a0', '57f51e6f-be6f-592a-b952-9aea4ff37245', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (79, '2027-01-04 19:45:44.670544+00', false, 'untold-3', 'rondo.order.confirmed', '/rondo/order', 'c27cc137-a116-5755-a233-7d8e2a6af74b', '22db7ffc-cc3d-51a0-8e8a-4dd1bb2f63a0', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (80, '2027-01-04 19:45:44.765204+00', false, 'bulk-00', 'rondo.order.placed', '/rondo/order', '228a1216-3f41-5e84-a3db-4950ef194a16', 'f0228411-611d-590b-8d40-693e15ffe0c2', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (81, '2027-01-04 19:45:44.765215+00', false, 'bulk-01', 'rondo.order.placed', '/rondo/order', '723a011a-22ec-53e9-b390-845bc9ca86ff', '9954140e-99c6-5026-984d-798c5ca043a6', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (82, '2027-01-04 19:45:44.765217+00', false, 'bulk-02', 'rondo.order.placed', '/rondo/order', '02f26740-7fb1-51f5-b198-72536457c91e', '8fb6934e-7b96-52cc-84ec-e94ee6ea3c6f', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (83, '2027-01-04 19:45:44.765219+00', false, 'bulk-03', 'rondo.order.placed', '/rondo/order', 'da4bec74-3f1f-53d9-b72e-9f6222269f66', '4a074cd2-211c-5e88-9d44-8b97c819763b', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (84, '2027-01-04 19:45:44.766595+00', false, 'bulk-04', 'rondo.order.placed', '/rondo/order', 'f18469d8-27cf-57ad-9a2a-06291535d7c7', 'f9d15260-7c13-5733-b9f8-9a4d4aa0d149', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (85, '2027-01-04 19:45:44.766601+00', false, 'bulk-05', 'rondo.order.placed', '/rondo/order', 'bf814884-433b-5885-8065-e8bcb4d02c4a', '161bbdbb-3ab7-5858-a4a1-3fc5dcf9827e', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (86, '2027-01-04 19:45:44.766605+00', false, 'bulk-06', 'rondo.order.placed', '/rondo/order', '9ed120dc-8f7a-5393-868f-1f45d504b24c', '7363415a-25eb-574f-a52a-edde507ec14a', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (87, '2027-01-04 19:45:44.766607+00', false, 'bulk-07', 'rondo.order.placed', '/rondo/order', 'b035cf47-5f29-5f1f-985b-d5c8698e63e8', 'f3c6ee8f-fc21-54e3-920d-bf5c8fd11d83', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (88, '2027-01-04 19:45:44.766608+00', false, 'bulk-08', 'rondo.order.placed', '/rondo/order', '0f696d64-4c99-59f9-bcaa-6d86ffaf98c4', 'e6c1d81c-066f-519b-90e9-e7f03b59c96a', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (89, '2027-01-04 19:45:44.76661+00', false, 'bulk-09', 'rondo.order.placed', '/rondo/order', '37dc2746-54e4-5730-905d-9b99618ed334', '485766bb-0a1b-5dcb-a417-ec1d4f942adb', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (90, '2027-01-04 19:45:44.766611+00', false, 'bulk-10', 'rondo.order.placed', '/rondo/order', '2fb62538-866a-50d5-9ec1-08cf8519b792', '4f401fcd-e6d7-55bf-9344-0f951de67874', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (91, '2027-01-04 19:45:44.766633+00', false, 'bulk-11', 'rondo.order.placed', '/rondo/order', 'd0d30e2f-3a84-518b-a86b-e156b9cc2d30', '99d424b6-8a52-59c3-88f0-34c1d2609de9', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (92, '2027-01-04 19:45:44.766634+00', false, 'bulk-12', 'rondo.order.placed', '/rondo/order', 'be108b51-3b4e-54ed-a421-33b08eb69e03', '966e06e5-e50f-552e-9ad6-0ef15463e8b0', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (93, '2027-01-04 19:45:44.766636+00', false, 'bulk-13', 'rondo.order.placed', '/rondo/order', '3e734dc6-9914-5623-9a36-b9ce53ecc088', 'd2a57cd4-5d3d-5367-b30f-d912ee67fe31', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (94, '2027-01-04 19:45:44.766637+00', false, 'bulk-14', 'rondo.order.placed', '/rondo/order', 'dfca26d8-c5ef-542d-9901-7f615444e372', '0fbaf458-6e4b-5089-9a08-3128b54138c1', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (95, '2027-01-04 19:45:44.766638+00', false, 'bulk-15', 'rondo.order.placed', '/rondo/order', '5ae6d9b5-0663-5465-983b-f26f4c350be6', '3ba85f46-0de2-5a7a-9d14-f17267246d51', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (96, '2027-01-04 19:45:44.76664+00', false, 'bulk-16', 'rondo.order.placed', '/rondo/order', '0366244b-4e7b-5861-b478-97ea129c594e', '830fe04b-794c-5cee-8e8e-505daea80243', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (97, '2027-01-04 19:45:44.766641+00', false, 'bulk-17', 'rondo.order.placed', '/rondo/order', '99be06e4-560c-52b6-87e3-4f7846e4a7da', '2e61fbef-9692-5238-86cb-fb7077833e6b', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (98, '2027-01-04 19:45:44.766643+00', false, 'bulk-18', 'rondo.order.placed', '/rondo/order', 'd6ea5407-aa2f-5b4e-a25f-bcfdf41247e0', 'b42088c6-af70-50fe-9967-4095b9450288', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (99, '2027-01-04 19:45:44.766646+00', false, 'bulk-19', 'rondo.order.placed', '/rondo/order', 'acb31d51-7e00-5e7c-b501-3dfed7b88829', '44a1f4dd-8925-5122-8cfa-482714598ebb', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (100, '2027-01-04 19:45:44.766647+00', false, 'bulk-20', 'rondo.order.placed', '/rondo/order', '339c103d-986a-5436-b8af-e9ff3822e02f', '028b6b51-9eb2-52c8-bcb9-1ffd1e2419b4', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (101, '2027-01-04 19:45:44.766649+00', false, 'bulk-21', 'rondo.order.placed', '/rondo/order', '5f17f015-3d2b-5c49-81ad-59359b810f09', '3dd4d637-2c21-5a50-bcb0-b7393a2c73f7', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (102, '2027-01-04 19:45:44.76665+00', false, 'bulk-22', 'rondo.order.placed', '/rondo/order', '4acfff04-0913-59d7-9345-2639ff23320d', 'c28f48a1-2553-5944-8bc9-14ae89d8b0d1', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (103, '2027-01-04 19:45:44.766652+00', false, 'bulk-23', 'rondo.order.placed', '/rondo/order', '72352264-d55b-5b90-8150-99b9b36bcf53', 'fd5d01b7-f173-5ddf-8cc5-02d231c7a237', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (104, '2027-01-04 19:45:44.766653+00', false, 'bulk-24', 'rondo.order.placed', '/rondo/order', 'd4568f14-8252-56a6-8886-ae80e61439b3', 'cee747ba-0efa-5888-945c-21dbd42479c7', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (105, '2027-01-04 19:45:44.766654+00', false, 'bulk-25', 'rondo.order.placed', '/rondo/order', 'e15d30e0-1a61-5f21-bb91-ee41c7c18bd6', 'f9a5df2a-5ff2-5cc6-bfe6-78e90c8f9a14', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (106, '2027-01-04 19:45:44.766656+00', false, 'bulk-26', 'rondo.order.placed', '/rondo/order', '92c99312-bffa-59c9-bc12-39805bb49f63', '95748fe8-781c-51cd-a26b-8fae6338d069', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (107, '2027-01-04 19:45:44.766657+00', false, 'bulk-27', 'rondo.order.placed', '/rondo/order', '84f98d0b-d6bf-5816-9d88-44ca780c36c4', '2f5c8223-8901-5fd3-a415-40a338809e52', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (108, '2027-01-04 19:45:44.766659+00', false, 'bulk-28', 'rondo.order.placed', '/rondo/order', '761424d2-2c76-5a63-82a7-bf6ab479ee56', '1c266bda-1bcc-5ab7-8338-9c8c996937bc', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (109, '2027-01-04 19:45:44.76666+00', false, 'bulk-29', 'rondo.order.placed', '/rondo/order', 'bb04527a-9f43-51ce-8db3-8a3ad31d0e75', '90922cb6-fb05-5fd0-9c9b-a1dfcef1c8cd', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (110, '2027-01-04 19:45:44.766662+00', false, 'bulk-30', 'rondo.order.placed', '/rondo/order', '34503839-7ca7-5bd7-8e71-73396757c926', '24cc9f8a-5c0a-555a-a3ec-be9857afa001', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (111, '2027-01-04 19:45:44.766664+00', false, 'bulk-31', 'rondo.order.placed', '/rondo/order', '1cfa62a5-d058-54bb-97f7-8b720552a604', 'c461d88c-4c91-50f5-9428-8e3fd15b7387', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (112, '2027-01-04 19:45:44.892177+00', false, 'parked-1', 'rondo.order.placed', '/rondo/order', '09afe161-82e5-599b-96bb-4cc4354d008b', '64edde4a-8793-5875-b4eb-ddfee6376420', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (114, '2027-01-04 19:45:44.9523+00', false, 'parked-3', 'rondo.order.placed', '/rondo/order', '5d14fbe7-32b3-559c-a6de-02e92c1e420a', '892a53b6-068a-5aa0-a26b-505b3d5d801d', NULL);
INSERT INTO rondo_fraud.rondo_journal OVERRIDING SYSTEM VALUE VALUES (113, '2027-01-04 19:45:44.92283+00', false, 'parked-2', 'rondo.order.placed', '/rondo/order', 'c9467e15-cdd2-5e32-adc0-ab50fd7cf60a', '65a57ebc-14c1-5cd0-b997-c7299f311be5', NULL);
INSERT INTO rondo_fraud.rondo_timers VALUES ('49640de5-14e9-5659-ba22-e666788a6051', '5a43d04f-3fbe-50d6-84d8-d16d1e43c668', 'at-fraud', 'rondo.step.expired', '\x7b226f726465725f6964223a2261742d6672617564227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642432343039383964332d656265652d343561322d613639342d3865636137643035333661620963655f736f757263650c2f726f6e646f2f66726175640763655f7479706512726f6e646f2e737465702e657870697265640a63655f7375626a6563740861742d66726175640763655f74696d651b323032372d30312d30345431393a34353a34342e3238373932345a1063655f636f7272656c6174696f6e69640861742d66726175640e63655f636175736174696f6e69642439613664386561382d313132312d353332382d393231362d3463623930393764656538310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2027-01-04 19:45:44.287697+00', '2028-01-05 19:45:44.287697+00');
INSERT INTO rondo_fraud.turns VALUES ('archived', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.931294+00', false);
INSERT INTO rondo_fraud.turns VALUES ('erased', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.934079+00', false);
INSERT INTO rondo_fraud.turns VALUES ('resolved', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('disputed', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('declined', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('short', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('redriven', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('split', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('goodwill', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('returned', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('stuck', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:43.938211+00', false);
INSERT INTO rondo_fraud.turns VALUES ('at-fraud', 'DOING', '{"status":"DOING","placed":{"order_id":"at-fraud","customer_id":"crook","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"total":{"amount":"10.00","currency":"GBP"},"deadline":"2228-11-18T19:45:44.285209Z","route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}]},"succeeded":["inventory"],"allocation":[{"location":"default","items":[{"sku":"mug","quantity":2}]}],"due":"2028-01-05T19:45:44.287825066Z","in_flight":true}', '2027-01-04 19:45:44.287697+00', false);
INSERT INTO rondo_fraud.turns VALUES ('refused', 'REFUSED', '{"status":"REFUSED","succeeded":["inventory"],"due":"2028-01-05T19:45:44.045790297Z","cause":"a known crook"}', '2027-01-04 19:45:44.107557+00', false);
INSERT INTO rondo_fraud.turns VALUES ('step-overdue', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.355403+00', false);
INSERT INTO rondo_fraud.turns VALUES ('refunding', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.412863+00', false);
INSERT INTO rondo_fraud.turns VALUES ('dispatched', 'DONE', '{"status":"DONE","succeeded":["inventory"],"results":{"fraud":{"score":3}},"due":"2028-01-05T19:45:44.110324138Z","applied":true}', '2027-01-04 19:45:44.250866+00', false);
INSERT INTO rondo_fraud.turns VALUES ('card', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.504439+00', false);
INSERT INTO rondo_fraud.turns VALUES ('at-dispatch', 'DONE', '{"status":"DONE","placed":{"order_id":"at-dispatch","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"total":{"amount":"10.00","currency":"GBP"},"deadline":"2228-11-18T19:45:44.246398Z","route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}]},"succeeded":["inventory"],"results":{"fraud":{"score":3}},"allocation":[{"location":"default","items":[{"sku":"mug","quantity":2}]}],"due":"2028-01-05T19:45:44.253783747Z","applied":true}', '2027-01-04 19:45:44.255084+00', false);
INSERT INTO rondo_fraud.turns VALUES ('untold-1', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.554149+00', false);
INSERT INTO rondo_fraud.turns VALUES ('untold-2', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.610289+00', false);
INSERT INTO rondo_fraud.turns VALUES ('untold-3', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.66713+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-01', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.764285+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-02', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.764285+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-03', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.764285+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-00', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.764285+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-08', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-09', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-11', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-14', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-16', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-23', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-27', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-07', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-17', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-19', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-21', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-22', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-25', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-29', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-30', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-04', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-06', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-12', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-24', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-28', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-31', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-10', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-13', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-15', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-18', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-20', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-26', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('bulk-05', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.765461+00', false);
INSERT INTO rondo_fraud.turns VALUES ('parked-1', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.890798+00', false);
INSERT INTO rondo_fraud.turns VALUES ('parked-2', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.921622+00', false);
INSERT INTO rondo_fraud.turns VALUES ('parked-3', 'SKIPPED', '{"status":"SKIPPED"}', '2027-01-04 19:45:44.951631+00', false);
INSERT INTO rondo_inventory.checkpoints VALUES ('rondo.inventory.commands', 0, 12, '2027-01-04 19:45:44.056415+00');
INSERT INTO rondo_inventory.checkpoints VALUES ('rondo.order.events', 0, 76, '2027-01-04 19:45:44.951878+00');
INSERT INTO rondo_inventory.consumer VALUES ('inventory', '[{"type":"rondo.inventory.receive","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.adjust","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.release","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.resolve","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.transfer","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.set_location","topic":"rondo.inventory.commands"},{"type":"rondo.order.placed","topic":"rondo.order.events"},{"type":"rondo.order.confirmed","topic":"rondo.order.events"},{"type":"rondo.order.returned","topic":"rondo.order.events"},{"type":"rondo.order.customer_erased","topic":"rondo.order.events"}]', false, false, '2027-01-04 19:45:41.174841+00', NULL, '', '', 'this version is too old for the schema, whose upgrade has been finished: run a newer one', '["inventory.events"]', 'rondo', 'kfake', '67e06c91d627', '{}', false, 'stopped', true, true);
INSERT INTO rondo_inventory.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('6343c76d-4f86-57f3-be98-de5117681802', 1, '2027-01-04 19:45:42.800494+00', 'ann', 'assigned', 'bob');
INSERT INTO rondo_inventory.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('abee3c0a-ce09-51ba-b578-2e7e84fc8921', 2, '2027-01-04 19:45:42.852359+00', 'ann', 'abandoned', 'WRITTEN_OFF by ann: lost');
INSERT INTO rondo_inventory.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('e2e356bd-889e-5cea-a7ce-c0f5da73b5d9', 3, '2027-01-04 19:45:45.11762+00', 'ann', 'redrive', '');
INSERT INTO rondo_inventory.dead_letters VALUES ('6343c76d-4f86-57f3-be98-de5117681802', '7ecddd60-39a4-5e4c-8b43-f646b14b66a0', 'PENDING', 'stuck', 'rondo.inventory.release', 'comp-stuck-release', 1, 'error', 'ERROR: no service for stuck (SQLSTATE P0001)', 0, '', 2, 'devel', '2027-01-04 19:45:42.690639+00', '2027-01-04 19:45:42.690639+00', '2027-01-04 19:45:42.690639+00', NULL, 'bob', '', 0, NULL, 'rondo.inventory.commands', 0, 3, '2027-01-04 19:45:42.689+00', 'ERROR: no service for stuck (SQLSTATE P0001)', '', '\x737475636b', '\x7b226f726465725f6964223a22737475636b222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22756e697473223a327d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436323733613364302d613138322d353339362d383963322d6164313138353631616363370963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706517726f6e646f2e696e76656e746f72792e72656c656173650a63655f7375626a65637405737475636b0763655f74696d651b323032372d30312d30345431393a34353a34322e3638383930355a1063655f636f7272656c6174696f6e696405737475636b0e63655f636175736174696f6e69642465346438663234662d666432612d353963612d616637342d6437653461333036613862370c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', NULL, NULL, NULL);
INSERT INTO rondo_inventory.dead_letters VALUES ('abee3c0a-ce09-51ba-b578-2e7e84fc8921', '0ee2ef30-a838-5203-9718-18a2b2761ccb', 'ABANDONED', 'resolved', 'rondo.inventory.release', 'comp-resolved-release', 1, 'error', 'ERROR: no service for resolved (SQLSTATE P0001)', 0, '', 2, 'devel', '2027-01-04 19:45:42.745457+00', '2027-01-04 19:45:42.745457+00', '2027-01-04 19:45:42.745457+00', '2027-01-04 19:45:42.852359+00', '', 'WRITTEN_OFF by ann: lost', 0, NULL, 'rondo.inventory.commands', 0, 5, '2027-01-04 19:45:42.744+00', 'ERROR: no service for resolved (SQLSTATE P0001)', '', '\x7265736f6c766564', '\x7b226f726465725f6964223a227265736f6c766564222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22756e697473223a327d', '\x0e63655f7370656376657273696f6e03312e300563655f69642431323236373233332d653631612d356566342d613038612d6133656463633338646532300963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706517726f6e646f2e696e76656e746f72792e72656c656173650a63655f7375626a656374087265736f6c7665640763655f74696d651b323032372d30312d30345431393a34353a34322e3734333236395a1063655f636f7272656c6174696f6e6964087265736f6c7665640e63655f636175736174696f6e69642464333063336662342d303136652d356661322d613362362d3139343532376434303038300c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', NULL, NULL, NULL);
INSERT INTO rondo_inventory.dead_letters VALUES ('e2e356bd-889e-5cea-a7ce-c0f5da73b5d9', 'd31d922f-130d-59c8-b4d7-ed6af39c4af7', 'PENDING', 'redriven', 'rondo.inventory.release', 'comp-redriven-release', 1, 'error', 'ERROR: no service for redriven (SQLSTATE P0001)', 0, '', 2, 'devel', '2027-01-04 19:45:42.71677+00', '2027-01-04 19:45:42.71677+00', '2027-01-04 19:45:42.71677+00', NULL, '', '', 1, '2027-01-04 19:45:45.11762+00', 'rondo.inventory.commands', 0, 4, '2027-01-04 19:45:42.715+00', 'ERROR: no service for redriven (SQLSTATE P0001)', '', '\x726564726976656e', '\x7b226f726465725f6964223a22726564726976656e222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22756e697473223a327d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436316664316566642d636566662d353437332d383834612d3332663733383634313837390963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706517726f6e646f2e696e76656e746f72792e72656c656173650a63655f7375626a65637408726564726976656e0763655f74696d651b323032372d30312d30345431393a34353a34322e3731353436325a1063655f636f7272656c6174696f6e696408726564726976656e0e63655f636175736174696f6e69642466393233363161662d353663622d356237362d386238632d3035313666303039623565640c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', NULL, NULL, NULL);
INSERT INTO rondo_inventory.inbox VALUES ('ad3830d8-2cd1-5282-904d-2acb024b7d87', '2027-01-04 19:45:41.263288+00', 0, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('2498a0e2-f481-5f79-87da-91e853962339', '2027-01-04 19:45:41.360176+00', 1, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('a9349460-7edc-5d8b-afbb-0c61efeca1d4', '2027-01-04 19:45:41.466019+00', 0, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('ae4ffac9-2af7-5ebf-9240-6b5c6a459963', '2027-01-04 19:45:41.471349+00', 1, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('018d2afd-329b-5b88-bb57-c19726424ec0', '2027-01-04 19:45:41.899091+00', 2, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('e6b4d293-47bc-5e0d-b942-a8d15ac30a1c', '2027-01-04 19:45:41.902711+00', 3, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('4d872c9c-960c-5afc-8960-5be37b74f6f0', '2027-01-04 19:45:42.238215+00', 4, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9e6d9b84-53c2-551d-bf3a-2cad3aee38e5', '2027-01-04 19:45:42.393129+00', 5, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2027-01-04 19:45:42.397295+00', 6, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('cd78b5de-e5f6-505b-83b5-7364129bf06f', '2027-01-04 19:45:42.458858+00', 7, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('2112b2b7-e05f-5742-a322-73c34bce4003', '2027-01-04 19:45:42.534494+00', 9, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('f646e077-7689-5088-beb7-839bda3b58ef', '2027-01-04 19:45:42.538546+00', 2, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7fd3c1bf-29bf-5418-84cb-b147a72a0dd6', '2027-01-04 19:45:42.58371+00', 11, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('10269cb7-a786-5d75-b403-aa2312361151', '2027-01-04 19:45:42.682154+00', 14, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7ecddd60-39a4-5e4c-8b43-f646b14b66a0', '2027-01-04 19:45:42.690639+00', 3, 0, 'DEAD', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('f09001b2-8657-5298-9845-bd9b8c590cd3', '2027-01-04 19:45:42.711795+00', 15, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('d31d922f-130d-59c8-b4d7-ed6af39c4af7', '2027-01-04 19:45:42.71677+00', 4, 0, 'DEAD', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9603498b-1b03-5bd6-9e15-447da949391f', '2027-01-04 19:45:42.738794+00', 16, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('0ee2ef30-a838-5203-9718-18a2b2761ccb', '2027-01-04 19:45:42.745457+00', 5, 0, 'DEAD', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7027c6c2-9d0d-55ec-ba85-efd918386e8c', '2027-01-04 19:45:42.851585+00', 6, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('8d98702e-deec-544e-8d66-4578c716469b', '2027-01-04 19:45:43.400269+00', 7, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('8b60b620-d951-55a6-8f86-5a46f7af0255', '2027-01-04 19:45:43.451402+00', 8, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('3d8453eb-42ea-5ee7-8516-dabcf8c9cd25', '2027-01-04 19:45:43.498522+00', 9, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('1bc250ac-f2c9-5fca-a983-21d423dfa66e', '2027-01-04 19:45:43.525905+00', 10, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('38000a27-a876-5aaf-9086-1ebd82d2ed73', '2027-01-04 19:45:43.573172+00', 18, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('23d7bfb0-d955-5e23-9991-5d1aff9e8157', '2027-01-04 19:45:43.576227+00', 19, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('80c52e1b-e17b-54d2-ae7a-8515d38787aa', '2027-01-04 19:45:43.648023+00', 20, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7e0daac3-9272-5c3e-ab5a-b532e118b620', '2027-01-04 19:45:43.713241+00', 21, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('870c4d7e-851a-5a3d-8897-8ecac9aab99c', '2027-01-04 19:45:43.724819+00', 22, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('41a77ea0-b2a6-534e-b59a-2976bb5f4ae8', '2027-01-04 19:45:43.768323+00', 23, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('ccead51e-77c9-568d-9619-e7082b78170b', '2027-01-04 19:45:43.773267+00', 24, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('a07a38df-19fd-518d-9502-b37bfdf28932', '2027-01-04 19:45:44.041709+00', 25, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('105b279c-e346-57b9-88c7-4565577e4267', '2027-01-04 19:45:44.056415+00', 11, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('867a77f2-6d54-589c-9d6f-3ef446a34aa1', '2027-01-04 19:45:44.107849+00', 27, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('f335c993-bed1-51e7-a12b-4665f359facf', '2027-01-04 19:45:44.18405+00', 28, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('0a3371c3-4ce4-5544-bc3f-b09e2fd3f12d', '2027-01-04 19:45:44.251542+00', 29, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('48ad6438-98c2-5eb4-947a-b4e3ff2533d5', '2027-01-04 19:45:44.286419+00', 30, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('cbb234dd-5d51-5244-9911-90b46ef804e4', '2027-01-04 19:45:44.353742+00', 31, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('94351760-1979-5da3-afdb-41ece1ee067f', '2027-01-04 19:45:44.414047+00', 32, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('26fed485-8ffa-5052-929e-70bd2f526d3d', '2027-01-04 19:45:44.422819+00', 33, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('50b9fb56-0869-572a-87d7-845ac3df5908', '2027-01-04 19:45:44.504792+00', 34, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9188b3ab-96dd-5351-8e36-d6c35317a50a', '2027-01-04 19:45:44.555036+00', 35, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('f77ee103-1702-5a54-a9a9-5e31c218aee1', '2027-01-04 19:45:44.564152+00', 36, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('d167a5aa-6ef0-51f8-8d4e-6c118f4d4dfd', '2027-01-04 19:45:44.61054+00', 37, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('0ddbf93d-c31a-5d2c-99ab-5d2502a6acd4', '2027-01-04 19:45:44.615875+00', 38, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('d332076e-f4dd-50b9-9eb8-e9ec6e4a9fcd', '2027-01-04 19:45:44.666897+00', 39, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9542c264-c545-5ce7-84f9-4acfdfbf8407', '2027-01-04 19:45:44.670162+00', 40, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('5884583d-04ad-53ea-bf06-051e9cf14677', '2027-01-04 19:45:44.83477+00', 41, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('84871f5c-e350-5515-a0a5-6257240ae15e', '2027-01-04 19:45:44.83477+00', 42, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('a8d15f0a-c332-5847-a4f3-0dd9a4549a2c', '2027-01-04 19:45:44.83477+00', 43, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('bbc3b2d5-032b-5d52-9184-d9c46e7aa948', '2027-01-04 19:45:44.83477+00', 44, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7c3b65e4-ee19-5ff9-a373-fb7e80b20b12', '2027-01-04 19:45:44.83477+00', 45, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9dca5c7e-6dd1-5848-a150-3a543b88e20a', '2027-01-04 19:45:44.83477+00', 46, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('a1ab62b1-aeb9-5cb7-8c9e-725c26ceaf81', '2027-01-04 19:45:44.83477+00', 47, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('e97b8703-cd27-5807-bfff-aef65ebe8610', '2027-01-04 19:45:44.83477+00', 48, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('129eba0c-d3f3-5e78-98b8-be46015caca8', '2027-01-04 19:45:44.83477+00', 49, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('942a4e2a-b9f8-5ad4-aa30-ef4e7e3660d6', '2027-01-04 19:45:44.83477+00', 50, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('282676d8-551e-5ba5-8e63-024976b0273d', '2027-01-04 19:45:44.83477+00', 51, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('d880d0c1-f8bb-51bf-91c8-6c0d4dccba37', '2027-01-04 19:45:44.83477+00', 52, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('01964685-d476-55fd-8beb-c4a00ce894a1', '2027-01-04 19:45:44.83477+00', 53, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('31fa47b6-7e15-5632-8c75-20de304c4c76', '2027-01-04 19:45:44.83477+00', 54, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('74c5f049-41d5-5c8d-a210-5f19d77650ae', '2027-01-04 19:45:44.83477+00', 55, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('3d7efa7b-e27d-5078-8184-bb57fff40b7a', '2027-01-04 19:45:44.83477+00', 56, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('b69af8b7-277e-5a71-8f0f-a9489a5723d3', '2027-01-04 19:45:44.83477+00', 57, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('cdd1eaf2-3ee7-5bde-9859-f7abb498a4bd', '2027-01-04 19:45:44.83477+00', 58, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('bcf792f7-ac25-5c85-9ace-8bc1220041e6', '2027-01-04 19:45:44.83477+00', 59, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('80d19756-93a9-5d21-b27c-0a5e6fe00679', '2027-01-04 19:45:44.83477+00', 60, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('5d7f16fe-c48a-575d-bb2b-e3a04fdc409a', '2027-01-04 19:45:44.83477+00', 61, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('c9c07ebe-8caa-5b9e-8eba-8994b3f73c6d', '2027-01-04 19:45:44.83477+00', 62, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('a18b504b-2a78-5b5e-97f7-428b6644289d', '2027-01-04 19:45:44.83477+00', 63, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('ed8603c6-b501-5ab7-96b4-769abffb63ca', '2027-01-04 19:45:44.83477+00', 64, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9eecd984-be83-5348-9e41-868c11d6e134', '2027-01-04 19:45:44.83477+00', 65, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('44446d13-1574-57a9-89e1-d456814bbca8', '2027-01-04 19:45:44.83477+00', 66, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('beae49f9-be88-5a0e-a5da-50725f91c43f', '2027-01-04 19:45:44.83477+00', 67, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('ab4ab417-2fc8-5b04-9481-47d0c9dd28b1', '2027-01-04 19:45:44.83477+00', 68, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('2e5a0046-8373-580f-ba68-9c60797d4818', '2027-01-04 19:45:44.83477+00', 69, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('15f3ded7-25fb-5035-bd55-ff51692eb86e', '2027-01-04 19:45:44.83477+00', 70, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('5b682416-3b5f-5675-9686-781ddba4dc68', '2027-01-04 19:45:44.83477+00', 71, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('74c57b66-ba55-5324-a991-b1abdd969f66', '2027-01-04 19:45:44.83477+00', 72, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('44f19891-b3d6-5218-81b9-6842e54cfad9', '2027-01-04 19:45:44.906098+00', 73, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('411e9c8f-64ed-5e14-bab4-caf1c8119cf4', '2027-01-04 19:45:44.920832+00', 74, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('6cd6b228-e08b-570e-9784-a9ebe9c4ed85', '2027-01-04 19:45:44.951878+00', 75, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.located_movements VALUES ('file-ad4265043d9d50b99444e862', 'pot', 'delivery', 10, 10, '', '', '', '2027-01-04 19:45:43.498522+00', 'leeds');
INSERT INTO rondo_inventory.location_changes VALUES ('leeds', 'c0321cb5-340d-41c3-be89-caf9b0b480ce', 20, false, 'root', '2027-01-04 19:45:43.400269+00');
INSERT INTO rondo_inventory.location_changes VALUES ('van', '2f0bb4cb-e0da-4c24-b74a-1b08d6f4f5f4', 30, true, 'root', '2027-01-04 19:45:43.451402+00');
INSERT INTO rondo_inventory.locations VALUES ('default', 10, false);
INSERT INTO rondo_inventory.locations VALUES ('leeds', 20, false);
INSERT INTO rondo_inventory.locations VALUES ('van', 30, true);
INSERT INTO rondo_inventory.migrations VALUES ('control/001_control.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('control/002_deployment.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('control/003_description.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('control/004_upgrade.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('control/005_progress.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('control/006_sessions.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('control/014_erasure.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('inbox/001_inbox.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('inbox/002_parked_heads.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('inbox/003_decoded.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('outbox/001_outbox.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('outbox/002_holds.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('outbox/003_send.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('outbox/004_bundles.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('calls/001_calls.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('timers/001_timers.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('journal/001_journal.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('service/001_stock.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('service/002_locations.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('service/002_reports.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('service/010_storefront.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.migrations VALUES ('service/013_imports.sql', '2027-01-04 19:45:40.996415+00');
INSERT INTO rondo_inventory.outbox OVERRIDING SYSTEM VALUE VALUES (37, '(bundle)', '\x2c2954795782aab747891d9ca140b6f9aed320188c5e708e8d3eff0aab2d1d57fa8670fa52e4da7c5d0f708bc20908f3b03c41c2e10001427b6d9e7ce59aaf9bb7d447645e84194755d85a9dfb6e5c070459cff167271f43ec0f31665a812f37d0a36bbf0c623c266e5a67a124cc234f4a1276bbcecf1e406f19946d5f9bfb62731675f006b868adc5100fb54ffe2d1e0a6b36f696130705ac5647bb43e401c4104d4e98a0f7ecae165658e7899df54260953a6a9dc9d89086e6188f892076e5dadcaad9ded4feed943a7c358e781a85a526ff24e0587bd55fc9c91fb4080e3035d6dd1e61106fe45b44f6244ecf5a3356a0ff587378143c5fcc73911c8a694e', '\x28b52ffd64a047c54000cab5ec1a2c506d2218ff0c8400802282f4d87f1bdb6f3b9e0d2fddf3fe1e47b69c6b53525252c6a7cbf6a7bf18963b784306028201820163b19cbfcf623fa6e98d126a9249d66449799c19e320aa9e5633333d4d6febd4e6924e9d23dcf28ec45c1f37fef71692ae94bd4c643ba9730b25da20567cf7d56513f5d296b8cb294f25959fa581ab766c18b621fafe215a668fce25d3494e5ad5a5337c7c4bccce5126a58b27328d3ea7fe4b2a6f46a46a90b3ade53ac72493b7314e52bf3b2197a43acd547688c6abca41017141030d12285020083c850a0b5a38fcc241510cd022d8757e6423b93942c89f54788eb4ac089b310011414a842f0798060745c38248f887074589f0050109ce348f71500d5a1ba6c04f685844f832c0008bf217780444842f0598d7e0e121fe0182c238281e12780a151611be0cd080c238281e1a40e0cb43840222c2170286156abf6941a4fb6e72bf24cd3564b69cff2403a621c21701068402c041d100f1f01a94a70011e1cb01017470e1028451282a48586048386ca03018907ff0c4030a2e2c244490f32691b0300143c241d1b02045214102493c4848b0433b17022243224357045b54456a660986c43b344830e44de2c18504040e3c90604854280efff01051120f12a3208c044362e110a198401216181212c842b1483c4858501a1e262816101125f180820bc590a8b068583890880c120f1215444c48302422308048589880210131e1170d8907890443c234447878f3a0485808808331080309117e00c4c2e1357808151e140b87d7c0a161814e7aa4e94c93b0ba498bc1dbbfd3bcca1c3aca4ccd098d311d5249a9050989f7d83c7737bed59f87df511912328f498f7e54e93ceaddd8ccd9ccd14dcc8f564f53d993e43d9a0a5749628ad93863a5b46bd6932b1372ae24647274ecc799616a60fd79552169678e8666d32e2695b9436c0e1b4baeb25eef4a3e850755f9a6342389a832f1a5a91f1ba5a37a8c3f526b5a48ae4ae8be24a1c1221e7ef84f8e1a75679e4bbbbdc9e4681ab749f898a4b856cc5edbb5c9bb2aa7f4b7881cd254e493943b69f5d954493716ee43ce51364a8414a73e9dd45d90508db69ec1caefaa6a4e9343254d2354c827ad7926eb76b35eccfca7cfad5cd29027379d3a496d2769f194bce16b8b3f2c99e4e148ea1b4e872469fb208d5b27e590dd82e638d2249ea2c3ca747d49640f5331c3ca7c6b959e7a21f846ca0df5a6536a277d0f2477365ece5025586c18f4e2fc943a989239c9ef9090198b8fe7a691e4479384d7498d3215d424322ec9fcf88dbfcc2d6bf2b2da741031d264c8269db2466c5a91ebe0054fd614ffd999197667e7f4a951e235ade9a4ab1e84e39c53089a61b15999737dca606442658669fd24ad8e437ecc87f89999f538a3d83baf930c29a6c692e4668eb2c6d93a59c66547491653cbb624439e89e026957623b5412eedcaca8e8d37e33ba79f0e61273d4c22ca4de64695be613b7818579b4da2dd54f8934cf5a895eb0f9f61c3da98d9d7fc314735d2a9ec278df14b95a6ce0b691bdceaddfcac798ed0361252cda45e33440ccb8ef9eef18b5678cc294e278dd0a3271d238476609257c3cbe3acd467eb1da4ae25c405937c545266d17483ccc42cc157e43d48f7cba46e49656812be8ef7eeb55e2d87601ff2f84f05cf89ab24956249465c4da3d97dec2c6d457e9b78d1a994937c1fc9114df586b226eba92cb7e49eeab2c98c4d3ae2870a510f7da8eafbc82b78d40ef971532a269deaa0f436fa24333787736b61c63787f89690924f6ae441bad6ef5c326def11314bcf528d6e328649e7b3101b35528e4153c4b723d8896987ceb2d3384faaf542a5102eec88cca394bffcd201389458e6b075a63ddbe48e499cc3501253724ad5e1725d17e43ac51bfbd0f0c144742491c5a71ceec698ebead4ba6caef6dd52ed33adf1a42565a98f6f248eabe57189d9d62375b1e974106272924c41a7b2538b46c78dcbfd61ea0c39c2746e98be54d2e169226b89c3db56b90d49daf59fe24542724dcd23e9f48a14ef1dd7dbda34ff7bd1891ea725c6744a92748b9119342c5d364e66f35ba2e9eb6f86eed609799376b8d3b1a9661d36362c7a65f0928248cca6498b938eab211f86fb20af59f25a2986bd659f6c5229ea64e5497898543a950fa9b5b5d3d3e89e83fbc8aa3875e924728e93d575176b3546562385cf4c63d92c74fe9906b1a4d73e4abfd3855f4d4d8d73952d85ff54ed4e6527a994148d1f67b23eed38cdc8e8926d988d346c3011d3a4b232e2f16a542f2dedbc0f4b7ff013526626259a64694c588735d1a09931dac951658bd61225d2da3e8e21c32b480ad1d02e4f713d6fefa691c534da933cd310aa599eed19179f91615e48aa2e8d880f27f39dc4f5471880e8a81110492480086220000000083800a023028020001270301800437090210851820e6508040290830440982830c30f7407bb871a22343da94778056a11e1f1e939c22b5045448f533f3055a82442fa29bdd01ba822c2e3d41f48156a12217d4a5fec4bcd11154df5c3b12135113ba64911af4261c164a1b208e2a7f4425ea08a080fa7be8a70105da7f208c99f44aa7a38c89a5f4bfe2ba08847a1e04051708f88873869b700ae8d48138ee6b9e0c208aee5b2826b7069843eb8f3e387db465094e393546da144de70518f812b23b092d3c62be0da089a7069ce05378ce02c976b1da6fa8854de88174cdc1bc1375cd423073746d4861b951dc14d23f4c1cd1f3f5c1b91a21c4fa602f746f40b5765b29a3b233ee0cadd02b86d044d383ae7820b237296cbe290b83202bf1240b2af1fd93850eb377d00ffdd4178a103e5793ec9e53cb5c77f5aa933f1b5defb2a7c9936e0191b99ff76f430ab3c', '\x0000000000000026000000000000002700000000000000280000000000000029000000000000002a000000000000002b000000000000002c000000000000002d000000000000002e000000000000002f0000000000000030000000000000003100000000000000320000000000000033000000000000003400000000000000350000000000000036000000000000003700000000000000380000000000000039000000000000003a000000000000003b000000000000003c000000000000003d000000000000003e000000000000003f000000000000004000000000000000410000000000000042000000000000004300000000000000440000000000000045', '2027-01-04 19:45:44.83477+00', NULL, NULL, '2027-01-04 19:45:47.838419+00');
INSERT INTO rondo_inventory.parked OVERRIDING SYSTEM VALUE VALUES ('44f19891-b3d6-5218-81b9-6842e54cfad9', 1, 'parked-1', 'rondo.order.placed', 'rondo.order.events', 0, 73, '2027-01-04 19:45:44.889+00', '\x7061726b65642d31', '\x7b226f726465725f6964223a227061726b65642d31222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22646561646c696e65223a22323232362d31312d31375431393a34353a34342e3838383730385a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430396166653136312d383265352d353939622d393662622d3463633433353464303038620963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374087061726b65642d310763655f74696d651b323032372d30312d30345431393a34353a34342e3838393134355a1063655f636f7272656c6174696f6e6964087061726b65642d310e63655f636175736174696f6e69642436346564646534612d383739332d353837352d623465622d6464666565363337363432300c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'ERROR: no service for parked-1 (SQLSTATE P0001)', '2027-01-04 19:45:44.906098+00', '2027-01-04 20:40:29.691583+00', NULL, false);
INSERT INTO rondo_inventory.parked OVERRIDING SYSTEM VALUE VALUES ('411e9c8f-64ed-5e14-bab4-caf1c8119cf4', 2, 'parked-2', 'rondo.order.placed', 'rondo.order.events', 0, 74, '2027-01-04 19:45:44.919+00', '\x7061726b65642d32', '\x7b226f726465725f6964223a227061726b65642d32222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22646561646c696e65223a22323232362d31312d31375431393a34353a34342e3931383630385a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642463393436376531352d636464322d356533322d616463302d6162353066643763663630610963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374087061726b65642d320763655f74696d651b323032372d30312d30345431393a34353a34342e3931383933305a1063655f636f7272656c6174696f6e6964087061726b65642d320e63655f636175736174696f6e69642436356135376562632d313463312d356364302d623939372d6337323939663331316265350c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'ERROR: no service for parked-2 (SQLSTATE P0001)', '2027-01-04 19:45:44.920832+00', '2027-01-04 20:43:59.192002+00', NULL, false);
INSERT INTO rondo_inventory.parked OVERRIDING SYSTEM VALUE VALUES ('6cd6b228-e08b-570e-9784-a9ebe9c4ed85', 3, 'parked-3', 'rondo.order.placed', 'rondo.order.events', 0, 75, '2027-01-04 19:45:44.949+00', '\x7061726b65642d33', '\x7b226f726465725f6964223a227061726b65642d33222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22646561646c696e65223a22323232362d31312d31375431393a34353a34342e3934373735345a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642435643134666265372d333262332d353539632d613664652d3032653932633165343230610963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374087061726b65642d330763655f74696d651b323032372d30312d30345431393a34353a34342e3934393431365a1063655f636f7272656c6174696f6e6964087061726b65642d330e63655f636175736174696f6e69642438393261353362362d303638612d356161302d613236622d3530356233643564383031640c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'ERROR: no service for parked-3 (SQLSTATE P0001)', '2027-01-04 19:45:44.951878+00', '2027-01-04 20:45:44.952539+00', NULL, false);
INSERT INTO rondo_inventory.published VALUES ('dead-letters', 0, '2027-01-04 19:00:00+00', 3, '2027-01-04 19:45:42.83771+00');
INSERT INTO rondo_inventory.published VALUES ('inventory.events', 0, '2027-01-04 19:00:00+00', 33, '2027-01-04 19:45:44.729017+00');
INSERT INTO rondo_inventory.reservations VALUES ('archived', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:41.465756+00', '2027-01-04 19:45:41.471282+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('erased', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:41.899004+00', '2027-01-04 19:45:41.902654+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('returned', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, '[{"reference":"first","items":[{"sku":"mug","quantity":1}],"at":"2027-01-04T19:45:42.458773424Z"}]', '2027-01-04 19:45:42.392768+00', '2027-01-04 19:45:42.397256+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('declined', 'RELEASED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:42.534429+00', '2027-01-04 19:45:42.538343+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('short', 'REJECTED', NULL, '[{"sku":"lamp","wanted":1,"available":0}]', NULL, NULL, '2027-01-04 19:45:42.583617+00', '2027-01-04 19:45:42.583617+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('stuck', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:42.682067+00', '2027-01-04 19:45:42.682067+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('redriven', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:42.71172+00', '2027-01-04 19:45:42.71172+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('resolved', 'WRITTEN_OFF', '[{"sku":"mug","quantity":2}]', NULL, '{"as":"WRITTEN_OFF","by":"ann","note":"lost"}', NULL, '2027-01-04 19:45:42.738751+00', '2027-01-04 19:45:42.851505+00', NULL, '');
INSERT INTO rondo_inventory.reservations VALUES ('split', 'SOLD', '[{"sku":"mug","quantity":2},{"sku":"pot","quantity":3}]', NULL, NULL, '[{"reference":"moved","items":[{"sku":"pot","quantity":1}],"at":"2027-01-04T19:45:43.647943566Z","from":[{"location":"leeds","items":[{"sku":"pot","quantity":1}]}],"location":"default"}]', '2027-01-04 19:45:43.573097+00', '2027-01-04 19:45:43.576172+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]},{"location":"leeds","items":[{"sku":"pot","quantity":3}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('disputed', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:43.713045+00', '2027-01-04 19:45:43.724764+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('goodwill', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:43.768259+00', '2027-01-04 19:45:43.773236+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('refused', 'RELEASED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.041405+00', '2027-01-04 19:45:44.056352+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('dispatched', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.107504+00', '2027-01-04 19:45:44.183963+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('at-dispatch', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.251279+00', '2027-01-04 19:45:44.251279+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('at-fraud', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.28628+00', '2027-01-04 19:45:44.28628+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('step-overdue', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.353672+00', '2027-01-04 19:45:44.353672+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('refunding', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.41275+00', '2027-01-04 19:45:44.422769+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('card', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.50471+00', '2027-01-04 19:45:44.50471+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('untold-1', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.554573+00', '2027-01-04 19:45:44.564074+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('untold-2', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.610226+00', '2027-01-04 19:45:44.61583+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('untold-3', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2027-01-04 19:45:44.666703+00', '2027-01-04 19:45:44.670066+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-10', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-14', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-16', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-17', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-12', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-25', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-28', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-30', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-02', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-06', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-20', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-24', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-29', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-01', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-03', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-07', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-08', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-27', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-31', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-09', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-15', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-00', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-04', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-13', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-19', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-21', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-22', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-26', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-05', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-11', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-18', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.reservations VALUES ('bulk-23', 'RESERVED', '[{"sku":"mug","quantity":1}]', NULL, NULL, NULL, '2027-01-04 19:45:44.834392+00', '2027-01-04 19:45:44.834392+00', '[{"location":"default","items":[{"sku":"mug","quantity":1}]}]', '');
INSERT INTO rondo_inventory.rondo_activity VALUES ('2027-01-04 19:45:00+00', 32, 0, 3, false);
INSERT INTO rondo_inventory.rondo_erased VALUES ('\x41caa1b8ff491d7cb6c4cb3da5e4d3199bcab7a62aa811beb3e9122c0313cfaa', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_inventory.rondo_erased VALUES ('\x5916de69433ecb86eb16006a124cd2818429424976061b95bc4c7d8e7d428a52', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_inventory.rondo_erased VALUES ('\xe4453a979fd8d00f97eb17e4204c80bd57146bc4c82e23f9f30bcf423d9c197a', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_inventory.rondo_erasure_key VALUES ('\x9da24d8811424bafa1c33208d60109040053bb916cf742a3ab2e8bac55c265d1', '\x0fea247d78fd483fb7f1636ffabc38abfd7ef60599d742f0b57e1a54a03891b6');
INSERT INTO rondo_inventory.stock VALUES ('mug', 932, 44, 21, 2, false, '{"van": {"sold": 0, "removed": 0, "reserved": 0, "available": 1}, "default": {"sold": 21, "removed": 2, "reserved": 44, "available": 931}}');
INSERT INTO rondo_inventory.stock VALUES ('pot', 8, 0, 2, 0, false, '{"leeds": {"sold": 2, "removed": 0, "reserved": 0, "available": 7}, "default": {"sold": 0, "removed": 0, "reserved": 0, "available": 1}}');
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 19:45:41.263288+00', 'mug', 'delivery', '{file-970a732824dd57cbbce83e34}', 'default');
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-04 19:45:41.360176+00', 'mug', 'adjustment', '{broken}', 'default');
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-04 19:45:41.465756+00', 'mug', 'reserved', '{archived}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-04 19:45:41.899004+00', 'mug', 'reserved', '{erased}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-04 19:45:42.392768+00', 'mug', 'reserved', '{returned}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-04 19:45:42.458773+00', 'mug', 'return', '{returned}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-04 19:45:42.534429+00', 'mug', 'reserved', '{declined}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-04 19:45:42.538343+00', 'mug', 'released', '{declined}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-04 19:45:42.682067+00', 'mug', 'reserved', '{stuck}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-04 19:45:42.71172+00', 'mug', 'reserved', '{redriven}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-04 19:45:42.738751+00', 'mug', 'reserved', '{resolved}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-04 19:45:43.498522+00', 'pot', 'delivery', '{file-ad4265043d9d50b99444e862}', 'leeds');
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-04 19:45:43.525905+00', 'mug', 'transfer', '{loaded}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-04 19:45:43.573097+00', 'mug', 'reserved', '{split}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-04 19:45:43.573097+00', 'pot', 'reserved', '{split}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-04 19:45:43.647944+00', 'pot', 'return', '{split}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-04 19:45:43.713045+00', 'mug', 'reserved', '{disputed}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-04 19:45:43.768259+00', 'mug', 'reserved', '{goodwill}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-04 19:45:44.041405+00', 'mug', 'reserved', '{refused}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-04 19:45:44.056352+00', 'mug', 'released', '{refused}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-04 19:45:44.107504+00', 'mug', 'reserved', '{dispatched}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-04 19:45:44.251279+00', 'mug', 'reserved', '{at-dispatch}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-04 19:45:44.28628+00', 'mug', 'reserved', '{at-fraud}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-04 19:45:44.353672+00', 'mug', 'reserved', '{step-overdue}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-04 19:45:44.41275+00', 'mug', 'reserved', '{refunding}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-04 19:45:44.50471+00', 'mug', 'reserved', '{card}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-04 19:45:44.554573+00', 'mug', 'reserved', '{untold-1}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-04 19:45:44.610226+00', 'mug', 'reserved', '{untold-2}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-04 19:45:44.666703+00', 'mug', 'reserved', '{untold-3}', NULL);
INSERT INTO rondo_inventory.stock_index OVERRIDING SYSTEM VALUE VALUES (30, '2027-01-04 19:45:44.834392+00', 'mug', 'reserved', '{bulk-10,bulk-14,bulk-16,bulk-17,bulk-12,bulk-25,bulk-28,bulk-30,bulk-02,bulk-06,bulk-20,bulk-24,bulk-29,bulk-01,bulk-03,bulk-07,bulk-08,bulk-27,bulk-31,bulk-09,bulk-15,bulk-00,bulk-04,bulk-13,bulk-19,bulk-21,bulk-22,bulk-26,bulk-05,bulk-11,bulk-18,bulk-23}', NULL);
INSERT INTO rondo_inventory.stock_movements VALUES ('file-970a732824dd57cbbce83e34', 'mug', 'delivery', 1000, 1000, '', '', '', '2027-01-04 19:45:41.263288+00');
INSERT INTO rondo_inventory.stock_movements VALUES ('broken', 'mug', 'adjustment', -1, -1, 'dropped', 'ann', '', '2027-01-04 19:45:41.360176+00');
INSERT INTO rondo_inventory.stock_transfers VALUES ('loaded', 'mug', 1, 'default', 'van', '', 'root', '', '2027-01-04 19:45:43.525905+00');
INSERT INTO rondo_inventory.tokens VALUES ('comp-declined-release', '2027-01-04 19:45:42.538546+00');
INSERT INTO rondo_inventory.tokens VALUES ('comp-resolved-release', '2027-01-04 19:45:42.851585+00');
INSERT INTO rondo_inventory.tokens VALUES ('comp-refused-release', '2027-01-04 19:45:44.056415+00');
INSERT INTO rondo_notify.breakers VALUES ('rondo.order.confirmed', 'record notices: ERROR: no service for untold-2 (SQLSTATE P0001)', '2027-01-04 19:45:44.617767+00', '2027-01-04 19:45:46.618348+00');
INSERT INTO rondo_notify.calls VALUES ('127c88c3-9a24-54b4-92a0-39a5862737c2', 'returned', 'rondo.notify.notice', '\x7b226f726465725f6964223a2272657475726e6564222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032372d30312d30345431393a34353a34322e3339363833325a222c2264617461223a7b226f726465725f6964223a2272657475726e6564222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c2261646a7573746d656e7473223a5b7b226b696e64223a227368697070696e67222c22616d6f756e74223a2234227d5d2c226d65746164617461223a7b2267696674223a747275657d2c22746f74616c223a7b22616d6f756e74223a2231342e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642464356637623764612d316166302d353963652d613131382d6237636562383964326533310963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740872657475726e65640763655f74696d651b323032372d30312d30345431393a34353a34322e3339383938385a1063655f636f7272656c6174696f6e69640872657475726e65640e63655f636175736174696f6e69642437373862643966372d633233362d356431322d623333662d3133663963363232366661650c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:42.398458+00', '2027-01-04 20:45:42.399972+00');
INSERT INTO rondo_notify.calls VALUES ('92ecb433-4ebc-56d3-aba3-d6bd6c2dbf95', 'returned', 'rondo.notify.notice', '\x7b226f726465725f6964223a2272657475726e6564222c2274797065223a22726f6e646f2e6f726465722e72657475726e6564222c227265666572656e6365223a226669727374222c2274696d65223a22323032372d30312d30345431393a34353a34322e3435373137325a222c2264617461223a7b226f726465725f6964223a2272657475726e6564222c227265666572656e6365223a226669727374222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a317d5d2c22726573746f636b223a747275652c22637573746f6d65725f6964223a2272696368222c22726566756e64223a7b22616d6f756e74223a22352e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642438636262653166612d656336332d356436312d393938352d6366356662643865633730650963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740872657475726e65640763655f74696d651b323032372d30312d30345431393a34353a34322e3435393131305a1063655f636f7272656c6174696f6e69640872657475726e65640e63655f636175736174696f6e69642466666237313435322d653937312d356339302d613132642d6266336365393365333663650c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:42.458212+00', '2027-01-04 20:43:18.804735+00');
INSERT INTO rondo_notify.calls VALUES ('9d883d4c-1fe2-52c6-bfb6-4016b1cc3fce', 'declined', 'rondo.notify.notice', '\x7b226f726465725f6964223a226465636c696e6564222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032372d30312d30345431393a34353a34322e3534303030345a222c2264617461223a7b226f726465725f6964223a226465636c696e6564222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22637573746f6d65725f6964223a22706f6f72222c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642431383337303839342d353061652d353833322d393737642d3164373762666631356431380963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374086465636c696e65640763655f74696d651b323032372d30312d30345431393a34353a34322e3534313232375a1063655f636f7272656c6174696f6e6964086465636c696e65640e63655f636175736174696f6e69642462316434663032322d613137622d353866322d613635342d3962353766353862613261310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:42.54088+00', '2027-01-04 20:45:42.542261+00');
INSERT INTO rondo_notify.calls VALUES ('13636b29-d8d9-5b54-8ce6-4f2fc011aa21', 'short', 'rondo.notify.notice', '\x7b226f726465725f6964223a2273686f7274222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032372d30312d30345431393a34353a34322e3538353031315a222c2264617461223a7b226f726465725f6964223a2273686f7274222c22726561736f6e223a226f75745f6f665f73746f636b222c22637573746f6d65725f6964223a2272696368222c22746f74616c223a7b22616d6f756e74223a2231312e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430636335313134342d373266652d356537662d626139632d3035646633363262376261650963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740573686f72740763655f74696d651b323032372d30312d30345431393a34353a34322e3538363136385a1063655f636f7272656c6174696f6e69640573686f72740e63655f636175736174696f6e69642435663466386334332d396161612d353838372d393161302d6630636230356362386639310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:42.585705+00', '2027-01-04 20:45:42.587194+00');
INSERT INTO rondo_notify.calls VALUES ('457eaef1-9fd2-5f4d-ba98-d9281ba4c599', 'early', 'rondo.notify.notice', '\x7b226f726465725f6964223a226561726c79222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032372d30312d30345431393a34353a34322e3633313332355a222c2264617461223a7b226f726465725f6964223a226561726c79222c22726561736f6e223a22726571756573746564227d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642466316235613761662d333039352d356136322d623938662d3530343038346362343932330963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374056561726c790763655f74696d651b323032372d30312d30345431393a34353a34322e3633323732395a1063655f636f7272656c6174696f6e6964056561726c790e63655f636175736174696f6e69642461383465653031372d393261662d353030322d383435312d6164633632396666306132660c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:42.632207+00', '2027-01-04 20:45:42.633694+00');
INSERT INTO rondo_notify.calls VALUES ('bf2f5b32-7d6e-5778-98a3-5603991d3696', 'resolved', 'rondo.notify.notice', '\x7b226f726465725f6964223a227265736f6c766564222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032372d30312d30345431393a34353a34322e3835333837335a222c2264617461223a7b226f726465725f6964223a227265736f6c766564222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22637573746f6d65725f6964223a22706f6f72222c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436313433323964352d623531382d356132642d393938652d6537363866613333623239370963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374087265736f6c7665640763655f74696d651b323032372d30312d30345431393a34353a34322e3835353332315a1063655f636f7272656c6174696f6e6964087265736f6c7665640e63655f636175736174696f6e69642438396165363337312d636664662d353735382d613135352d3936353261653735336634320c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:42.854887+00', '2027-01-04 20:39:49.465143+00');
INSERT INTO rondo_notify.calls VALUES ('80ad1363-f580-5759-9493-68818cdecb1c', 'split', 'rondo.notify.notice', '\x7b226f726465725f6964223a2273706c6974222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032372d30312d30345431393a34353a34332e3537353632325a222c2264617461223a7b226f726465725f6964223a2273706c6974222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d2c7b22736b75223a22706f74222c227175616e74697479223a332c22756e69745f7072696365223a2232227d5d2c22746f74616c223a7b22616d6f756e74223a2231362e3030222c2263757272656e6379223a22474250227d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d2c7b226c6f636174696f6e223a226c65656473222c226974656d73223a5b7b22736b75223a22706f74222c227175616e74697479223a337d5d7d5d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642463643134313433622d366130302d356331642d393132332d6337326531393933326364640963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740573706c69740763655f74696d651b323032372d30312d30345431393a34353a34332e3537363735325a1063655f636f7272656c6174696f6e69640573706c69740e63655f636175736174696f6e69642433653435353039662d363264312d356633642d383533302d3439636439613434333433320c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:43.576274+00', '2027-01-04 20:45:43.579844+00');
INSERT INTO rondo_notify.calls VALUES ('ae76ec75-a57a-5960-820a-a1a005d33876', 'split', 'rondo.notify.notice', '\x7b226f726465725f6964223a2273706c6974222c2274797065223a22726f6e646f2e6f726465722e72657475726e6564222c227265666572656e6365223a226d6f766564222c2274696d65223a22323032372d30312d30345431393a34353a34332e3634373131365a222c2264617461223a7b226f726465725f6964223a2273706c6974222c227265666572656e6365223a226d6f766564222c226c696e6573223a5b7b22736b75223a22706f74222c227175616e74697479223a317d5d2c22726573746f636b223a747275652c226c6f636174696f6e223a2264656661756c74222c22637573746f6d65725f6964223a2272696368222c22726566756e64223a7b22616d6f756e74223a22322e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436653061323536612d663030642d353731332d396261332d3263613534363135376439390963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740573706c69740763655f74696d651b323032372d30312d30345431393a34353a34332e3634393239395a1063655f636f7272656c6174696f6e69640573706c69740e63655f636175736174696f6e69642433326338316639302d333737382d353539372d623136342d3636326631626135363137650c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:43.647962+00', '2027-01-04 20:45:43.651617+00');
INSERT INTO rondo_notify.calls VALUES ('c3e2f165-cb66-5e7f-b151-8c68dd8a67c9', 'disputed', 'rondo.notify.notice', '\x7b226f726465725f6964223a226469737075746564222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032372d30312d30345431393a34353a34332e37323430345a222c2264617461223a7b226f726465725f6964223a226469737075746564222c22637573746f6d65725f6964223a226775657374222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c2263617264223a7b227061796d656e745f696e74656e74223a2270695f6469737075746564227d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436646137633331312d303235302d353837632d623264332d3531343964373464356434610963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740864697370757465640763655f74696d651b323032372d30312d30345431393a34353a34332e3732353238385a1063655f636f7272656c6174696f6e69640864697370757465640e63655f636175736174696f6e69642462663034656133352d383466352d353561352d393931372d6230623163666638326163300c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:43.724786+00', '2027-01-04 20:45:43.726198+00');
INSERT INTO rondo_notify.calls VALUES ('b5407d82-fb9d-5185-9d9e-4ca29bd64a8a', 'goodwill', 'rondo.notify.notice', '\x7b226f726465725f6964223a22676f6f6477696c6c222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032372d30312d30345431393a34353a34332e3737323639325a222c2264617461223a7b226f726465725f6964223a22676f6f6477696c6c222c22637573746f6d65725f6964223a226775657374222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c2263617264223a7b227061796d656e745f696e74656e74223a2270695f676f6f6477696c6c227d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642466626631346631352d646632612d353964342d613339342d6337623562313636346266340963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a65637408676f6f6477696c6c0763655f74696d651b323032372d30312d30345431393a34353a34332e3737333733385a1063655f636f7272656c6174696f6e696408676f6f6477696c6c0e63655f636175736174696f6e69642465633764343230632d346635622d356139662d386463612d3232663631626231383037350c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:43.773302+00', '2027-01-04 20:41:35.86482+00');
INSERT INTO rondo_notify.calls VALUES ('72c523ae-0848-5dd2-a746-b5cfb2179358', 'refused', 'rondo.notify.notice', '\x7b226f726465725f6964223a2272656675736564222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032372d30312d30345431393a34353a34342e3035373931375a222c2264617461223a7b226f726465725f6964223a2272656675736564222c22726561736f6e223a2272656675736564222c22637573746f6d65725f6964223a2263726f6f6b222c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c2273746570223a226672617564222c226361757365223a2261206b6e6f776e2063726f6f6b227d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642433393462363862322d323231632d356564612d383734312d3737633462373233663431390963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a65637407726566757365640763655f74696d651b323032372d30312d30345431393a34353a34342e3035393633355a1063655f636f7272656c6174696f6e696407726566757365640e63655f636175736174696f6e69642431353661383430352d323239622d353361612d623431322d6335373461316530343831310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:44.058861+00', '2027-01-04 20:45:44.061165+00');
INSERT INTO rondo_notify.calls VALUES ('7816fec8-99af-55ae-b732-aea48235e380', 'dispatched', 'rondo.notify.notice', '\x7b226f726465725f6964223a2264697370617463686564222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032372d30312d30345431393a34353a34342e3138313734315a222c2264617461223a7b226f726465725f6964223a2264697370617463686564222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22726573756c7473223a7b226469737061746368223a7b2270617263656c223a22502d31227d2c226672617564223a7b2273636f7265223a337d7d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642431363165373634372d343764662d356338652d393463612d6239316264643862336134650963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740a646973706174636865640763655f74696d651b323032372d30312d30345431393a34353a34342e3138343933315a1063655f636f7272656c6174696f6e69640a646973706174636865640e63655f636175736174696f6e69642432616437316632392d323665372d353734652d626633662d3733393734306666393563620c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:44.184402+00', '2027-01-04 20:45:44.186183+00');
INSERT INTO rondo_notify.calls VALUES ('a37d27bc-c217-5f5d-98d5-60b2166d8720', 'refunding', 'rondo.notify.notice', '\x7b226f726465725f6964223a22726566756e64696e67222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032372d30312d30345431393a34353a34342e3432313830315a222c2264617461223a7b226f726465725f6964223a22726566756e64696e67222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642438643735326565632d656364362d356566632d626262362d6435336538663365316563330963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a65637409726566756e64696e670763655f74696d651b323032372d30312d30345431393a34353a34342e3432333731305a1063655f636f7272656c6174696f6e696409726566756e64696e670e63655f636175736174696f6e69642433383366666166382d373961352d353962342d386235642d3138386535616339663234330c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2027-01-04 19:45:44.423228+00', '2027-01-04 20:42:30.87876+00');
INSERT INTO rondo_notify.checkpoints VALUES ('rondo.order.events', 0, 76, '2027-01-04 19:45:44.963734+00');
INSERT INTO rondo_notify.consumer VALUES ('notify', '[{"type":"rondo.order.confirmed","topic":"rondo.order.events"},{"type":"rondo.order.cancelled","topic":"rondo.order.events"},{"type":"rondo.order.returned","topic":"rondo.order.events"},{"type":"rondo.order.customer_erased","topic":"rondo.order.events"}]', false, true, '2027-01-04 19:45:41.172181+00', NULL, '', '', 'this version is too old for the schema, whose upgrade has been finished: run a newer one', '[]', 'rondo', 'kfake', '67e06c91d627', '{}', false, 'stopped', true, true);
INSERT INTO rondo_notify.inbox VALUES ('ae4ffac9-2af7-5ebf-9240-6b5c6a459963', '2027-01-04 19:45:41.472316+00', 1, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('e6b4d293-47bc-5e0d-b942-a8d15ac30a1c', '2027-01-04 19:45:41.902764+00', 3, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('4d872c9c-960c-5afc-8960-5be37b74f6f0', '2027-01-04 19:45:42.238283+00', 4, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2027-01-04 19:45:42.398458+00', 6, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('cd78b5de-e5f6-505b-83b5-7364129bf06f', '2027-01-04 19:45:42.458212+00', 7, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('930914bd-0cf1-59e9-b1f1-fe9872b36ead', '2027-01-04 19:45:42.54088+00', 10, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('fbb67c3a-f721-58a8-96e5-ebf989c35a62', '2027-01-04 19:45:42.585705+00', 12, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('1c2d3c75-1e48-5680-bd29-b792f7b2d972', '2027-01-04 19:45:42.632207+00', 13, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('ca03a3a6-2173-52f5-a533-8b6a78ee4913', '2027-01-04 19:45:42.854887+00', 17, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('23d7bfb0-d955-5e23-9991-5d1aff9e8157', '2027-01-04 19:45:43.576274+00', 19, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('80c52e1b-e17b-54d2-ae7a-8515d38787aa', '2027-01-04 19:45:43.647962+00', 20, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('870c4d7e-851a-5a3d-8897-8ecac9aab99c', '2027-01-04 19:45:43.724786+00', 22, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('ccead51e-77c9-568d-9619-e7082b78170b', '2027-01-04 19:45:43.773302+00', 24, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('38324776-25ea-5f63-ab59-b32b26d41fb7', '2027-01-04 19:45:44.058861+00', 26, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('f335c993-bed1-51e7-a12b-4665f359facf', '2027-01-04 19:45:44.184402+00', 28, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('26fed485-8ffa-5052-929e-70bd2f526d3d', '2027-01-04 19:45:44.423228+00', 33, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('f77ee103-1702-5a54-a9a9-5e31c218aee1', '2027-01-04 19:45:44.568448+00', 36, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('0ddbf93d-c31a-5d2c-99ab-5d2502a6acd4', '2027-01-04 19:45:44.620823+00', 38, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('9542c264-c545-5ce7-84f9-4acfdfbf8407', '2027-01-04 19:45:44.670653+00', 40, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_notify.migrations VALUES ('control/001_control.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('control/002_deployment.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('control/003_description.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('control/004_upgrade.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('control/005_progress.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('control/006_sessions.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('control/014_erasure.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('inbox/001_inbox.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('inbox/002_parked_heads.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('inbox/003_decoded.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('outbox/001_outbox.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('outbox/002_holds.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('outbox/003_send.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('outbox/004_bundles.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('calls/001_calls.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('timers/001_timers.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('journal/001_journal.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('service/001_notices.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('service/002_reports.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.migrations VALUES ('service/015_gone.sql', '2027-01-04 19:45:41.090371+00');
INSERT INTO rondo_notify.notices VALUES ('archived', 'rondo.order.confirmed', '', '2027-01-04 19:45:41.472316+00', '2027-01-04 19:45:41.4763+00');
INSERT INTO rondo_notify.notices VALUES ('erased', 'rondo.order.confirmed', '', '2027-01-04 19:45:41.902764+00', '2027-01-04 19:45:41.904078+00');
INSERT INTO rondo_notify.notices VALUES ('returned', 'rondo.order.confirmed', '', '2027-01-04 19:45:42.398458+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('returned', 'rondo.order.returned', 'first', '2027-01-04 19:45:42.458212+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('declined', 'rondo.order.cancelled', '', '2027-01-04 19:45:42.54088+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('short', 'rondo.order.cancelled', '', '2027-01-04 19:45:42.585705+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('early', 'rondo.order.cancelled', '', '2027-01-04 19:45:42.632207+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('resolved', 'rondo.order.cancelled', '', '2027-01-04 19:45:42.854887+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('split', 'rondo.order.confirmed', '', '2027-01-04 19:45:43.576274+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('split', 'rondo.order.returned', 'moved', '2027-01-04 19:45:43.647962+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('disputed', 'rondo.order.confirmed', '', '2027-01-04 19:45:43.724786+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('goodwill', 'rondo.order.confirmed', '', '2027-01-04 19:45:43.773302+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('refused', 'rondo.order.cancelled', '', '2027-01-04 19:45:44.058861+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('dispatched', 'rondo.order.confirmed', '', '2027-01-04 19:45:44.184402+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('refunding', 'rondo.order.confirmed', '', '2027-01-04 19:45:44.423228+00', NULL);
INSERT INTO rondo_notify.parked OVERRIDING SYSTEM VALUE VALUES ('f77ee103-1702-5a54-a9a9-5e31c218aee1', 1, 'untold-1', 'rondo.order.confirmed', 'rondo.order.events', 0, 36, '2027-01-04 19:45:44.563+00', '\x756e746f6c642d31', '\x7b226f726465725f6964223a22756e746f6c642d31222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642438663033333832632d393138632d356631622d396333662d6632323235353066613538340963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706515726f6e646f2e6f726465722e636f6e6669726d65640a63655f7375626a65637408756e746f6c642d310763655f74696d651b323032372d30312d30345431393a34353a34342e3536323138395a1063655f636f7272656c6174696f6e696408756e746f6c642d310e63655f636175736174696f6e69642464633633623739322d663862362d356138332d623962632d3131643036656437653366360c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'record notices: ERROR: no service for untold-1 (SQLSTATE P0001)', '2027-01-04 19:45:44.568448+00', '2027-01-04 20:36:26.308269+00', NULL, false);
INSERT INTO rondo_notify.parked OVERRIDING SYSTEM VALUE VALUES ('0ddbf93d-c31a-5d2c-99ab-5d2502a6acd4', 2, 'untold-2', 'rondo.order.confirmed', 'rondo.order.events', 0, 38, '2027-01-04 19:45:44.615+00', '\x756e746f6c642d32', '\x7b226f726465725f6964223a22756e746f6c642d32222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642435613638326233382d383832352d353162352d383961352d3638323238323038343036370963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706515726f6e646f2e6f726465722e636f6e6669726d65640a63655f7375626a65637408756e746f6c642d320763655f74696d651b323032372d30312d30345431393a34353a34342e3631353235325a1063655f636f7272656c6174696f6e696408756e746f6c642d320e63655f636175736174696f6e69642436343335366462652d363535612d353663342d386637352d3436633635356561323463390c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'record notices: ERROR: no service for untold-2 (SQLSTATE P0001)', '2027-01-04 19:45:44.617767+00', '2027-01-04 19:45:44.621175+00', '2027-01-04 19:45:44.620823+00', false);
INSERT INTO rondo_notify.parked OVERRIDING SYSTEM VALUE VALUES ('9542c264-c545-5ce7-84f9-4acfdfbf8407', 4, 'untold-3', 'rondo.order.confirmed', 'rondo.order.events', 0, 40, '2027-01-04 19:45:44.669+00', '\x756e746f6c642d33', '\x7b226f726465725f6964223a22756e746f6c642d33222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642463323763633133372d613131362d353735352d613233332d3764386532613661663734620963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706515726f6e646f2e6f726465722e636f6e6669726d65640a63655f7375626a65637408756e746f6c642d330763655f74696d651b323032372d30312d30345431393a34353a34342e3636393334385a1063655f636f7272656c6174696f6e696408756e746f6c642d330e63655f636175736174696f6e69642432326462376666632d636333642d353161302d386538612d3464643162623266363361300c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 0, '', '2027-01-04 19:45:44.670653+00', '2027-01-04 19:45:44.671177+00', NULL, false);
INSERT INTO rondo_notify.rondo_activity VALUES ('2027-01-04 19:45:00+00', 17, 12, 0, false);
INSERT INTO rondo_notify.rondo_erased VALUES ('\x2cbdf6d4986d9d9f226350ba9b26c76ed02dabf566bb4152a6b4a5a3c086c070', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_notify.rondo_erased VALUES ('\x2da970ba5ba69a271812208833d66b75f7ab9fa989c64482d91d280ed23817d7', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_notify.rondo_erased VALUES ('\x56ca9ae568296eca2e10b3c633e6f3ddee5610213721542ec42c14b59e200f48', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_notify.rondo_erasure_key VALUES ('\xc8057a1a3e6640dd95eda3471dcfbf8b7cbfe3a64d024592b2ee3d714a8ff6b1', '\xc282240faae742f081a0162cc4bc73fd3d6f86a1a08243bebb0ba4a79495a15b');
INSERT INTO rondo_order.checkpoints VALUES ('rondo.inventory.events', 0, 33, '2027-01-04 19:45:44.668359+00');
INSERT INTO rondo_order.checkpoints VALUES ('rondo.payment.events', 0, 27, '2027-01-04 19:45:44.669132+00');
INSERT INTO rondo_order.checkpoints VALUES ('rondo.order.commands', 0, 64, '2027-01-04 19:45:44.949139+00');
INSERT INTO rondo_order.checkpoints VALUES ('rondo.step.events', 0, 5, '2027-01-04 19:45:44.256555+00');
INSERT INTO rondo_order.consumer VALUES ('order', '[{"type":"rondo.order.place","topic":"rondo.order.commands"},{"type":"rondo.order.cancel","topic":"rondo.order.commands"},{"type":"rondo.order.return","topic":"rondo.order.commands"},{"type":"rondo.inventory.reserved","topic":"rondo.inventory.events"},{"type":"rondo.inventory.rejected","topic":"rondo.inventory.events"},{"type":"rondo.inventory.released","topic":"rondo.inventory.events"},{"type":"rondo.inventory.release_failed","topic":"rondo.inventory.events"},{"type":"rondo.payment.captured","topic":"rondo.payment.events"},{"type":"rondo.payment.declined","topic":"rondo.payment.events"},{"type":"rondo.payment.refunded","topic":"rondo.payment.events"},{"type":"rondo.payment.refund_failed","topic":"rondo.payment.events"},{"type":"rondo.payment.returned","topic":"rondo.payment.events"},{"type":"rondo.order.answer","topic":"rondo.order.commands"},{"type":"rondo.step.succeeded","topic":"rondo.step.events"},{"type":"rondo.step.refused","topic":"rondo.step.events"},{"type":"rondo.step.timed_out","topic":"rondo.step.events"},{"type":"rondo.step.undone","topic":"rondo.step.events"},{"type":"rondo.step.undo_failed","topic":"rondo.step.events"},{"type":"rondo.order.erase","topic":"rondo.order.commands"}]', false, false, '2027-01-04 19:45:41.1678+00', NULL, '', '', 'this version is too old for the schema, whose upgrade has been finished: run a newer one', '["order.events","inventory.commands","payment.commands","step.commands"]', 'rondo', 'kfake', '67e06c91d627', '{}', false, 'stopped', true, true);
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('erased', 3, '2027-01-04 19:45:41.897594+00', 'PENDING', '', '', 'rondo.order.place', '1400bb85-fb2f-57b6-8f95-0a8fc51fe07b');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('erased', 4, '2027-01-04 19:45:41.901686+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '4a92ad9d-f734-50c3-9cf6-f1fdec99481e');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 5, '2027-01-04 19:45:42.390217+00', 'PENDING', '', '', 'rondo.order.place', '4e19cd44-6555-5480-bce7-1c6aad8f1207');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 6, '2027-01-04 19:45:42.396587+00', 'CONFIRMED', '', '', 'rondo.payment.captured', 'f5fa82b6-8687-5a90-bc33-401ad7179aa3');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 7, '2027-01-04 19:45:42.448529+00', 'CONFIRMED', '', 'return first is REFUNDING: GBP 5.00', 'rondo.order.return', 'd69b9689-d27c-5a32-bf58-2abdefdc3ecb');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 8, '2027-01-04 19:45:42.456819+00', 'CONFIRMED', '', 'return first is RETURNED: GBP 5.00', 'rondo.payment.returned', 'a793f4b8-7d6b-5370-bb3f-657d5f6185e1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 9, '2027-01-04 19:45:42.507243+00', 'CONFIRMED', '', 'return too-much is REFUSED: only GBP 9.00 is left to refund', 'rondo.order.return', 'rondo.order.returnreturned');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 10, '2027-01-04 19:45:42.533248+00', 'PENDING', '', '', 'rondo.order.place', 'bc0bb2dc-f752-5c9b-ab5f-c943e5c7d141');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 11, '2027-01-04 19:45:42.537151+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', '3119e346-3771-55f4-b793-7da7dff06bc1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 12, '2027-01-04 19:45:42.539792+00', 'CANCELLED', '', '', 'rondo.inventory.released', 'ac70b329-8e25-5249-898f-f6c0324b877a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('short', 13, '2027-01-04 19:45:42.581731+00', 'PENDING', '', '', 'rondo.order.place', '375e927d-9abb-54d0-9c58-9738087a30b5');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('short', 14, '2027-01-04 19:45:42.584737+00', 'CANCELLED', '', '', 'rondo.inventory.rejected', 'd0c0b840-a9cf-5cbf-9abb-faa01ae8d7c1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('early', 15, '2027-01-04 19:45:42.630919+00', 'CANCELLED', '', '', 'rondo.order.cancel', '7c752c13-2265-586b-976f-3bc44c15cff3');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 16, '2027-01-04 19:45:42.680719+00', 'PENDING', '', '', 'rondo.order.place', 'e993fdc2-a3e1-5f18-8c00-09e47e4f0a23');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 17, '2027-01-04 19:45:42.688503+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', 'e4d8f24f-fd2a-59ca-af74-d7e4a306a8b7');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 18, '2027-01-04 19:45:42.692997+00', 'MANUAL_PENDING', 'release', '', 'rondo.inventory.release_failed', '8f291c5d-c7e3-5b1b-96de-4533489a28d5');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('redriven', 19, '2027-01-04 19:45:42.708861+00', 'PENDING', '', '', 'rondo.order.place', '5c21d948-cf71-5544-9a9a-e995e7c8bd7a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('redriven', 20, '2027-01-04 19:45:42.714588+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', 'f92361af-56cb-5b76-8b8c-0516f009b5ed');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('redriven', 21, '2027-01-04 19:45:42.718303+00', 'MANUAL_PENDING', 'release', '', 'rondo.inventory.release_failed', 'd2f0534d-a318-57f0-97b9-4f3d60341f17');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 22, '2027-01-04 19:45:42.735929+00', 'PENDING', '', '', 'rondo.order.place', '017d4a05-7caa-5024-bc39-156808776d7c');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 23, '2027-01-04 19:45:42.741661+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', 'd30c3fb4-016e-5fa2-a3b6-194527d40080');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 24, '2027-01-04 19:45:42.746725+00', 'MANUAL_PENDING', 'release', '', 'rondo.inventory.release_failed', 'f0865fce-bcb7-5991-8240-80a337318636');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 25, '2027-01-04 19:45:42.853485+00', 'CANCELLED', '', '', 'rondo.inventory.released', 'ef887fdc-bf0a-5c5b-aba6-ce9890055398');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('split', 26, '2027-01-04 19:45:43.571215+00', 'PENDING', '', '', 'rondo.order.place', '8af396b3-0163-5c16-bebb-11ae503be41e');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('split', 27, '2027-01-04 19:45:43.574304+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', '8b04d95f-0f66-54d5-be97-6fc80055b8a7');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('split', 28, '2027-01-04 19:45:43.575415+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '91076c8c-34a7-5b8f-b577-ea499ed21414');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('split', 29, '2027-01-04 19:45:43.643664+00', 'CONFIRMED', '', 'return moved is REFUNDING: GBP 2.00', 'rondo.order.return', 'fc13821e-c840-5b2b-88e5-7900c4870667');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('split', 30, '2027-01-04 19:45:43.646866+00', 'CONFIRMED', '', 'return moved is RETURNED: GBP 2.00', 'rondo.payment.returned', '42b3b683-b64a-530b-98fb-24c4ffb29f7a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('disputed', 31, '2027-01-04 19:45:43.711589+00', 'PENDING', '', '', 'rondo.order.place', '36c4b66f-f14b-5352-9198-8fbdc8f14537');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('disputed', 32, '2027-01-04 19:45:43.714477+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', '53cd77c4-a13a-55b0-b5ed-0074a71b5419');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('disputed', 33, '2027-01-04 19:45:43.723775+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '95bfe7d5-cbfa-5def-bae4-d193ea61f6b9');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('goodwill', 34, '2027-01-04 19:45:43.76714+00', 'PENDING', '', '', 'rondo.order.place', '22658c8d-144f-5be8-a21c-ea828ce86a5a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('goodwill', 35, '2027-01-04 19:45:43.769433+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', '91597cc9-49cd-593b-8068-d35dba8b7c7c');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('goodwill', 36, '2027-01-04 19:45:43.772374+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '04747d2a-21be-5be6-b569-397777074663');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refused', 37, '2027-01-04 19:45:44.036358+00', 'PENDING', '', '', 'rondo.order.place', 'c4115fda-c9b0-53c7-8147-a780d1053aef');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refused', 38, '2027-01-04 19:45:44.044629+00', 'PENDING', '', 'inventory succeeded', 'rondo.inventory.reserved', 'a30506d8-093c-53f8-ac60-bd8a89461edb');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refused', 39, '2027-01-04 19:45:44.050492+00', 'CANCELLING', 'dispatch', '', 'rondo.step.refused', '78793f50-5ed1-5d7e-a0d0-e9a26fd0143b');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refused', 40, '2027-01-04 19:45:44.053343+00', 'CANCELLING', 'refund', '', 'rondo.step.undone', '689b63a9-20c8-5a17-a473-534614205ef7');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refused', 41, '2027-01-04 19:45:44.055563+00', 'CANCELLING', 'release', '', 'rondo.payment.refunded', '9be8bd98-bfbb-518b-b0bb-9546d2dc0fa8');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refused', 42, '2027-01-04 19:45:44.057607+00', 'CANCELLED', '', '', 'rondo.inventory.released', 'b3137c18-6cb5-5f94-8802-35e4b2c3c95e');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('dispatched', 43, '2027-01-04 19:45:44.104455+00', 'PENDING', '', '', 'rondo.order.place', 'c6d155c0-08fd-5f29-8bab-e28b5d503a99');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('dispatched', 44, '2027-01-04 19:45:44.110438+00', 'PENDING', '', 'inventory succeeded', 'rondo.inventory.reserved', '42df5624-e9d4-5426-9492-c366a39db5cb');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('dispatched', 45, '2027-01-04 19:45:44.113435+00', 'PENDING', '', 'fraud succeeded', 'rondo.step.succeeded', '80bf38bd-236c-5c21-9947-9cbcd057e83f');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('dispatched', 46, '2027-01-04 19:45:44.114985+00', 'PENDING', '', 'payment succeeded', 'rondo.payment.captured', 'dc86b636-d2d4-5cd1-9113-6c8b7d171247');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('dispatched', 47, '2027-01-04 19:45:44.180729+00', 'CONFIRMED', '', '', 'rondo.step.succeeded', 'b311dd7f-d52f-5311-a984-d8b72b8e3936');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('at-dispatch', 48, '2027-01-04 19:45:44.246398+00', 'PENDING', '', '', 'rondo.order.place', 'fae734c7-b758-5b8e-b862-88f7e9739341');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('at-dispatch', 49, '2027-01-04 19:45:44.25316+00', 'PENDING', '', 'inventory succeeded', 'rondo.inventory.reserved', '82f3b072-58ff-5003-a3df-b0daed5c1ffe');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('at-dispatch', 50, '2027-01-04 19:45:44.256523+00', 'PENDING', '', 'fraud succeeded', 'rondo.step.succeeded', 'b0ba89dd-64d9-5128-b574-6b1556395589');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('at-dispatch', 51, '2027-01-04 19:45:44.257639+00', 'PENDING', '', 'payment succeeded', 'rondo.payment.captured', 'ccbf09c3-1d27-51a1-8f38-79dba6919d1c');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('at-fraud', 52, '2027-01-04 19:45:44.285209+00', 'PENDING', '', '', 'rondo.order.place', 'f7fa3a80-b76e-5ff1-bfbe-6d53d1576b18');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('at-fraud', 53, '2027-01-04 19:45:44.288415+00', 'PENDING', '', 'inventory succeeded', 'rondo.inventory.reserved', '9a6d8ea8-1121-5328-9216-4cb9097dee81');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('step-overdue', 54, '2027-01-04 19:45:44.350849+00', 'PENDING', '', '', 'rondo.order.place', '66b6fe19-674d-55f6-a155-13d52892b544');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('step-overdue', 55, '2027-01-04 19:45:44.356446+00', 'PENDING', '', 'inventory succeeded', 'rondo.inventory.reserved', '9e048ba4-5053-5107-8f19-4b2eba7f1c62');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('step-overdue', 56, '2027-01-04 19:45:44.360042+00', 'PENDING', '', 'payment succeeded', 'rondo.payment.captured', 'd12e553f-a29c-526a-8e11-1879822ef1e8');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refunding', 57, '2027-01-04 19:45:44.41028+00', 'PENDING', '', '', 'rondo.order.place', 'dd3e2f33-af4c-525f-99d1-b976e5d291bf');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refunding', 58, '2027-01-04 19:45:44.417383+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', 'fdece60b-5484-56df-9970-521fd5ddf02f');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refunding', 59, '2027-01-04 19:45:44.4214+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '30c3738a-9174-58bb-8050-952a3dce519c');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refunding', 60, '2027-01-04 19:45:44.471375+00', 'CONFIRMED', '', 'return waiting is REFUNDING: GBP 5.00', 'rondo.order.return', 'bb94145e-5e0c-5cee-a92e-7c89d32f7ddf');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('card', 61, '2027-01-04 19:45:44.501174+00', 'PENDING', '', '', 'rondo.order.place', '576b3b87-8227-59b2-ae64-40a278da89b4');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('card', 62, '2027-01-04 19:45:44.506285+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', '15b32856-9762-5218-a1aa-55e7091f8605');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-1', 63, '2027-01-04 19:45:44.5521+00', 'PENDING', '', '', 'rondo.order.place', 'a4477a6f-9830-5c9c-a54c-a48de883673e');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-1', 64, '2027-01-04 19:45:44.556942+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', 'dd3950de-7aee-5795-a16a-3fcb053833d1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-1', 65, '2027-01-04 19:45:44.561886+00', 'CONFIRMED', '', '', 'rondo.payment.captured', 'dc63b792-f8b6-5a83-b9bc-11d06ed7e3f6');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-2', 66, '2027-01-04 19:45:44.609075+00', 'PENDING', '', '', 'rondo.order.place', '8f806a10-1c67-5844-acbc-b4db1a3ff5ad');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-2', 67, '2027-01-04 19:45:44.612899+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', '7369bc1d-94f8-5807-a8ae-2e7159f1a348');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-2', 68, '2027-01-04 19:45:44.615055+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '64356dbe-655a-56c4-8f75-46c655ea24c9');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-3', 69, '2027-01-04 19:45:44.665428+00', 'PENDING', '', '', 'rondo.order.place', '0e84df2f-c560-5508-a370-5d82d6ab2367');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-3', 70, '2027-01-04 19:45:44.668314+00', 'PENDING', '', 'stock allocated', 'rondo.inventory.reserved', '57f51e6f-be6f-592a-b952-9aea4ff37245');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('untold-3', 71, '2027-01-04 19:45:44.669021+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '22db7ffc-cc3d-51a0-8e8a-4dd1bb2f63a0');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('large', 72, '2027-01-04 19:45:44.723499+00', 'PENDING', '', '', 'rondo.order.place', '1fb2263f-f5f2-5b6a-9970-be1acb7aaf41');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-00', 73, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'f0228411-611d-590b-8d40-693e15ffe0c2');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-01', 74, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '9954140e-99c6-5026-984d-798c5ca043a6');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-02', 75, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '8fb6934e-7b96-52cc-84ec-e94ee6ea3c6f');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-03', 76, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '4a074cd2-211c-5e88-9d44-8b97c819763b');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-04', 77, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'f9d15260-7c13-5733-b9f8-9a4d4aa0d149');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-05', 78, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '161bbdbb-3ab7-5858-a4a1-3fc5dcf9827e');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-06', 79, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '7363415a-25eb-574f-a52a-edde507ec14a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-07', 80, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'f3c6ee8f-fc21-54e3-920d-bf5c8fd11d83');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-08', 81, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'e6c1d81c-066f-519b-90e9-e7f03b59c96a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-09', 82, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '485766bb-0a1b-5dcb-a417-ec1d4f942adb');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-10', 83, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '4f401fcd-e6d7-55bf-9344-0f951de67874');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-11', 84, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '99d424b6-8a52-59c3-88f0-34c1d2609de9');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-12', 85, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '966e06e5-e50f-552e-9ad6-0ef15463e8b0');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-13', 86, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'd2a57cd4-5d3d-5367-b30f-d912ee67fe31');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-14', 87, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '0fbaf458-6e4b-5089-9a08-3128b54138c1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-15', 88, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '3ba85f46-0de2-5a7a-9d14-f17267246d51');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-16', 89, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '830fe04b-794c-5cee-8e8e-505daea80243');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-17', 90, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '2e61fbef-9692-5238-86cb-fb7077833e6b');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-18', 91, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'b42088c6-af70-50fe-9967-4095b9450288');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-19', 92, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '44a1f4dd-8925-5122-8cfa-482714598ebb');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-20', 93, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '028b6b51-9eb2-52c8-bcb9-1ffd1e2419b4');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-21', 94, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '3dd4d637-2c21-5a50-bcb0-b7393a2c73f7');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-22', 95, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'c28f48a1-2553-5944-8bc9-14ae89d8b0d1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-23', 96, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'fd5d01b7-f173-5ddf-8cc5-02d231c7a237');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-24', 97, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'cee747ba-0efa-5888-945c-21dbd42479c7');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-25', 98, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'f9a5df2a-5ff2-5cc6-bfe6-78e90c8f9a14');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-26', 99, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '95748fe8-781c-51cd-a26b-8fae6338d069');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-27', 100, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '2f5c8223-8901-5fd3-a415-40a338809e52');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-28', 101, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '1c266bda-1bcc-5ab7-8338-9c8c996937bc');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-29', 102, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '90922cb6-fb05-5fd0-9c9b-a1dfcef1c8cd');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-30', 103, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', '24cc9f8a-5c0a-555a-a3ec-be9857afa001');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('bulk-31', 104, '2027-01-04 19:45:44.759607+00', 'PENDING', '', '', 'rondo.order.place', 'c461d88c-4c91-50f5-9428-8e3fd15b7387');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('parked-1', 105, '2027-01-04 19:45:44.888708+00', 'PENDING', '', '', 'rondo.order.place', '64edde4a-8793-5875-b4eb-ddfee6376420');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('parked-2', 106, '2027-01-04 19:45:44.918608+00', 'PENDING', '', '', 'rondo.order.place', '65a57ebc-14c1-5cd0-b997-c7299f311be5');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('parked-3', 107, '2027-01-04 19:45:44.947754+00', 'PENDING', '', '', 'rondo.order.place', '892a53b6-068a-5aa0-a26b-505b3d5d801d');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('unsent', 108, '2027-01-04 19:45:45.030082+00', 'PENDING', '', '', 'rondo.order.place', 'a6692408-08e3-5e4d-9fbf-1e511658b024');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('overdue', 109, '2027-01-04 19:45:45.060201+00', 'PENDING', '', '', 'rondo.order.place', '355fd89b-32ef-5efd-8ae9-5b6a2bdc9ff4');
INSERT INTO rondo_order.inbox VALUES ('b4a49446-5f9a-574b-8307-bd4bfebdfbe0', '2027-01-04 19:45:41.462561+00', 0, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('38b6772f-11a3-5f57-8b91-89e43bc748a9', '2027-01-04 19:45:41.468051+00', 2, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('3ba13881-c26a-51ab-bbf1-076bf98efba3', '2027-01-04 19:45:41.470223+00', 2, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('ad8fd39b-2591-5667-8d31-9fdc043f978c', '2027-01-04 19:45:41.897692+00', 1, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('61f78a97-fd00-5c5b-8ab7-60db1c939820', '2027-01-04 19:45:41.900336+00', 3, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('767b9c8f-33dc-51f7-bdb7-929d9850a36b', '2027-01-04 19:45:41.901714+00', 4, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('47b60ddd-3db1-55bb-8f09-1a3b64c5e248', '2027-01-04 19:45:42.233282+00', 2, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('6cddf07f-8781-5e0d-8244-775be1be4544', '2027-01-04 19:45:42.390769+00', 3, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2027-01-04 19:45:42.394382+00', 4, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('d967184b-e483-5cdc-acb0-c20e54a91bb1', '2027-01-04 19:45:42.396624+00', 5, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('0418bcf0-ebe4-5e3d-853a-0cf474649542', '2027-01-04 19:45:42.448681+00', 4, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('0d76bee1-4098-5891-aa68-87beee9f342b', '2027-01-04 19:45:42.456855+00', 6, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('5f8b5628-4e6a-5d2d-8af2-fc3ee1a681a6', '2027-01-04 19:45:42.507309+00', 5, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('cb8bebfc-691c-5dcd-91ca-f7a302deeac4', '2027-01-04 19:45:42.533317+00', 6, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2027-01-04 19:45:42.53592+00', 5, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('f383f250-fec6-5800-b828-88577b17fb02', '2027-01-04 19:45:42.537181+00', 7, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('60450663-29b8-5b6b-b728-afc2763ec1ac', '2027-01-04 19:45:42.539836+00', 6, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('489b7bf4-6807-5f7d-91a2-bdf882477fee', '2027-01-04 19:45:42.581804+00', 7, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('3468bba4-f00c-5115-82b5-0422e9689dc3', '2027-01-04 19:45:42.584837+00', 7, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('fe6e848c-382f-5565-9905-7dd4f868997e', '2027-01-04 19:45:42.631032+00', 8, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('3a5234e1-9cb2-5654-a5b3-3cd6cd5d60c3', '2027-01-04 19:45:42.680825+00', 9, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2027-01-04 19:45:42.686471+00', 8, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('29db967f-cae0-5e7c-9ade-0749996dadf8', '2027-01-04 19:45:42.688544+00', 8, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('26d21954-db24-5805-a097-45fa6681630f', '2027-01-04 19:45:42.693042+00', 9, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('f657a33e-0188-5251-bfec-28f55afcfa30', '2027-01-04 19:45:42.708977+00', 10, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('aa35608c-3353-5797-b7f7-de525247f7de', '2027-01-04 19:45:42.713379+00', 10, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('7fa0d2e4-fac9-546f-8449-2c529f068dd2', '2027-01-04 19:45:42.714628+00', 9, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('2e3b7145-c1c5-50e9-a99a-edfe3e64a2e7', '2027-01-04 19:45:42.718334+00', 11, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('5f05074c-64e9-5319-85a4-3fdc2ca06ea0', '2027-01-04 19:45:42.735968+00', 11, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('11d4dcc3-e840-5b9c-bd57-0cf40eb965c3', '2027-01-04 19:45:42.740144+00', 12, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('7f307ff7-c4b4-5169-a529-f7a68a5358e4', '2027-01-04 19:45:42.742554+00', 10, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('cc55afcb-2901-552a-903c-3e1c6d035621', '2027-01-04 19:45:42.746766+00', 13, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('cce81723-b1e9-514c-9a13-cf543ecadcc2', '2027-01-04 19:45:42.853538+00', 14, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('7219aa0d-76c1-5871-a1b7-786c1bbcd1ff', '2027-01-04 19:45:43.571327+00', 12, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('0fb83381-ef41-5209-935b-9c656e1753db', '2027-01-04 19:45:43.574434+00', 19, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('0520f58c-a426-5d36-a0ed-82150d5d5ed1', '2027-01-04 19:45:43.575451+00', 12, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('a7db0422-ffed-57ba-a166-fc73708d8474', '2027-01-04 19:45:43.643997+00', 13, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('37b20af0-f13f-5048-8afd-37caa6b3ca9d', '2027-01-04 19:45:43.646906+00', 13, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('6dad577f-caf6-500b-af2d-f91aa86a8f13', '2027-01-04 19:45:43.711652+00', 14, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('f1c463bb-7193-50a7-aedb-4bee30a1ec37', '2027-01-04 19:45:43.714538+00', 20, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('5583e5d4-d038-5cc9-9939-f669afcdeb0c', '2027-01-04 19:45:43.723825+00', 14, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('315efa10-8bdc-53e3-b9cc-45ab9bac7150', '2027-01-04 19:45:43.767222+00', 15, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('31229948-130a-57e6-ad23-2e8362ceb626', '2027-01-04 19:45:43.769478+00', 21, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('4687e1d3-0035-52da-a9e2-0041ae8c44b2', '2027-01-04 19:45:43.772514+00', 15, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('53dc5efc-2187-52c5-8f48-a3c37a84c4f3', '2027-01-04 19:45:44.036715+00', 16, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('94c28d9e-638c-5d5b-a220-2f42a020e81f', '2027-01-04 19:45:44.044727+00', 22, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('6752bd3e-e3b8-5fd2-8465-98914cb94358', '2027-01-04 19:45:44.050526+00', 0, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_order.inbox VALUES ('a9579272-63ad-5519-b517-defb7b64d127', '2027-01-04 19:45:44.053401+00', 1, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_order.inbox VALUES ('1dded468-81fa-5cb0-afde-af5c88d6012e', '2027-01-04 19:45:44.055602+00', 19, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('84f99594-e1da-5524-bce6-1b7390c26094', '2027-01-04 19:45:44.057644+00', 23, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('825b9ecd-aa26-57de-a451-9da511bbfcdb', '2027-01-04 19:45:44.10466+00', 17, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('b2632f7a-8cc5-5a4f-87ae-7a85d3727bb7', '2027-01-04 19:45:44.110523+00', 24, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('22874bcc-4c4d-587a-aa18-3d944a8526b7', '2027-01-04 19:45:44.11346+00', 2, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_order.inbox VALUES ('ca85a7ef-84e4-54d9-a290-c19b4a4a44f9', '2027-01-04 19:45:44.115025+00', 20, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('fe92c564-0de5-5c03-a88e-00d15c54dc4a', '2027-01-04 19:45:44.176103+00', 18, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('aa693248-2d18-53e3-8f9d-64f93448b797', '2027-01-04 19:45:44.180812+00', 3, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_order.inbox VALUES ('cc1cf263-f923-5b1f-a705-cafca9ab1e83', '2027-01-04 19:45:44.246459+00', 19, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('f6886ffb-da57-5c95-a630-f518d3f2b4ee', '2027-01-04 19:45:44.25335+00', 25, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('de55bed6-b193-5791-ab1e-75236f8a6e6b', '2027-01-04 19:45:44.256555+00', 4, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_order.inbox VALUES ('48fb0ed1-9806-522e-8229-226f0d80c0cb', '2027-01-04 19:45:44.25767+00', 21, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('daba91e7-2b48-5989-a402-a5598018548c', '2027-01-04 19:45:44.285275+00', 20, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('3214d154-f3b5-5e03-901f-82a980308d3c', '2027-01-04 19:45:44.288452+00', 26, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('0eb33bc3-744f-5a54-a5c8-86950f69a72b', '2027-01-04 19:45:44.351137+00', 21, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('bafc4a57-ff46-59c3-8939-a559679ba2bc', '2027-01-04 19:45:44.356906+00', 27, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('ad904304-70dd-561b-9a5b-a28ce97f3478', '2027-01-04 19:45:44.36008+00', 22, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('98c10eaa-2adc-5361-9d00-7b9557c3cd69', '2027-01-04 19:45:44.410611+00', 22, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c6e68db8-02fb-51fd-8d0b-be8c7d5f3d91', '2027-01-04 19:45:44.418129+00', 28, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('59817388-80a8-58c2-bff3-8837eae518cd', '2027-01-04 19:45:44.42145+00', 23, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('033534f5-4b06-51e2-97ce-86e6aad876f2', '2027-01-04 19:45:44.471434+00', 23, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('96537ec6-03dd-56e1-9b4d-dfac48ea9d61', '2027-01-04 19:45:44.50122+00', 24, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('8629ae27-0a11-5b57-ba5d-3dd17e7bf837', '2027-01-04 19:45:44.506325+00', 29, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('8e307b0c-dd75-5b7b-b13f-71502b435748', '2027-01-04 19:45:44.552272+00', 25, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('556ac818-506f-531e-a680-f249370e9aac', '2027-01-04 19:45:44.557046+00', 30, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('71d59dc9-2e00-5252-9699-c302e460362c', '2027-01-04 19:45:44.561966+00', 24, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('0684c21f-affc-56e5-a9cc-b1245abb3126', '2027-01-04 19:45:44.609138+00', 26, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('1b19bc14-50b0-593e-9804-9a7ddc072920', '2027-01-04 19:45:44.612962+00', 31, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('2bfb2efa-784e-5d16-a7dd-e1b4f2dd4769', '2027-01-04 19:45:44.615088+00', 25, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('109ecf20-26f1-59ed-9486-d0a11fc6bd69', '2027-01-04 19:45:44.665487+00', 27, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('92985bd0-4aa0-5b74-b92b-fe58a20e17b5', '2027-01-04 19:45:44.668359+00', 32, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('ab206a80-ccf3-515c-b33e-81b06a780354', '2027-01-04 19:45:44.669132+00', 26, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('8645a435-f628-54e8-8c81-9d407461c638', '2027-01-04 19:45:44.723576+00', 28, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('881b881b-0518-52f5-a8b6-395181f92553', '2027-01-04 19:45:44.759684+00', 29, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('51f20f91-89e7-5c2a-b3fa-7a3bb0bc21de', '2027-01-04 19:45:44.759684+00', 30, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('61206eec-437b-5f38-b526-b702bdbbaab5', '2027-01-04 19:45:44.759684+00', 31, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('78eaa62e-a523-5612-9a50-fab66cd3df7a', '2027-01-04 19:45:44.759684+00', 32, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('46eeb1ad-3320-5378-a518-c968eeb1fce3', '2027-01-04 19:45:44.759684+00', 33, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('ede95759-956e-5d6e-ac7f-f1ee68cae449', '2027-01-04 19:45:44.759684+00', 34, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('1cbfed24-9746-52b4-a47a-0b10075434a1', '2027-01-04 19:45:44.759684+00', 35, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('0b708783-c86b-5c14-9700-acf9eb7b0cde', '2027-01-04 19:45:44.759684+00', 36, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('286ce932-c7bb-5eb0-a8a5-de8820cc6ab3', '2027-01-04 19:45:44.759684+00', 37, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('8edae59d-fda3-5406-b674-6e05d0427e1b', '2027-01-04 19:45:44.759684+00', 38, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('953569aa-5aec-56cf-b8a4-19285cdca210', '2027-01-04 19:45:44.759684+00', 39, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('cbf7ced9-71e2-5d7e-b524-fa7d8c926a56', '2027-01-04 19:45:44.759684+00', 40, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('fd3fe646-7279-5a8e-8db2-2166d428f1d1', '2027-01-04 19:45:44.759684+00', 41, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('33ddc763-1268-5559-9aa9-a685ed5116c8', '2027-01-04 19:45:44.759684+00', 42, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('6e79f871-1144-5fe8-9ba4-47572346d52a', '2027-01-04 19:45:44.759684+00', 43, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('d5ef739e-ea6c-5d73-9ec7-400d66d92fb3', '2027-01-04 19:45:44.759684+00', 44, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('edcde24b-c944-5483-a07c-50a3b4d2b0ca', '2027-01-04 19:45:44.759684+00', 45, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('ebe150e3-8757-586e-aed8-11e762683942', '2027-01-04 19:45:44.759684+00', 46, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('8011d047-f778-5d98-9181-b371055e996e', '2027-01-04 19:45:44.759684+00', 47, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('dcfa6817-6930-5843-b9d7-1a91bb98e915', '2027-01-04 19:45:44.759684+00', 48, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('b1cc40c3-f14b-555b-b38c-991fec6f9fe9', '2027-01-04 19:45:44.759684+00', 49, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('4501255e-2d7b-5383-b843-ad93099ccdcf', '2027-01-04 19:45:44.759684+00', 50, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('a054063e-8633-57e6-87de-a9186ded0e9c', '2027-01-04 19:45:44.759684+00', 51, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('f94958c1-527d-5d9b-aa3d-78c75e2f6e75', '2027-01-04 19:45:44.759684+00', 52, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('fefbd34e-072b-5794-9188-690f03c488c4', '2027-01-04 19:45:44.759684+00', 53, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('8a9ca549-84e7-5add-9ea3-552bfaf3ffb0', '2027-01-04 19:45:44.759684+00', 54, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('55ec5e07-c3cc-528c-aaf2-6aa430007c2b', '2027-01-04 19:45:44.759684+00', 55, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('92b83344-58af-57e8-9209-c70ceac5d62a', '2027-01-04 19:45:44.759684+00', 56, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('b3e40bf2-9bf5-58ec-a4ed-dcb89b82b814', '2027-01-04 19:45:44.759684+00', 57, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('7ed399a9-33d9-5010-9953-d289753d4108', '2027-01-04 19:45:44.759684+00', 58, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('3e804f1a-86cf-5203-8423-b7406bc26fc0', '2027-01-04 19:45:44.759684+00', 59, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('fa946626-5ee9-5e2e-ad5b-af503b964a32', '2027-01-04 19:45:44.759684+00', 60, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c1c77f53-8be4-52f7-b5de-550ca1b93abd', '2027-01-04 19:45:44.888806+00', 61, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('6d80dc70-2d4d-59f9-9b7f-8df947fb55f9', '2027-01-04 19:45:44.918659+00', 62, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('fe35bed3-1620-5de0-872f-8e7728ec9e1b', '2027-01-04 19:45:44.949139+00', 63, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.migrations VALUES ('control/001_control.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('control/002_deployment.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('control/003_description.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('control/004_upgrade.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('control/005_progress.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('control/006_sessions.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('control/014_erasure.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('inbox/001_inbox.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('inbox/002_parked_heads.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('inbox/003_decoded.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('outbox/001_outbox.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('outbox/002_holds.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('outbox/003_send.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('outbox/004_bundles.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('calls/001_calls.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('timers/001_timers.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('journal/001_journal.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/001_orders.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/002_locations.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/002_reports.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/003_routes.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/004_route_reports.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/005_still_orders.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/006_browse.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/010_storefront.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/012_adjustments.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.migrations VALUES ('service/014_erasure.sql', '2027-01-04 19:45:40.947768+00');
INSERT INTO rondo_order.orders VALUES ('archived', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, '8a64dad1-e55b-5374-81e6-27eb9e8d3cf2', NULL, NULL, false, '2226-11-17 19:45:41.461681+00', '2027-01-04 19:45:41.461681+00', '2027-01-04 19:45:41.470169+00', NULL, '[]', NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('erased', 'CONFIRMED', '', '', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP', 1000, 'a24e43f8-e44f-5ad7-81dc-20dc54f057e8', '{"currency":"GBP","customer_id":"erased-de4c61c71d285c1bf72d80ddf3696ef5","lines":[{"quantity":2,"sku":"mug","unit_price":"5"}],"order_id":"erased"}', NULL, false, '2226-11-17 19:45:41.897594+00', '2027-01-04 19:45:41.897594+00', '2027-01-04 19:45:41.901686+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('returned', 'CONFIRMED', '', '', 'rich', 'GBP', 1400, '438fbdbb-f234-5a74-a75e-5d2ac0d47542', '{"order_id":"returned","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"adjustments":[{"kind":"shipping","amount":"4"}],"metadata":{"gift":true}}', '[{"order_id":"returned","reference":"first","lines":[{"sku":"mug","quantity":1}],"restock":true,"customer_id":"rich","refund":{"amount":"5.00","currency":"GBP"},"status":"RETURNED","digest":"a4f51ebd-3b02-56b3-85dc-decb3abceb49"},{"order_id":"returned","reference":"too-much","customer_id":"","status":"REFUSED","refusal":"only GBP 9.00 is left to refund","digest":"302d0c08-29f7-5c8d-9573-d69ae34a01a5"}]', false, '2226-11-17 19:45:42.390217+00', '2027-01-04 19:45:42.390217+00', '2027-01-04 19:45:42.507243+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('declined', 'CANCELLED', '', 'payment_declined', 'poor', 'GBP', 1000, '29442617-771e-50ff-b182-41e6c32d0b56', '{"order_id":"declined","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:42.533248+00', '2027-01-04 19:45:42.533248+00', '2027-01-04 19:45:42.539792+00', NULL, NULL, NULL, NULL, NULL, '{"decline":"unknown_account"}');
INSERT INTO rondo_order.orders VALUES ('short', 'CANCELLED', '', 'out_of_stock', 'rich', 'GBP', 1100, 'a5a9f45e-2cc4-55bd-b5f3-7f91c10d797f', '{"order_id":"short","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"},{"sku":"lamp","quantity":1,"unit_price":"1"}]}', NULL, false, '2226-11-17 19:45:42.581731+00', '2027-01-04 19:45:42.581731+00', '2027-01-04 19:45:42.584737+00', NULL, NULL, NULL, NULL, NULL, '{"short":[{"sku":"lamp","wanted":1,"available":0}]}');
INSERT INTO rondo_order.orders VALUES ('early', 'CANCELLED', '', 'requested', '', '', 0, '00000000-0000-0000-0000-000000000000', '{"order_id":"early","customer_id":"","currency":"","lines":[]}', NULL, false, '0001-01-01 00:00:00+00', '2027-01-04 19:45:42.630919+00', '2027-01-04 19:45:42.630919+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('stuck', 'MANUAL_PENDING', 'release', 'payment_declined', 'poor', 'GBP', 1000, '647a47ed-bc95-56e1-b32f-990fe52cbe30', '{"order_id":"stuck","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:42.680719+00', '2027-01-04 19:45:42.680719+00', '2027-01-04 19:45:42.692997+00', NULL, NULL, NULL, NULL, NULL, '{"decline":"unknown_account"}');
INSERT INTO rondo_order.orders VALUES ('redriven', 'MANUAL_PENDING', 'release', 'payment_declined', 'poor', 'GBP', 1000, 'dd6d0ac3-0b20-5702-af03-2b2ffe558700', '{"order_id":"redriven","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:42.708861+00', '2027-01-04 19:45:42.708861+00', '2027-01-04 19:45:42.718303+00', NULL, NULL, NULL, NULL, NULL, '{"decline":"unknown_account"}');
INSERT INTO rondo_order.orders VALUES ('resolved', 'CANCELLED', '', 'payment_declined', 'poor', 'GBP', 1000, '386e7928-b1b0-5af6-822c-e9cf26c2e575', '{"order_id":"resolved","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:42.735929+00', '2027-01-04 19:45:42.735929+00', '2027-01-04 19:45:42.853485+00', NULL, NULL, NULL, NULL, NULL, '{"decline":"unknown_account"}');
INSERT INTO rondo_order.orders VALUES ('split', 'CONFIRMED', '', '', 'rich', 'GBP', 1600, 'c941b9ff-75b9-563c-855e-4460d6c87553', '{"order_id":"split","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"},{"sku":"pot","quantity":3,"unit_price":"2"}]}', '[{"order_id":"split","reference":"moved","lines":[{"sku":"pot","quantity":1}],"restock":true,"location":"default","customer_id":"rich","refund":{"amount":"2.00","currency":"GBP"},"status":"RETURNED","digest":"5f5d47b5-3ee1-51a9-b0a1-5100e30d77d5"}]', false, '2226-11-17 19:45:43.571215+00', '2027-01-04 19:45:43.571215+00', '2027-01-04 19:45:43.646866+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]},{"location":"leeds","items":[{"sku":"pot","quantity":3}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('disputed', 'CONFIRMED', '', '', 'guest', 'GBP', 1000, '754d7dd8-c01d-57b1-8cb8-492b48e4f7af', '{"order_id":"disputed","customer_id":"guest","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"card":{"payment_intent":"pi_disputed"}}', NULL, false, '2226-11-17 19:45:43.711589+00', '2027-01-04 19:45:43.711589+00', '2027-01-04 19:45:43.723775+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('goodwill', 'CONFIRMED', '', '', 'guest', 'GBP', 1000, 'b77d358c-2a6b-5cac-8603-c1c149926bdc', '{"order_id":"goodwill","customer_id":"guest","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"card":{"payment_intent":"pi_goodwill"}}', NULL, false, '2226-11-17 19:45:43.76714+00', '2027-01-04 19:45:43.76714+00', '2027-01-04 19:45:43.772374+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('refused', 'CANCELLED', '', 'refused', 'crook', 'GBP', 1000, 'cc794764-d859-530f-bfa3-2f272d311b33', '{"order_id":"refused","customer_id":"crook","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2228-11-18 19:45:44.036358+00', '2027-01-04 19:45:44.036358+00', '2027-01-04 19:45:44.057607+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, '{"route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}],"succeeded":["inventory"],"caused_by":"fraud","cause":"a known crook"}', NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('dispatched', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, '6f13e98f-f603-5ad1-a950-0cd94cf3933e', '{"order_id":"dispatched","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2228-11-18 19:45:44.104455+00', '2027-01-04 19:45:44.104455+00', '2027-01-04 19:45:44.180729+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, '{"route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}],"succeeded":["inventory","fraud","payment","dispatch"],"results":{"dispatch":{"parcel":"P-1"},"fraud":{"score":3}}}', NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('at-dispatch', 'PENDING', '', '', 'rich', 'GBP', 1000, '586a686e-6dea-5d04-845d-9c4f9bcd8e12', '{"order_id":"at-dispatch","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2228-11-18 19:45:44.246398+00', '2027-01-04 19:45:44.246398+00', '2027-01-04 19:45:44.257639+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, '{"route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}],"succeeded":["inventory","fraud","payment"],"results":{"fraud":{"score":3}}}', 'dispatch', '2028-01-05 19:45:44.257639+00', NULL);
INSERT INTO rondo_order.orders VALUES ('at-fraud', 'PENDING', '', '', 'crook', 'GBP', 1000, '56c54dc5-2c58-5547-b939-df27a90c5bff', '{"order_id":"at-fraud","customer_id":"crook","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2228-11-18 19:45:44.285209+00', '2027-01-04 19:45:44.285209+00', '2027-01-04 19:45:44.288415+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, '{"route":[{"name":"inventory"},{"name":"fraud","limit_ms":31622400000},{"name":"payment"},{"name":"dispatch","limit_ms":31622400000}],"succeeded":["inventory"]}', 'fraud', '2028-01-05 19:45:44.288415+00', NULL);
INSERT INTO rondo_order.orders VALUES ('step-overdue', 'PENDING', '', '', 'rich', 'GBP', 1000, '6b4a340d-51be-58c9-945e-a2523bf0420c', '{"order_id":"step-overdue","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 20:45:44.350849+00', '2027-01-04 19:45:44.350849+00', '2027-01-04 19:45:44.360042+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, '{"route":[{"name":"inventory"},{"name":"payment"},{"name":"dispatch","limit_ms":3600000}],"succeeded":["inventory","payment"]}', 'dispatch', '2027-01-04 20:45:44.360042+00', NULL);
INSERT INTO rondo_order.orders VALUES ('refunding', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, 'f858b3ac-55c4-5056-8e92-a01789696b83', '{"order_id":"refunding","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', '[{"order_id":"refunding","reference":"waiting","lines":[{"sku":"mug","quantity":1}],"restock":true,"customer_id":"rich","refund":{"amount":"5.00","currency":"GBP"},"status":"REFUNDING","digest":"d7d080ba-142c-5af6-8ac9-34bd2fa17ae7"}]', true, '2226-11-17 19:45:44.41028+00', '2027-01-04 19:45:44.41028+00', '2027-01-04 19:45:44.471375+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('card', 'PENDING', '', '', 'guest', 'GBP', 1000, '88cfaddf-be26-5944-8b30-d09d227e05e4', '{"order_id":"card","customer_id":"guest","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"card":{"customer":"cus_1","payment_method":"pm_visa"}}', NULL, false, '2226-11-17 19:45:44.501174+00', '2027-01-04 19:45:44.501174+00', '2027-01-04 19:45:44.506285+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('untold-1', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, 'dde8895d-39a6-585a-ba6c-fcf19870fcba', '{"order_id":"untold-1","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:44.5521+00', '2027-01-04 19:45:44.5521+00', '2027-01-04 19:45:44.561886+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('untold-2', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, '3c5b20a0-4d77-5a36-bcdc-2ecd4621b7f6', '{"order_id":"untold-2","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:44.609075+00', '2027-01-04 19:45:44.609075+00', '2027-01-04 19:45:44.615055+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('untold-3', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, '44068f00-5064-552c-b846-17c2d1fa15c8', '{"order_id":"untold-3","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:44.665428+00', '2027-01-04 19:45:44.665428+00', '2027-01-04 19:45:44.669021+00', '[{"location":"default","items":[{"sku":"mug","quantity":2}]}]', NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('large', 'PENDING', '', '', 'rich', 'GBP', 1080, 'd17cbaf0-9547-5b8d-b1b4-eff1cf90cf72', '{"order_id":"large","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"}]}', NULL, false, '2226-11-17 19:45:44.723499+00', '2027-01-04 19:45:44.723499+00', '2027-01-04 19:45:44.723499+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-00', 'PENDING', '', '', 'rich', 'GBP', 10, 'a75b3cef-d94e-5814-8561-fd9aea60974b', '{"order_id":"bulk-00","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-01', 'PENDING', '', '', 'rich', 'GBP', 10, 'b3730cb1-cb4d-5922-b92d-dbdc67bfc537', '{"order_id":"bulk-01","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-02', 'PENDING', '', '', 'rich', 'GBP', 10, '72c3c16d-402a-57e9-a315-fcd086fcf00c', '{"order_id":"bulk-02","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-03', 'PENDING', '', '', 'rich', 'GBP', 10, '2918c1df-2851-5c79-b931-7fd1828ab101', '{"order_id":"bulk-03","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-04', 'PENDING', '', '', 'rich', 'GBP', 10, '53521e6d-5484-5e8a-9f30-8999ce880c9d', '{"order_id":"bulk-04","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-05', 'PENDING', '', '', 'rich', 'GBP', 10, '98dcfea6-dcaa-5be5-ac7a-f52ba04f7f95', '{"order_id":"bulk-05","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-06', 'PENDING', '', '', 'rich', 'GBP', 10, '1b83c49d-7768-5243-b60a-683a8ec83cd4', '{"order_id":"bulk-06","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-07', 'PENDING', '', '', 'rich', 'GBP', 10, 'c5334bf5-7e93-5b8a-a41e-558fecfd0b9f', '{"order_id":"bulk-07","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-08', 'PENDING', '', '', 'rich', 'GBP', 10, '3da9d414-1068-5f13-b9cb-55717d646774', '{"order_id":"bulk-08","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-09', 'PENDING', '', '', 'rich', 'GBP', 10, '60a95c3f-c2ae-547b-bc47-574cec90579d', '{"order_id":"bulk-09","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-10', 'PENDING', '', '', 'rich', 'GBP', 10, 'a26a5421-3fc7-5751-82fe-bdf632e27d17', '{"order_id":"bulk-10","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-11', 'PENDING', '', '', 'rich', 'GBP', 10, '7cb72d5f-b168-5e65-8d81-fe37085f85e6', '{"order_id":"bulk-11","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-12', 'PENDING', '', '', 'rich', 'GBP', 10, '04a4bdcd-2f47-57db-a651-7f3ae54d218e', '{"order_id":"bulk-12","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-13', 'PENDING', '', '', 'rich', 'GBP', 10, '0c71ad57-f8ff-58de-a411-28ffa41001c2', '{"order_id":"bulk-13","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-14', 'PENDING', '', '', 'rich', 'GBP', 10, 'eda4653e-8220-500e-bcb4-33425237ed8d', '{"order_id":"bulk-14","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-15', 'PENDING', '', '', 'rich', 'GBP', 10, 'd8d88100-1e39-55a7-a915-82a0687335f9', '{"order_id":"bulk-15","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-16', 'PENDING', '', '', 'rich', 'GBP', 10, 'c6d7b6d9-bc4c-59dd-9d1e-9aa192d6122e', '{"order_id":"bulk-16","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-17', 'PENDING', '', '', 'rich', 'GBP', 10, '9c4b5838-1b6c-55ca-b84e-121f2e97ec2d', '{"order_id":"bulk-17","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-18', 'PENDING', '', '', 'rich', 'GBP', 10, '077da8ac-b5d8-559f-937f-4825ccd7583a', '{"order_id":"bulk-18","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-19', 'PENDING', '', '', 'rich', 'GBP', 10, '469d15f3-2e01-5534-b589-f25bacdaeb7b', '{"order_id":"bulk-19","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-20', 'PENDING', '', '', 'rich', 'GBP', 10, '4c1411ce-dd81-5457-b152-7cc99b4dc9c6', '{"order_id":"bulk-20","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-21', 'PENDING', '', '', 'rich', 'GBP', 10, '516e9abd-36a5-5dd1-9372-52c739ee4077', '{"order_id":"bulk-21","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-22', 'PENDING', '', '', 'rich', 'GBP', 10, 'fcfdca0b-4694-5740-80b8-730c450f3b9f', '{"order_id":"bulk-22","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-23', 'PENDING', '', '', 'rich', 'GBP', 10, '50193f51-b724-5af0-9e2e-296a872cff70', '{"order_id":"bulk-23","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-24', 'PENDING', '', '', 'rich', 'GBP', 10, '7e2c39f1-870f-54ce-a6cb-1dd5a425b214', '{"order_id":"bulk-24","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-25', 'PENDING', '', '', 'rich', 'GBP', 10, '3c8c5396-ebb0-565f-bdf2-21c02464028f', '{"order_id":"bulk-25","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-26', 'PENDING', '', '', 'rich', 'GBP', 10, '61aafb16-654b-58b2-bb20-40a58a0cb3dc', '{"order_id":"bulk-26","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-27', 'PENDING', '', '', 'rich', 'GBP', 10, 'c1227477-3981-58a3-b30a-7f36160cfde9', '{"order_id":"bulk-27","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-28', 'PENDING', '', '', 'rich', 'GBP', 10, '97553a2d-fb90-53ea-8d10-69ff273ac92b', '{"order_id":"bulk-28","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-29', 'PENDING', '', '', 'rich', 'GBP', 10, 'de88d4b7-5c29-5d16-b67f-fe2acb8f27df', '{"order_id":"bulk-29","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-30', 'PENDING', '', '', 'rich', 'GBP', 10, '2f563ded-503b-5543-819d-a27a29bff29f', '{"order_id":"bulk-30","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('bulk-31', 'PENDING', '', '', 'rich', 'GBP', 10, '8f0a1963-7820-5de8-811f-b302c0758c1a', '{"order_id":"bulk-31","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":1,"unit_price":"0.10"}]}', NULL, false, '2226-11-17 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', '2027-01-04 19:45:44.759607+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('parked-1', 'PENDING', '', '', 'rich', 'GBP', 1000, '4c786729-3277-5bdc-9d15-7804f3ea15e5', '{"order_id":"parked-1","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:44.888708+00', '2027-01-04 19:45:44.888708+00', '2027-01-04 19:45:44.888708+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('parked-2', 'PENDING', '', '', 'rich', 'GBP', 1000, '3cab44f6-65fc-58ad-8059-ec223dc76a08', '{"order_id":"parked-2","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:44.918608+00', '2027-01-04 19:45:44.918608+00', '2027-01-04 19:45:44.918608+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('parked-3', 'PENDING', '', '', 'rich', 'GBP', 1000, '97a2cdd1-fad4-5a2a-9c88-644d4e99f3b0', '{"order_id":"parked-3","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:44.947754+00', '2027-01-04 19:45:44.947754+00', '2027-01-04 19:45:44.947754+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('unsent', 'PENDING', '', '', 'rich', 'GBP', 1000, '8fb48829-7390-5979-8501-571250cf0849', '{"order_id":"unsent","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-17 19:45:45.030082+00', '2027-01-04 19:45:45.030082+00', '2027-01-04 19:45:45.030082+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.orders VALUES ('overdue', 'PENDING', '', '', 'rich', 'GBP', 1000, '1a866d68-a96c-5fc2-a038-625596895754', '{"order_id":"overdue","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2027-01-04 19:45:48.060201+00', '2027-01-04 19:45:45.060201+00', '2027-01-04 19:45:45.060201+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO rondo_order.outbox OVERRIDING SYSTEM VALUE VALUES (54, 'order.events', '\x6c61726765', '\x7b226f726465725f6964223a226c61726765222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3830222c2263757272656e6379223a22474250227d2c22646561646c696e65223a22323232362d31312d31375431393a34353a34342e3732333439395a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430336232646162322d363963322d353232622d396464332d3762633935343034663139370963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374056c617267650763655f74696d651b323032372d30312d30345431393a34353a34342e3732333839345a1063655f636f7272656c6174696f6e6964056c617267650e63655f636175736174696f6e69642431666232323633662d663566322d356236612d393937302d6265316163623761616634310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2027-01-04 19:45:44.723576+00', 'topic rondo.order.events: [10] Message Size Too Large: the server has a configurable maximum message size to avoid unbounded memory allocation and the client attempted to produce a message larger than this maximum', '2027-01-04 19:46:14.725648+00', '2027-01-04 19:45:47.724329+00');
INSERT INTO rondo_order.outbox OVERRIDING SYSTEM VALUE VALUES (91, 'order.events', '\x756e73656e74', '\x7b226f726465725f6964223a22756e73656e74222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22646561646c696e65223a22323232362d31312d31375431393a34353a34352e3033303038325a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642432663032313565302d333564302d353937312d623233372d3239306235353962663035610963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a65637406756e73656e740763655f74696d651b323032372d30312d30345431393a34353a34352e3033303834365a1063655f636f7272656c6174696f6e696406756e73656e740e63655f636175736174696f6e69642461363639323430382d303865332d356534642d396662662d3165353131363538623032340c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2027-01-04 19:45:45.030364+00', NULL, NULL, NULL);
INSERT INTO rondo_order.outbox OVERRIDING SYSTEM VALUE VALUES (92, 'order.events', '\x6f766572647565', '\x7b226f726465725f6964223a226f766572647565222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c22646561646c696e65223a22323032372d30312d30345431393a34353a34382e3036303230315a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642464303933343162612d613131332d353039392d396339352d3034333130613435313333620963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374076f7665726475650763655f74696d651b323032372d30312d30345431393a34353a34352e3036313030385a1063655f636f7272656c6174696f6e6964076f7665726475650e63655f636175736174696f6e69642433353566643839622d333265662d356566642d386165392d3562366132626463396666340c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2027-01-04 19:45:45.060537+00', NULL, NULL, NULL);
INSERT INTO rondo_order.published VALUES ('inventory.commands', 0, '2027-01-04 19:00:00+00', 12, '2027-01-04 19:45:44.116553+00');
INSERT INTO rondo_order.published VALUES ('step.commands', 0, '2027-01-04 19:00:00+00', 2, '2027-01-04 19:45:44.217629+00');
INSERT INTO rondo_order.published VALUES ('payment.commands', 0, '2027-01-04 19:00:00+00', 11, '2027-01-04 19:45:44.49421+00');
INSERT INTO rondo_order.published VALUES ('order.events', 0, '2027-01-04 19:00:00+00', 76, '2027-01-04 19:45:44.996292+00');
INSERT INTO rondo_order.rondo_deeds VALUES ('2027-01-04 19:45:42.233769+00', 'ann', 'erased a customer', '', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 0);
INSERT INTO rondo_order.rondo_deeds VALUES ('2027-01-04 19:45:42.630033+00', 'root', 'asked to cancel', '', 'early', 0);
INSERT INTO rondo_order.rondo_deeds VALUES ('2027-01-04 19:45:42.851965+00', 'ann', 'wrote off', 'the release: lost', 'resolved', 0);
INSERT INTO rondo_order.rondo_deeds VALUES ('2027-01-04 19:45:44.1753+00', 'ann', 'answered', 'dispatch: done', 'dispatched', 0);
INSERT INTO rondo_order.rondo_erased VALUES ('\x358f9469e69603c9de349994fa67bcc916dddec313ffa77ab15cb1cdaeb66834', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_order.rondo_erased VALUES ('\x747da5e69eb718a9ce65b89b6cb2b038de6e797fc90f7e784bec09d5575b0310', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_order.rondo_erased VALUES ('\xbb780a5d1c1590b1e741138242a73230697c2ccffb482dfec6677dd8da31f1a7', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_order.rondo_erasure_key VALUES ('\xb3096d15daf041bc8d160515c3973c8ea46c2f08ac724a1b9eb30ebb03ed3a59', '\x4a9efd3716aa484abb54fde4252f91308d67e013b5674b48b57044e924264e25');
INSERT INTO rondo_order.workers VALUES ('vm/21466/bnvn', 'devel', '2027-01-04 19:45:45.022671+00', 2, '[{"part":"database","reason":"start","error":"starting","seconds":0.009436863},{"part":"consumer","reason":"start","error":"starting","seconds":0.009436671}]');
INSERT INTO rondo_order.workers VALUES ('vm/21479/s3ah', 'devel', '2027-01-04 19:45:45.053815+00', 2, '[{"part":"database","reason":"start","error":"starting","seconds":0.009466852},{"part":"consumer","reason":"start","error":"starting","seconds":0.009466722}]');
INSERT INTO rondo_payment.account_movements VALUES ('file-ffad51dc214c5d56a856f38c', 'rich', 'GBP', 'DEPOSIT', 100000, '', '', '', '2027-01-04 19:45:41.31228+00');
INSERT INTO rondo_payment.account_movements VALUES ('sorry', 'rich', 'GBP', 'ADJUSTMENT', 500, 'late', 'ann', '', '2027-01-04 19:45:41.411273+00');
INSERT INTO rondo_payment.account_movements VALUES ('file-fa73e1c715ed576c9f8b02cc', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP', 'DEPOSIT', 2500, '', '', '', '2027-01-04 19:45:41.849249+00');
INSERT INTO rondo_payment.account_movements VALUES ('typo', 'rich', 'GBP', 'DEPOSIT', 700, '', '', '', '2027-01-04 19:45:43.216127+00');
INSERT INTO rondo_payment.accounts VALUES ('erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP', 1500, false);
INSERT INTO rondo_payment.accounts VALUES ('rich', 'GBP', 90900, false);
INSERT INTO rondo_payment.calls VALUES ('42bd7a32-3ed4-5c56-b572-008f4413de5d', 'card', 'rondo.payment.card', '\x7b226f726465725f6964223a2263617264222c22637573746f6d65725f6964223a226775657374222c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c2273746570223a226f70656e222c2263617264223a7b22637573746f6d6572223a226375735f31222c227061796d656e745f6d6574686f64223a22706d5f76697361227d2c22646561646c696e65223a22323232362d31312d31375431393a34353a34342e3530313137345a222c226465706c6f796d656e74223a22363765303663393164363237222c22616c6c6f636174696f6e223a5b7b226c6f636174696f6e223a2264656661756c74222c226974656d73223a5b7b22736b75223a226d7567222c227175616e74697479223a327d5d7d5d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642466356165343131612d613361332d353230652d613463662d6562613333633031643734660963655f736f757263650e2f726f6e646f2f7061796d656e740763655f7479706512726f6e646f2e7061796d656e742e636172640a63655f7375626a65637404636172640763655f74696d651b323032372d30312d30345431393a34353a34342e3530373135315a1063655f636f7272656c6174696f6e696404636172640e63655f636175736174696f6e69642431356233323835362d393736322d353231382d613161612d3535653730393166383630350c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'Couldn''t deserialize JSON (response status: 503, body sample: ''<html>down</html>''): invalid character ''<'' looking for beginning of value', '2027-01-04 19:45:44.50652+00', '2027-01-04 20:45:44.509216+00');
INSERT INTO rondo_payment.card_cases VALUES ('goodwill', 're_pi_goodwill_0', 'OUTSIDE_REFUND', 'succeeded', 'GBP', 400, '', false, 400, 0, true, NULL, '2027-01-04 19:45:43.800142+00', NULL);
INSERT INTO rondo_payment.card_cases VALUES ('disputed', 'dp_pi_disputed', 'DISPUTE', 'lost', 'GBP', 1000, '', false, 1000, 0, false, '{"as":"ACCEPTED","by":"ann","note":"lost"}', '2027-01-04 19:45:43.798644+00', '2027-01-04 19:45:43.824636+00');
INSERT INTO rondo_payment.checkpoints VALUES ('rondo.inventory.events', 0, 33, '2027-01-04 19:45:44.66812+00');
INSERT INTO rondo_payment.checkpoints VALUES ('rondo.step.events', 0, 5, '2027-01-04 19:45:44.256227+00');
INSERT INTO rondo_payment.checkpoints VALUES ('rondo.payment.commands', 0, 11, '2027-01-04 19:45:44.476834+00');
INSERT INTO rondo_payment.consumer VALUES ('payment', '[{"type":"rondo.payment.deposit","topic":"rondo.payment.commands"},{"type":"rondo.payment.adjust","topic":"rondo.payment.commands"},{"type":"rondo.inventory.reserved","topic":"rondo.inventory.events"},{"type":"rondo.payment.refund","topic":"rondo.payment.commands"},{"type":"rondo.payment.resolve","topic":"rondo.payment.commands"},{"type":"rondo.payment.return","topic":"rondo.payment.commands"},{"type":"rondo.payment.close_case","topic":"rondo.payment.commands"},{"type":"rondo.step.succeeded","topic":"rondo.step.events"},{"type":"rondo.payment.erase","topic":"rondo.payment.commands"}]', false, false, '2027-01-04 19:45:41.189769+00', NULL, '', '', 'this version is too old for the schema, whose upgrade has been finished: run a newer one', '["payment.events"]', 'rondo', 'kfake', '67e06c91d627', '{}', false, 'stopped', true, true);
INSERT INTO rondo_payment.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('813f3262-3bed-5df5-8680-f835df9367a3', 1, '2027-01-04 19:45:42.919211+00', 'ann', 'redrive', 'corrected to {"reference": "typo", "customer_id": "rich", "currency": "GBP", "amount": "7"}');
INSERT INTO rondo_payment.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('813f3262-3bed-5df5-8680-f835df9367a3', 2, '2027-01-04 19:45:43.216127+00', 'vm/20655/hvak', 'resolved', '');
INSERT INTO rondo_payment.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('d4f6d9d8-1f86-5349-9db2-076126db805c', 3, '2027-01-04 19:45:43.368786+00', 'ann', 'abandoned', 'garbage');
INSERT INTO rondo_payment.dead_letters VALUES ('813f3262-3bed-5df5-8680-f835df9367a3', '82e487cb-2fef-5174-a584-cf87da452dbe', 'RESOLVED', 'rich', 'rondo.payment.deposit', 'shop rondo.payment.depositrich', 1, 'invalid', 'amount * is not a decimal amount such as *', 0, '', 0, 'devel', '2027-01-04 19:45:42.871623+00', '2027-01-04 19:45:42.871623+00', '2027-01-04 19:45:42.871623+00', '2027-01-04 19:45:43.216127+00', '', 'redriven', 1, NULL, 'rondo.payment.commands', 0, 5, '2027-01-04 19:45:42.86+00', 'amount "seven" is not a decimal amount such as 2.55', '', '\x72696368', '\x7b227265666572656e6365223a20227479706f222c2022637573746f6d65725f6964223a202272696368222c202263757272656e6379223a2022474250222c2022616d6f756e74223a2022736576656e227d', '\x0e63655f7370656376657273696f6e03312e300963655f736f757263650473686f700763655f7479706515726f6e646f2e7061796d656e742e6465706f7369740563655f696419726f6e646f2e7061796d656e742e6465706f73697472696368', '\x7b227265666572656e6365223a20227479706f222c2022637573746f6d65725f6964223a202272696368222c202263757272656e6379223a2022474250222c2022616d6f756e74223a202237227d', '\x0e63655f7370656376657273696f6e03312e300963655f736f757263650473686f700763655f7479706515726f6e646f2e7061796d656e742e6465706f7369740563655f696419726f6e646f2e7061796d656e742e6465706f73697472696368', NULL);
INSERT INTO rondo_payment.dead_letters VALUES ('d4f6d9d8-1f86-5349-9db2-076126db805c', 'b28b93c2-ce5d-559b-ace0-664cd7b6de6b', 'ABANDONED', 'garbage', '', '', 1, 'undecodable', 'not a CloudEvent: no specversion (send the ce_ headers, or content-type application/cloudevents+json)', 0, '', 0, 'devel', '2027-01-04 19:45:42.872882+00', '2027-01-04 19:45:42.872882+00', '2027-01-04 19:45:42.872882+00', '2027-01-04 19:45:43.368786+00', '', 'garbage', 0, NULL, 'rondo.payment.commands', 0, 6, '2027-01-04 19:45:42.871+00', 'not a CloudEvent: no specversion (send the ce_ headers, or content-type application/cloudevents+json)', '', '\x67617262616765', '\x6e6f742061206d657373616765', '\x', NULL, NULL, NULL);
INSERT INTO rondo_payment.inbox VALUES ('8a9a0ad5-025c-54b6-8ae8-e361679b135b', '2027-01-04 19:45:41.31228+00', 0, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('bc9bd9ed-8aee-50a5-8130-51f956a0496d', '2027-01-04 19:45:41.411273+00', 1, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('38b6772f-11a3-5f57-8b91-89e43bc748a9', '2027-01-04 19:45:41.468727+00', 2, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('7efa88ea-7c98-5f95-a599-7f12580f5313', '2027-01-04 19:45:41.849249+00', 2, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('61f78a97-fd00-5c5b-8ab7-60db1c939820', '2027-01-04 19:45:41.900334+00', 3, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('495332ea-3751-50e8-abff-ac968ebb9ccf', '2027-01-04 19:45:42.237728+00', 3, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2027-01-04 19:45:42.395507+00', 4, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('c9004f23-ced9-5926-84a5-3500b976d28d', '2027-01-04 19:45:42.452893+00', 4, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2027-01-04 19:45:42.536095+00', 5, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2027-01-04 19:45:42.687118+00', 8, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('aa35608c-3353-5797-b7f7-de525247f7de', '2027-01-04 19:45:42.713778+00', 10, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('11d4dcc3-e840-5b9c-bd57-0cf40eb965c3', '2027-01-04 19:45:42.740693+00', 12, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('b28b93c2-ce5d-559b-ace0-664cd7b6de6b', '2027-01-04 19:45:42.872882+00', 6, 0, 'DEAD', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('82e487cb-2fef-5174-a584-cf87da452dbe', '2027-01-04 19:45:43.216127+00', 5, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('0fb83381-ef41-5209-935b-9c656e1753db', '2027-01-04 19:45:43.574523+00', 19, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('87e79c26-bba0-5734-900a-d96ce40b9c21', '2027-01-04 19:45:43.645711+00', 7, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('f1c463bb-7193-50a7-aedb-4bee30a1ec37', '2027-01-04 19:45:43.714971+00', 20, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('31229948-130a-57e6-ad23-2e8362ceb626', '2027-01-04 19:45:43.769986+00', 21, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('495edfa7-a38c-56f1-bb6c-d2c3ca157169', '2027-01-04 19:45:43.824636+00', 8, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('94c28d9e-638c-5d5b-a220-2f42a020e81f', '2027-01-04 19:45:44.04483+00', 22, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('381f1324-195b-5980-a4ab-b26f7239cfc2', '2027-01-04 19:45:44.054303+00', 9, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('b2632f7a-8cc5-5a4f-87ae-7a85d3727bb7', '2027-01-04 19:45:44.109317+00', 24, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('22874bcc-4c4d-587a-aa18-3d944a8526b7', '2027-01-04 19:45:44.113355+00', 2, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('aa693248-2d18-53e3-8f9d-64f93448b797', '2027-01-04 19:45:44.181225+00', 3, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('f6886ffb-da57-5c95-a630-f518d3f2b4ee', '2027-01-04 19:45:44.254522+00', 25, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('de55bed6-b193-5791-ab1e-75236f8a6e6b', '2027-01-04 19:45:44.256227+00', 4, 0, 'APPLIED', 'rondo.step.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('3214d154-f3b5-5e03-901f-82a980308d3c', '2027-01-04 19:45:44.288633+00', 26, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('bafc4a57-ff46-59c3-8939-a559679ba2bc', '2027-01-04 19:45:44.356599+00', 27, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('c6e68db8-02fb-51fd-8d0b-be8c7d5f3d91', '2027-01-04 19:45:44.41849+00', 28, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('eefab0c5-5af6-5c42-91af-a1def581417d', '2027-01-04 19:45:44.476834+00', 10, 0, 'WAITING', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('8629ae27-0a11-5b57-ba5d-3dd17e7bf837', '2027-01-04 19:45:44.50652+00', 29, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('556ac818-506f-531e-a680-f249370e9aac', '2027-01-04 19:45:44.557371+00', 30, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('1b19bc14-50b0-593e-9804-9a7ddc072920', '2027-01-04 19:45:44.613327+00', 31, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('92985bd0-4aa0-5b74-b92b-fe58a20e17b5', '2027-01-04 19:45:44.66812+00', 32, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-04 19:45:41.31228+00', -100000, 'FUNDING', 'DEPOSIT', 'file-ffad51dc214c5d56a856f38c', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-04 19:45:41.31228+00', 100000, 'CUSTOMER', 'DEPOSIT', 'file-ffad51dc214c5d56a856f38c', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-04 19:45:41.411273+00', -500, 'CORRECTIONS', 'ADJUSTMENT', 'sorry', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-04 19:45:41.411273+00', 500, 'CUSTOMER', 'ADJUSTMENT', 'sorry', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (5, '2027-01-04 19:45:41.468727+00', -1000, 'CUSTOMER', 'CAPTURED', 'archived', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (6, '2027-01-04 19:45:41.468727+00', 1000, 'SALES', 'CAPTURED', 'archived', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (7, '2027-01-04 19:45:41.849249+00', -2500, 'FUNDING', 'DEPOSIT', 'file-fa73e1c715ed576c9f8b02cc', '', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (8, '2027-01-04 19:45:41.849249+00', 2500, 'CUSTOMER', 'DEPOSIT', 'file-fa73e1c715ed576c9f8b02cc', '', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (9, '2027-01-04 19:45:41.900334+00', -1000, 'CUSTOMER', 'CAPTURED', 'erased', '', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (10, '2027-01-04 19:45:41.900334+00', 1000, 'SALES', 'CAPTURED', 'erased', '', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (11, '2027-01-04 19:45:42.395507+00', -1400, 'CUSTOMER', 'CAPTURED', 'returned', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (12, '2027-01-04 19:45:42.395507+00', 1400, 'SALES', 'CAPTURED', 'returned', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (13, '2027-01-04 19:45:42.452893+00', -500, 'SALES', 'RETURN', 'returned', 'first', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (14, '2027-01-04 19:45:42.452893+00', 500, 'CUSTOMER', 'RETURN', 'returned', 'first', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (15, '2027-01-04 19:45:43.216127+00', -700, 'FUNDING', 'DEPOSIT', 'typo', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (16, '2027-01-04 19:45:43.216127+00', 700, 'CUSTOMER', 'DEPOSIT', 'typo', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (17, '2027-01-04 19:45:43.574523+00', -1600, 'CUSTOMER', 'CAPTURED', 'split', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (18, '2027-01-04 19:45:43.574523+00', 1600, 'SALES', 'CAPTURED', 'split', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (19, '2027-01-04 19:45:43.645711+00', -200, 'SALES', 'RETURN', 'split', 'moved', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (20, '2027-01-04 19:45:43.645711+00', 200, 'CUSTOMER', 'RETURN', 'split', 'moved', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (21, '2027-01-04 19:45:43.722915+00', -1000, 'CARD', 'CAPTURED', 'disputed', '', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (22, '2027-01-04 19:45:43.722915+00', 1000, 'SALES', 'CAPTURED', 'disputed', '', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (23, '2027-01-04 19:45:43.771533+00', -1000, 'CARD', 'CAPTURED', 'goodwill', '', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (24, '2027-01-04 19:45:43.771533+00', 1000, 'SALES', 'CAPTURED', 'goodwill', '', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (25, '2027-01-04 19:45:43.798644+00', -1000, 'DISPUTES', 'DISPUTE', 'disputed', 'dp_pi_disputed', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (26, '2027-01-04 19:45:43.798644+00', 1000, 'CARD', 'DISPUTE', 'disputed', 'dp_pi_disputed', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (27, '2027-01-04 19:45:43.800142+00', -400, 'OUTSIDE_REFUNDS', 'OUTSIDE_REFUND', 'goodwill', 're_pi_goodwill_0', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (28, '2027-01-04 19:45:43.800142+00', 400, 'CARD', 'OUTSIDE_REFUND', 'goodwill', 're_pi_goodwill_0', 'guest', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (29, '2027-01-04 19:45:44.113355+00', -1000, 'CUSTOMER', 'CAPTURED', 'dispatched', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (30, '2027-01-04 19:45:44.113355+00', 1000, 'SALES', 'CAPTURED', 'dispatched', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (31, '2027-01-04 19:45:44.256227+00', -1000, 'CUSTOMER', 'CAPTURED', 'at-dispatch', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (32, '2027-01-04 19:45:44.256227+00', 1000, 'SALES', 'CAPTURED', 'at-dispatch', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (33, '2027-01-04 19:45:44.356599+00', -1000, 'CUSTOMER', 'CAPTURED', 'step-overdue', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (34, '2027-01-04 19:45:44.356599+00', 1000, 'SALES', 'CAPTURED', 'step-overdue', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (35, '2027-01-04 19:45:44.41849+00', -1000, 'CUSTOMER', 'CAPTURED', 'refunding', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (36, '2027-01-04 19:45:44.41849+00', 1000, 'SALES', 'CAPTURED', 'refunding', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (37, '2027-01-04 19:45:44.557371+00', -1000, 'CUSTOMER', 'CAPTURED', 'untold-1', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (38, '2027-01-04 19:45:44.557371+00', 1000, 'SALES', 'CAPTURED', 'untold-1', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (39, '2027-01-04 19:45:44.613327+00', -1000, 'CUSTOMER', 'CAPTURED', 'untold-2', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (40, '2027-01-04 19:45:44.613327+00', 1000, 'SALES', 'CAPTURED', 'untold-2', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (41, '2027-01-04 19:45:44.66812+00', -1000, 'CUSTOMER', 'CAPTURED', 'untold-3', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (42, '2027-01-04 19:45:44.66812+00', 1000, 'SALES', 'CAPTURED', 'untold-3', '', 'rich', 'GBP');
INSERT INTO rondo_payment.migrations VALUES ('control/001_control.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('control/002_deployment.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('control/003_description.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('control/004_upgrade.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('control/005_progress.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('control/006_sessions.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('control/014_erasure.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('inbox/001_inbox.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('inbox/002_parked_heads.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('inbox/003_decoded.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('outbox/001_outbox.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('outbox/002_holds.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('outbox/003_send.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('outbox/004_bundles.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('calls/001_calls.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('timers/001_timers.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('journal/001_journal.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('service/001_ledger.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('service/002_reports.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('service/003_audits.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('service/010_storefront.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('service/012_postings.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('service/013_card_cases.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.migrations VALUES ('service/014_erasure.sql', '2027-01-04 19:45:41.047458+00');
INSERT INTO rondo_payment.parked OVERRIDING SYSTEM VALUE VALUES ('eefab0c5-5af6-5c42-91af-a1def581417d', 1, 'refunding', 'rondo.payment.return', 'rondo.payment.commands', 0, 10, '2027-01-04 19:45:44.474+00', '\x726566756e64696e67', '\x7b226f726465725f6964223a22726566756e64696e67222c227265666572656e6365223a2277616974696e67222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a317d5d2c22726573746f636b223a747275652c22637573746f6d65725f6964223a2272696368222c22726566756e64223a7b22616d6f756e74223a22352e3030222c2263757272656e6379223a22474250227d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642464343036356365382d333963312d353961642d616439382d6465383665353934363766390963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706514726f6e646f2e7061796d656e742e72657475726e0a63655f7375626a65637409726566756e64696e670763655f74696d651b323032372d30312d30345431393a34353a34342e3437333536365a1063655f636f7272656c6174696f6e696409726566756e64696e670e63655f636175736174696f6e69642462623934313435652d356530632d356365652d613932652d3763383964333266376464660c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'ERROR: no service for refunding (SQLSTATE P0001)', '2027-01-04 19:45:44.476834+00', '2027-01-04 20:45:44.477368+00', NULL, false);
INSERT INTO rondo_payment.payments VALUES ('archived', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:41.469103+00', '2027-01-04 19:45:41.469103+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('erased', 'CAPTURED', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:41.900969+00', '2027-01-04 19:45:41.900969+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('returned', 'CAPTURED', 'rich', 'GBP', 1400, 0, 0, '', NULL, NULL, false, '{"first":{"amount":500,"done":true,"at":"2027-01-04T19:45:42.453494541Z"}}', '2027-01-04 19:45:42.395992+00', '2027-01-04 19:45:42.45359+00', 1000, 0, 0, 400, 0);
INSERT INTO rondo_payment.payments VALUES ('declined', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2027-01-04 19:45:42.536511+00', '2027-01-04 19:45:42.536511+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('stuck', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2027-01-04 19:45:42.687727+00', '2027-01-04 19:45:42.687727+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('redriven', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2027-01-04 19:45:42.714151+00', '2027-01-04 19:45:42.714151+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('resolved', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2027-01-04 19:45:42.741074+00', '2027-01-04 19:45:42.741074+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('split', 'CAPTURED', 'rich', 'GBP', 1600, 0, 0, '', NULL, NULL, false, '{"moved":{"amount":200,"done":true,"at":"2027-01-04T19:45:43.646186749Z"}}', '2027-01-04 19:45:43.574889+00', '2027-01-04 19:45:43.646242+00', 1600, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('disputed', 'CAPTURED', 'guest', 'GBP', 1000, 0, 0, '', NULL, '{"payment_intent":"pi_disputed"}', false, NULL, '2027-01-04 19:45:43.723197+00', '2027-01-04 19:45:43.723197+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('goodwill', 'CAPTURED', 'guest', 'GBP', 1000, 0, 0, '', NULL, '{"payment_intent":"pi_goodwill"}', false, NULL, '2027-01-04 19:45:43.771762+00', '2027-01-04 19:45:43.771762+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('refused', 'VOID', '', '', 0, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.054613+00', '2027-01-04 19:45:44.054613+00', 0, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('dispatched', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.114194+00', '2027-01-04 19:45:44.114194+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('at-dispatch', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.256468+00', '2027-01-04 19:45:44.256468+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('step-overdue', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.357576+00', '2027-01-04 19:45:44.357576+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('refunding', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.419769+00', '2027-01-04 19:45:44.419769+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('card', 'CHARGING', 'guest', 'GBP', 1000, 0, 0, '', NULL, '{"customer":"cus_1","payment_method":"pm_visa"}', false, NULL, '2027-01-04 19:45:44.507188+00', '2027-01-04 19:45:44.507188+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('untold-1', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.559125+00', '2027-01-04 19:45:44.559125+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('untold-2', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.613834+00', '2027-01-04 19:45:44.613834+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.payments VALUES ('untold-3', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2027-01-04 19:45:44.668422+00', '2027-01-04 19:45:44.668422+00', 1000, 0, 0, 0, 0);
INSERT INTO rondo_payment.published VALUES ('dead-letters', 0, '2027-01-04 19:00:00+00', 5, '2027-01-04 19:45:42.901279+00');
INSERT INTO rondo_payment.published VALUES ('payment.events', 0, '2027-01-04 19:00:00+00', 27, '2027-01-04 19:45:44.763943+00');
INSERT INTO rondo_payment.replays OVERRIDING SYSTEM VALUE VALUES (1, 'RUNNING', '[{"topic":"rondo.payment.commands","partition":0,"from":0,"to":11},{"topic":"rondo.inventory.events","partition":0,"from":0,"to":33},{"topic":"rondo.step.events","partition":0,"from":0,"to":5}]', 0, '', false, 0, 49, '{}', '', 'ann', '2027-01-04 19:45:45.146869+00', NULL, '[{"topic":"rondo.payment.commands","partition":0,"from":0,"to":11},{"topic":"rondo.inventory.events","partition":0,"from":0,"to":33},{"topic":"rondo.step.events","partition":0,"from":0,"to":5}]', '2027-01-04 19:45:45.146869+00');
INSERT INTO rondo_payment.rondo_activity VALUES ('2027-01-04 19:45:00+00', 25, 0, 2, false);
INSERT INTO rondo_payment.rondo_deeds VALUES ('2027-01-04 19:45:43.825065+00', 'ann', 'closed a case', 'dp_pi_disputed as ACCEPTED: lost', 'disputed', 0);
INSERT INTO rondo_payment.rondo_erased VALUES ('\x2d0357200dd9917992646e087e69453c6e2cf0cb57cbeee3fb00106d379976dc', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_payment.rondo_erased VALUES ('\xa30b2f96b2977ce0c54b6da8926654e1b7cf2e807cdeaca18f856a11e958f381', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_payment.rondo_erased VALUES ('\xccc05de611674b7409bdd417917265eb3b84380d5c1ca87969d41584a6f28208', 'erased-de4c61c71d285c1bf72d80ddf3696ef5', '2027-01-04 19:45:42.195874+00');
INSERT INTO rondo_payment.rondo_erasure_key VALUES ('\x8f90f2b579874cdeb00069cf365d3e8f9ba779dbedf64419957f834a01f0a9e0', '\xcfac17621b6c489083e48f27f0495dabb495957986ad4679ae3a3a0ca707ddf2');
INSERT INTO rondo_payment.tokens VALUES ('comp-refused-refund', '2027-01-04 19:45:44.054303+00');
SELECT pg_catalog.setval('rondo_dispatch.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_dispatch.outbox_id_seq', 2, true);
SELECT pg_catalog.setval('rondo_dispatch.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_dispatch.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_dispatch.rondo_journal_seq_seq', 111, true);
SELECT pg_catalog.setval('rondo_dispatch.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_fraud.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_fraud.outbox_id_seq', 3, true);
SELECT pg_catalog.setval('rondo_fraud.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_fraud.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_fraud.rondo_journal_seq_seq', 114, true);
SELECT pg_catalog.setval('rondo_fraud.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_inventory.dead_letter_actions_seq_seq', 3, true);
SELECT pg_catalog.setval('rondo_inventory.outbox_id_seq', 69, true);
SELECT pg_catalog.setval('rondo_inventory.parked_seq_seq', 3, true);
SELECT pg_catalog.setval('rondo_inventory.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_inventory.rondo_journal_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_inventory.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_inventory.stock_index_id_seq', 30, true);
SELECT pg_catalog.setval('rondo_notify.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.outbox_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.parked_seq_seq', 4, true);
SELECT pg_catalog.setval('rondo_notify.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.rondo_journal_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.history_seq_seq', 109, true);
SELECT pg_catalog.setval('rondo_order.outbox_id_seq', 92, true);
SELECT pg_catalog.setval('rondo_order.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.rondo_journal_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_payment.dead_letter_actions_seq_seq', 3, true);
SELECT pg_catalog.setval('rondo_payment.ledger_id_seq', 42, true);
SELECT pg_catalog.setval('rondo_payment.outbox_id_seq', 29, true);
SELECT pg_catalog.setval('rondo_payment.parked_seq_seq', 1, true);
SELECT pg_catalog.setval('rondo_payment.replays_id_seq', 1, true);
SELECT pg_catalog.setval('rondo_payment.rondo_journal_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_payment.skips_id_seq', 1, false);
ALTER TABLE ONLY rondo_dispatch.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_dispatch.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_dispatch.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_dispatch.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_dispatch.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_dispatch.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_dispatch.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.rondo_activity
    ADD CONSTRAINT rondo_activity_pkey PRIMARY KEY (minute);
ALTER TABLE ONLY rondo_dispatch.rondo_erased
    ADD CONSTRAINT rondo_erased_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY rondo_dispatch.rondo_journal
    ADD CONSTRAINT rondo_journal_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY rondo_dispatch.rondo_sending
    ADD CONSTRAINT rondo_sending_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY rondo_dispatch.rondo_sign_outs
    ADD CONSTRAINT rondo_sign_outs_pkey PRIMARY KEY (session);
ALTER TABLE ONLY rondo_dispatch.rondo_timers
    ADD CONSTRAINT rondo_timers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_dispatch.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_dispatch.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_dispatch.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_fraud.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_fraud.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_fraud.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_fraud.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_fraud.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_fraud.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.rondo_activity
    ADD CONSTRAINT rondo_activity_pkey PRIMARY KEY (minute);
ALTER TABLE ONLY rondo_fraud.rondo_erased
    ADD CONSTRAINT rondo_erased_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY rondo_fraud.rondo_journal
    ADD CONSTRAINT rondo_journal_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY rondo_fraud.rondo_sending
    ADD CONSTRAINT rondo_sending_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY rondo_fraud.rondo_sign_outs
    ADD CONSTRAINT rondo_sign_outs_pkey PRIMARY KEY (session);
ALTER TABLE ONLY rondo_fraud.rondo_timers
    ADD CONSTRAINT rondo_timers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_fraud.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_fraud.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_fraud.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_inventory.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_inventory.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_inventory.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_inventory.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.located_movements
    ADD CONSTRAINT located_movements_pkey PRIMARY KEY (reference, sku, location);
ALTER TABLE ONLY rondo_inventory.location_changes
    ADD CONSTRAINT location_changes_pkey PRIMARY KEY (location, reference);
ALTER TABLE ONLY rondo_inventory.locations
    ADD CONSTRAINT locations_pkey PRIMARY KEY (location);
ALTER TABLE ONLY rondo_inventory.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE rondo_inventory.stock
    ADD CONSTRAINT no_location_negative CHECK (((locations IS NULL) OR (NOT (locations @? '$.*?((@."reserved" < 0 || @."sold" < 0) || @."removed" < 0)'::jsonpath)))) NOT VALID;
ALTER TABLE rondo_inventory.stock
    ADD CONSTRAINT no_location_oversold CHECK (((locations IS NULL) OR owing OR (NOT (locations @? '$.*."available"?(@ < 0)'::jsonpath)))) NOT VALID;
ALTER TABLE ONLY rondo_inventory.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_inventory.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_inventory.rondo_activity
    ADD CONSTRAINT rondo_activity_pkey PRIMARY KEY (minute);
ALTER TABLE ONLY rondo_inventory.rondo_erased
    ADD CONSTRAINT rondo_erased_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY rondo_inventory.rondo_journal
    ADD CONSTRAINT rondo_journal_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY rondo_inventory.rondo_sending
    ADD CONSTRAINT rondo_sending_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY rondo_inventory.rondo_sign_outs
    ADD CONSTRAINT rondo_sign_outs_pkey PRIMARY KEY (session);
ALTER TABLE ONLY rondo_inventory.rondo_timers
    ADD CONSTRAINT rondo_timers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.stock_index
    ADD CONSTRAINT stock_index_pkey PRIMARY KEY (sku, id);
ALTER TABLE ONLY rondo_inventory.stock_movements
    ADD CONSTRAINT stock_movements_pkey PRIMARY KEY (reference, sku);
ALTER TABLE ONLY rondo_inventory.stock
    ADD CONSTRAINT stock_pkey PRIMARY KEY (sku);
ALTER TABLE ONLY rondo_inventory.stock_transfers
    ADD CONSTRAINT stock_transfers_pkey PRIMARY KEY (reference, sku);
ALTER TABLE ONLY rondo_inventory.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_inventory.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_notify.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_notify.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_notify.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_notify.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.gone_webhooks
    ADD CONSTRAINT gone_webhooks_pkey PRIMARY KEY (url_digest);
ALTER TABLE ONLY rondo_notify.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_notify.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (order_id, type, reference);
ALTER TABLE ONLY rondo_notify.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_notify.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.rondo_activity
    ADD CONSTRAINT rondo_activity_pkey PRIMARY KEY (minute);
ALTER TABLE ONLY rondo_notify.rondo_erased
    ADD CONSTRAINT rondo_erased_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY rondo_notify.rondo_journal
    ADD CONSTRAINT rondo_journal_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY rondo_notify.rondo_sending
    ADD CONSTRAINT rondo_sending_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY rondo_notify.rondo_sign_outs
    ADD CONSTRAINT rondo_sign_outs_pkey PRIMARY KEY (session);
ALTER TABLE ONLY rondo_notify.rondo_timers
    ADD CONSTRAINT rondo_timers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_notify.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_order.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_order.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_order.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_order.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (order_id, seq);
ALTER TABLE ONLY rondo_order.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_order.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_order.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_order.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.rondo_activity
    ADD CONSTRAINT rondo_activity_pkey PRIMARY KEY (minute);
ALTER TABLE ONLY rondo_order.rondo_erased
    ADD CONSTRAINT rondo_erased_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY rondo_order.rondo_journal
    ADD CONSTRAINT rondo_journal_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY rondo_order.rondo_sending
    ADD CONSTRAINT rondo_sending_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY rondo_order.rondo_sign_outs
    ADD CONSTRAINT rondo_sign_outs_pkey PRIMARY KEY (session);
ALTER TABLE ONLY rondo_order.rondo_timers
    ADD CONSTRAINT rondo_timers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_order.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.account_movements
    ADD CONSTRAINT account_movements_pkey PRIMARY KEY (reference, customer_id, currency);
ALTER TABLE ONLY rondo_payment.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (customer_id, currency);
ALTER TABLE ONLY rondo_payment.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_payment.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.card_cases
    ADD CONSTRAINT card_cases_pkey PRIMARY KEY (order_id, case_id);
ALTER TABLE ONLY rondo_payment.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_payment.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_payment.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_payment.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_payment.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_payment.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_payment.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.rondo_activity
    ADD CONSTRAINT rondo_activity_pkey PRIMARY KEY (minute);
ALTER TABLE ONLY rondo_payment.rondo_erased
    ADD CONSTRAINT rondo_erased_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY rondo_payment.rondo_journal
    ADD CONSTRAINT rondo_journal_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY rondo_payment.rondo_sending
    ADD CONSTRAINT rondo_sending_pkey PRIMARY KEY (key_hash);
ALTER TABLE ONLY rondo_payment.rondo_sign_outs
    ADD CONSTRAINT rondo_sign_outs_pkey PRIMARY KEY (session);
ALTER TABLE ONLY rondo_payment.rondo_timers
    ADD CONSTRAINT rondo_timers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_payment.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX calls_by_due ON rondo_dispatch.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_dispatch.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_dispatch.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_dispatch.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_dispatch.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_dispatch.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_dispatch.parked USING btree (key, seq);
CREATE INDEX parked_heads_by_due ON rondo_dispatch.parked USING btree (type, due_at) WHERE (NOT follows);
CREATE INDEX parked_heads_to_probe ON rondo_dispatch.parked USING btree (type, probed_at NULLS FIRST, seq DESC) WHERE (NOT follows);
CREATE INDEX rondo_journal_by_key ON rondo_dispatch.rondo_journal USING btree (key);
CREATE INDEX rondo_timers_by_due ON rondo_dispatch.rondo_timers USING btree (due_at);
CREATE INDEX rondo_timers_by_key ON rondo_dispatch.rondo_timers USING btree (key);
CREATE INDEX calls_by_due ON rondo_fraud.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_fraud.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_fraud.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_fraud.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_fraud.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_fraud.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_fraud.parked USING btree (key, seq);
CREATE INDEX parked_heads_by_due ON rondo_fraud.parked USING btree (type, due_at) WHERE (NOT follows);
CREATE INDEX parked_heads_to_probe ON rondo_fraud.parked USING btree (type, probed_at NULLS FIRST, seq DESC) WHERE (NOT follows);
CREATE INDEX rondo_journal_by_key ON rondo_fraud.rondo_journal USING btree (key);
CREATE INDEX rondo_timers_by_due ON rondo_fraud.rondo_timers USING btree (due_at);
CREATE INDEX rondo_timers_by_key ON rondo_fraud.rondo_timers USING btree (key);
CREATE INDEX calls_by_due ON rondo_inventory.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_inventory.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_inventory.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_inventory.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_inventory.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_inventory.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_inventory.parked USING btree (key, seq);
CREATE INDEX parked_heads_by_due ON rondo_inventory.parked USING btree (type, due_at) WHERE (NOT follows);
CREATE INDEX parked_heads_to_probe ON rondo_inventory.parked USING btree (type, probed_at NULLS FIRST, seq DESC) WHERE (NOT follows);
CREATE INDEX rondo_journal_by_key ON rondo_inventory.rondo_journal USING btree (key);
CREATE INDEX rondo_timers_by_due ON rondo_inventory.rondo_timers USING btree (due_at);
CREATE INDEX rondo_timers_by_key ON rondo_inventory.rondo_timers USING btree (key);
CREATE INDEX calls_by_due ON rondo_notify.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_notify.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_notify.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_notify.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_notify.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_notify.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_notify.parked USING btree (key, seq);
CREATE INDEX parked_heads_by_due ON rondo_notify.parked USING btree (type, due_at) WHERE (NOT follows);
CREATE INDEX parked_heads_to_probe ON rondo_notify.parked USING btree (type, probed_at NULLS FIRST, seq DESC) WHERE (NOT follows);
CREATE INDEX rondo_journal_by_key ON rondo_notify.rondo_journal USING btree (key);
CREATE INDEX rondo_timers_by_due ON rondo_notify.rondo_timers USING btree (due_at);
CREATE INDEX rondo_timers_by_key ON rondo_notify.rondo_timers USING btree (key);
CREATE INDEX calls_by_due ON rondo_order.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_order.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_order.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_order.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX orders_ended ON rondo_order.orders USING btree (placed_at, order_id, status, reason, customer_id) WHERE (status = ANY (ARRAY['CONFIRMED'::text, 'CANCELLED'::text]));
CREATE INDEX orders_of_customer ON rondo_order.orders USING btree (customer_id, placed_at) WHERE (status = ANY (ARRAY['CONFIRMED'::text, 'CANCELLED'::text]));
CREATE INDEX orders_open ON rondo_order.orders USING btree (status, deadline) WHERE (status = ANY (ARRAY['PENDING'::text, 'CANCELLING'::text, 'MANUAL_PENDING'::text]));
CREATE INDEX orders_refunding ON rondo_order.orders USING btree (updated_at) WHERE refunding;
CREATE INDEX orders_routed ON rondo_order.orders USING btree (turn_due) WHERE ((progress IS NOT NULL) AND (status = ANY (ARRAY['PENDING'::text, 'CANCELLING'::text, 'MANUAL_PENDING'::text])));
CREATE INDEX orders_waiting ON rondo_order.orders USING btree (turn, turn_due, order_id) WHERE (turn_due IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_order.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_order.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_order.parked USING btree (key, seq);
CREATE INDEX parked_heads_by_due ON rondo_order.parked USING btree (type, due_at) WHERE (NOT follows);
CREATE INDEX parked_heads_to_probe ON rondo_order.parked USING btree (type, probed_at NULLS FIRST, seq DESC) WHERE (NOT follows);
CREATE INDEX rondo_journal_by_key ON rondo_order.rondo_journal USING btree (key);
CREATE INDEX rondo_timers_by_due ON rondo_order.rondo_timers USING btree (due_at);
CREATE INDEX rondo_timers_by_key ON rondo_order.rondo_timers USING btree (key);
CREATE INDEX calls_by_due ON rondo_payment.calls USING btree (due_at);
CREATE INDEX card_cases_open ON rondo_payment.card_cases USING btree (updated_at) WHERE needs_person;
CREATE INDEX dead_letters_by_key ON rondo_payment.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_payment.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_payment.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX ledger_of_customer ON rondo_payment.ledger USING btree (customer_id, id) WHERE (account = 'CUSTOMER'::text);
CREATE INDEX outbox_set_aside ON rondo_payment.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_payment.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_payment.parked USING btree (key, seq);
CREATE INDEX parked_heads_by_due ON rondo_payment.parked USING btree (type, due_at) WHERE (NOT follows);
CREATE INDEX parked_heads_to_probe ON rondo_payment.parked USING btree (type, probed_at NULLS FIRST, seq DESC) WHERE (NOT follows);
CREATE INDEX rondo_journal_by_key ON rondo_payment.rondo_journal USING btree (key);
CREATE INDEX rondo_timers_by_due ON rondo_payment.rondo_timers USING btree (due_at);
CREATE INDEX rondo_timers_by_key ON rondo_payment.rondo_timers USING btree (key);
CREATE CONSTRAINT TRIGGER end_sending AFTER INSERT ON rondo_dispatch.rondo_sending DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION rondo_dispatch.rondo_end_sending();
CREATE TRIGGER mark_follower BEFORE INSERT ON rondo_dispatch.parked FOR EACH ROW EXECUTE FUNCTION rondo_dispatch.parked_mark_follower();
CREATE TRIGGER note_progress BEFORE INSERT OR UPDATE OF step ON rondo_dispatch.replays FOR EACH ROW EXECUTE FUNCTION rondo_dispatch.replays_note_progress();
CREATE TRIGGER promote AFTER DELETE ON rondo_dispatch.parked REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION rondo_dispatch.parked_promote();
CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON rondo_dispatch.consumer FOR EACH ROW EXECUTE FUNCTION rondo_dispatch.consumer_stop_old_copies();
CREATE CONSTRAINT TRIGGER end_sending AFTER INSERT ON rondo_fraud.rondo_sending DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION rondo_fraud.rondo_end_sending();
CREATE TRIGGER mark_follower BEFORE INSERT ON rondo_fraud.parked FOR EACH ROW EXECUTE FUNCTION rondo_fraud.parked_mark_follower();
CREATE TRIGGER note_progress BEFORE INSERT OR UPDATE OF step ON rondo_fraud.replays FOR EACH ROW EXECUTE FUNCTION rondo_fraud.replays_note_progress();
CREATE TRIGGER promote AFTER DELETE ON rondo_fraud.parked REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION rondo_fraud.parked_promote();
CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON rondo_fraud.consumer FOR EACH ROW EXECUTE FUNCTION rondo_fraud.consumer_stop_old_copies();
CREATE CONSTRAINT TRIGGER end_sending AFTER INSERT ON rondo_inventory.rondo_sending DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION rondo_inventory.rondo_end_sending();
CREATE TRIGGER index_movements AFTER INSERT ON rondo_inventory.located_movements REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION rondo_inventory.index_movements();
CREATE TRIGGER index_movements AFTER INSERT ON rondo_inventory.stock_movements REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION rondo_inventory.index_movements();
CREATE TRIGGER index_release AFTER UPDATE ON rondo_inventory.reservations FOR EACH ROW WHEN (((new.status = 'RELEASED'::text) AND (old.status <> 'RELEASED'::text))) EXECUTE FUNCTION rondo_inventory.index_release();
CREATE TRIGGER index_reservations AFTER INSERT ON rondo_inventory.reservations REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION rondo_inventory.index_reservations();
CREATE TRIGGER index_restocks AFTER UPDATE ON rondo_inventory.reservations FOR EACH ROW WHEN ((new.restocks IS NOT NULL)) EXECUTE FUNCTION rondo_inventory.index_restocks();
CREATE TRIGGER index_transfers AFTER INSERT ON rondo_inventory.stock_transfers REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION rondo_inventory.index_transfers();
CREATE TRIGGER mark_follower BEFORE INSERT ON rondo_inventory.parked FOR EACH ROW EXECUTE FUNCTION rondo_inventory.parked_mark_follower();
CREATE TRIGGER note_progress BEFORE INSERT OR UPDATE OF step ON rondo_inventory.replays FOR EACH ROW EXECUTE FUNCTION rondo_inventory.replays_note_progress();
CREATE TRIGGER promote AFTER DELETE ON rondo_inventory.parked REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION rondo_inventory.parked_promote();
CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON rondo_inventory.consumer FOR EACH ROW EXECUTE FUNCTION rondo_inventory.consumer_stop_old_copies();
CREATE CONSTRAINT TRIGGER end_sending AFTER INSERT ON rondo_notify.rondo_sending DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION rondo_notify.rondo_end_sending();
CREATE TRIGGER mark_follower BEFORE INSERT ON rondo_notify.parked FOR EACH ROW EXECUTE FUNCTION rondo_notify.parked_mark_follower();
CREATE TRIGGER note_progress BEFORE INSERT OR UPDATE OF step ON rondo_notify.replays FOR EACH ROW EXECUTE FUNCTION rondo_notify.replays_note_progress();
CREATE TRIGGER promote AFTER DELETE ON rondo_notify.parked REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION rondo_notify.parked_promote();
CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON rondo_notify.consumer FOR EACH ROW EXECUTE FUNCTION rondo_notify.consumer_stop_old_copies();
CREATE CONSTRAINT TRIGGER end_sending AFTER INSERT ON rondo_order.rondo_sending DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION rondo_order.rondo_end_sending();
CREATE TRIGGER mark_follower BEFORE INSERT ON rondo_order.parked FOR EACH ROW EXECUTE FUNCTION rondo_order.parked_mark_follower();
CREATE TRIGGER note_progress BEFORE INSERT OR UPDATE OF step ON rondo_order.replays FOR EACH ROW EXECUTE FUNCTION rondo_order.replays_note_progress();
CREATE TRIGGER promote AFTER DELETE ON rondo_order.parked REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION rondo_order.parked_promote();
CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON rondo_order.consumer FOR EACH ROW EXECUTE FUNCTION rondo_order.consumer_stop_old_copies();
CREATE CONSTRAINT TRIGGER end_sending AFTER INSERT ON rondo_payment.rondo_sending DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION rondo_payment.rondo_end_sending();
CREATE TRIGGER mark_follower BEFORE INSERT ON rondo_payment.parked FOR EACH ROW EXECUTE FUNCTION rondo_payment.parked_mark_follower();
CREATE TRIGGER note_progress BEFORE INSERT OR UPDATE OF step ON rondo_payment.replays FOR EACH ROW EXECUTE FUNCTION rondo_payment.replays_note_progress();
CREATE TRIGGER promote AFTER DELETE ON rondo_payment.parked REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION rondo_payment.parked_promote();
CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON rondo_payment.consumer FOR EACH ROW EXECUTE FUNCTION rondo_payment.consumer_stop_old_copies();
