ALTER TABLE rondo_workers
    -- What the instance handles, and since when any instance has handled just that.
    ADD COLUMN kinds jsonb NOT NULL DEFAULT '[]',
    ADD COLUMN kinds_since timestamptz NOT NULL DEFAULT now(),
    ADD COLUMN stopped boolean NOT NULL DEFAULT false;

-- The types that were read and that no handler took.
CREATE TABLE rondo_skipped_types (
    topic   text,
    type    text,
    count   bigint NOT NULL,
    last_at timestamptz NOT NULL,
    PRIMARY KEY (topic, type)
) WITH (fillfactor = 50);
