ALTER TABLE rondo_dead_letters
    -- How many later records or calls of its key have gone ahead of it.
    ADD COLUMN overtaken bigint NOT NULL DEFAULT 0,
    -- Whether the redrive that is asked for may go over them.
    ADD COLUMN insisted boolean NOT NULL DEFAULT false;

-- Who gave the message up, and why. A worker then makes it a dead letter.
ALTER TABLE rondo_parked ADD COLUMN given_up text NOT NULL DEFAULT '';

-- The keys that format 2 cut short, which each worker looks for at its start.
CREATE INDEX rondo_parked_cut_keys ON rondo_parked (seq) WHERE key LIKE '%…' AND octet_length(key) > 200;
