-- The keys that open transactions have sent. A second transaction's insert waits until the first has ended, so a
-- key's outbox ids are in the order of their commits. Advisory locks would fill PostgreSQL's lock table in a bulk send.
CREATE UNLOGGED TABLE rondo_sending (key_hash bigint PRIMARY KEY)
    WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

-- By its position, so that a serializable caller reads nothing that others write.
CREATE FUNCTION rondo_end_sending() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET enable_seqscan = off AS $$
BEGIN
    DELETE FROM rondo_sending WHERE ctid = NEW.ctid;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER end_sending AFTER INSERT ON rondo_sending
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION rondo_end_sending();

-- A header's name or value, after its length as a varint. events.Headers reads it.
CREATE FUNCTION rondo_pack(part text) RETURNS bytea LANGUAGE plpgsql STABLE AS $$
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

-- Writes a record to the outbox, in the caller's transaction. The caller needs no right to any table.
CREATE FUNCTION send(topic text, key text, value bytea, headers jsonb DEFAULT '{}') RETURNS void
LANGUAGE plpgsql SECURITY DEFINER AS $$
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
END $$;

-- These run with their owner's rights, so no table or function of the caller's may stand in for one of ours.
DO $$
BEGIN
    EXECUTE format('ALTER FUNCTION send(text, text, bytea, jsonb) SET search_path = %I, pg_temp', current_schema());
    EXECUTE format('ALTER FUNCTION rondo_end_sending() SET search_path = %I, pg_temp', current_schema());
END $$;

REVOKE ALL ON FUNCTION send(text, text, bytea, jsonb), rondo_pack(text), rondo_end_sending() FROM PUBLIC;
