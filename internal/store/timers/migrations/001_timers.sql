-- Messages that a consumer has asked to be handed later. The name has a prefix, as a consumer's own tables share the schema.
CREATE TABLE rondo_timers (
    id      uuid PRIMARY KEY, -- derived from the key, the type and the identity
    firing  uuid NOT NULL,    -- new each time it is set
    key     text COLLATE "C" NOT NULL,
    type    text NOT NULL,
    value   bytea NOT NULL,
    headers bytea NOT NULL,
    set_at  timestamptz NOT NULL DEFAULT now(),
    due_at  timestamptz NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

CREATE INDEX rondo_timers_by_due ON rondo_timers (due_at);
CREATE INDEX rondo_timers_by_key ON rondo_timers (key);
