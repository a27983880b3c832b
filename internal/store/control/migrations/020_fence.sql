-- Every name of Rondo's has a prefix, so that none hides a table of the user's from a handler.
DROP FUNCTION consumer_stop_old_copies CASCADE;
UPDATE consumer SET halt = '' WHERE old_copies = 'stopped' AND halt LIKE 'this version is too old%';
ALTER TABLE consumer RENAME TO rondo_consumer;
ALTER TABLE workers RENAME TO rondo_workers;
ALTER TABLE checkpoints RENAME TO rondo_checkpoints;
ALTER TABLE skips RENAME TO rondo_skips;
ALTER TABLE replays RENAME TO rondo_replays;
ALTER TABLE rondo_deeds RENAME TO rondo_audit;
-- Renaming a table leaves its indexes and sequences, whose names a user's table would ask for.
DO $$
DECLARE
    old text;
BEGIN
    FOREACH old IN ARRAY '{consumer_pkey, workers_pkey, checkpoints_pkey, skips_pkey, skips_id_seq, replays_pkey, replays_id_seq}'::text[] LOOP
        EXECUTE format('ALTER TABLE %I RENAME TO %I', old, 'rondo_' || old);
    END LOOP;
END $$;

ALTER TABLE rondo_consumer
    DROP COLUMN old_copies,
    DROP COLUMN bundles,
    -- The fence: a worker of an older format stops before its next effect.
    ADD COLUMN oldest_format int NOT NULL DEFAULT 3,
    -- Set if it was in use under format 1 or 2, whose inbox ids differ, and which accepted more.
    ADD COLUMN upgraded_at timestamptz,
    -- Set in a copy of another deployment's database.
    ADD COLUMN copied_at timestamptz;
UPDATE rondo_consumer SET upgraded_at = clock_timestamp();
DELETE FROM rondo_workers;
ALTER TABLE rondo_workers DROP COLUMN format;

-- Workers of formats 1 and 2 do not know the fence, so the names that they use first are left to stop them.
CREATE FUNCTION rondo_too_old() RETURNS text LANGUAGE sql IMMUTABLE
RETURN 'this worker is too old for its schema, which a newer version has migrated: replace it with that version';

-- Refuses such a worker, and a handler that may mean a table of its own.
CREATE FUNCTION rondo_refuse(name text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF coalesce(current_setting('rondo.format', true), '') = '' THEN
        RAISE system_error USING MESSAGE = rondo_too_old();
    END IF;
    RAISE ambiguous_alias USING MESSAGE = format('%1$I is a name of Rondo''s in this schema; for your own table write public.%1$I', name);
END $$;

DO $$
DECLARE
    old_worker CONSTANT text = $q$ coalesce(current_setting('rondo.format', true), '') = '' $q$;
BEGIN
    CREATE VIEW migrations AS SELECT name, applied_at FROM rondo_migrations WHERE rondo_refuse('migrations');
    IF EXISTS (SELECT FROM rondo_consumer) THEN
        -- A halt, unlike an error, also makes a running worker leave its group.
        EXECUTE 'CREATE VIEW consumer AS SELECT name, kinds, rebuildable, skips_history, started_at, paused_at, paused_by, pause_reason,
            rondo_too_old() AS halt, prefix, cluster, deployment, false AS bundles, has_erased
            FROM rondo_consumer WHERE' || old_worker || 'OR rondo_refuse(''consumer'')';
        EXECUTE 'CREATE VIEW checkpoints AS SELECT DISTINCT topic, partition, next, at
            FROM rondo_checkpoints WHERE' || old_worker || 'OR rondo_refuse(''checkpoints'')';
        GRANT SELECT ON consumer, checkpoints TO PUBLIC;
    END IF;
    GRANT SELECT ON migrations TO PUBLIC;
END $$;

-- Logical replication refuses to change a table that has no key.
ALTER TABLE rondo_audit REPLICA IDENTITY FULL;
ALTER TABLE rondo_erasure_key REPLICA IDENTITY FULL;
