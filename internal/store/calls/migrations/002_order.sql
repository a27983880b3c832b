ALTER TABLE calls RENAME TO rondo_calls;
ALTER TABLE calls_pkey RENAME TO rondo_calls_pkey;
ALTER TABLE calls_by_due RENAME TO rondo_calls_by_due;

-- A call that waits for an earlier one of its key is due at infinity.
ALTER TABLE rondo_calls
    ADD COLUMN seq bigint GENERATED ALWAYS AS IDENTITY,
    ADD COLUMN in_flight boolean NOT NULL DEFAULT false,
    ADD COLUMN answered boolean NOT NULL DEFAULT false, -- its reply could not be stored yet, and holds its key's timers
    ADD COLUMN withdrawn boolean NOT NULL DEFAULT false,
    ADD COLUMN given_up text NOT NULL DEFAULT '';       -- by whom and why; a worker then makes it a dead letter

CREATE INDEX rondo_calls_by_key ON rondo_calls (key, seq);
CREATE INDEX rondo_calls_untried ON rondo_calls (due_at) WHERE attempts = 0;
