ALTER TABLE outbox RENAME TO rondo_outbox;
ALTER TABLE outbox_pkey RENAME TO rondo_outbox_pkey;
ALTER TABLE outbox_id_seq RENAME TO rondo_outbox_id_seq;
ALTER TABLE published RENAME TO rondo_published;
ALTER TABLE published_pkey RENAME TO rondo_published_pkey;

-- Applications have the right to insert under this name. In a worker, only a statement that names the schema may use it.
DO $$
DECLARE
    granted record;
BEGIN
    EXECUTE format('CREATE VIEW outbox AS SELECT * FROM rondo_outbox
        WHERE CASE WHEN current_schema() = %1$L AND strpos(current_query(), %1$L) = 0 THEN rondo_refuse(''outbox'') ELSE true END
        WITH CHECK OPTION', current_schema());
    FOR granted IN SELECT (aclexplode(relacl)).* FROM pg_class WHERE oid = 'rondo_outbox'::regclass LOOP
        IF granted.privilege_type IN ('INSERT', 'SELECT') THEN
            EXECUTE format('GRANT %s ON outbox TO %s', granted.privilege_type, coalesce(nullif(granted.grantee, 0)::regrole::text, 'PUBLIC'));
        END IF;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION send(topic text, key text, value bytea, headers jsonb DEFAULT '{}') RETURNS void
LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    max_bytes CONSTANT int = 900 * 1024; -- events.MaxRecordBytes, counted as Record.Size counts
    key_bytes CONSTANT bytea = convert_to(key, 'UTF8');
    allowed   CONSTANT jsonb = (SELECT publishes FROM rondo_consumer);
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
    -- Delivery is at least once, so a reader needs an id by which to drop a copy.
    IF NOT coalesce(headers ?| '{ce_id, rondo_id}', false) THEN
        packed = packed || '\x08'::bytea || 'rondo_id'::bytea || '\x24'::bytea || convert_to(gen_random_uuid()::text, 'UTF8');
    END IF;

    IF key IS NOT NULL THEN
        INSERT INTO rondo_sending VALUES (hashtextextended(key, 0)) ON CONFLICT DO NOTHING;
    END IF;
    INSERT INTO rondo_outbox (topic, key, value, headers) VALUES (send.topic, key_bytes, send.value, packed);
    -- As outbox.Notify does. A transaction that has notified cannot be prepared for a two-phase commit.
    PERFORM pg_notify(current_schema(), '')
    WHERE current_setting('max_prepared_transactions') = '0' AND pg_try_advisory_xact_lock(hashtext(current_schema()));
END $$;

DO $$
BEGIN
    EXECUTE format('ALTER FUNCTION send(text, text, bytea, jsonb) SET search_path = %I, pg_temp', current_schema());
END $$;
