-- Requests to other systems: committed with their cause, then leased, made, and deleted with their reply's effect.
CREATE TABLE calls (
    id         uuid PRIMARY KEY,
    key        text COLLATE "C" NOT NULL,
    type       text NOT NULL,
    value      bytea NOT NULL,
    headers    bytea NOT NULL,
    redriven   boolean NOT NULL, -- its dead letter stays pending until the call ends
    attempts   int NOT NULL DEFAULT 0,
    last_error text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now(),
    due_at     timestamptz NOT NULL DEFAULT now() -- while it is being made, the end of the lease
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

CREATE INDEX calls_by_due ON calls (due_at);
