-- What each copy waited for at its last heartbeat.
ALTER TABLE workers ADD COLUMN waits json;

ALTER TABLE replays
    ADD COLUMN ranges json, -- as they were asked for
    ADD COLUMN moved_at timestamptz NOT NULL DEFAULT now();

-- A trigger keeps both, so that they are true whichever version asks for a replay or runs it.
CREATE FUNCTION replays_note_progress() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        NEW.ranges = NEW.remaining;
    END IF;
    NEW.moved_at = now();
    RETURN NEW;
END $$;

CREATE TRIGGER note_progress BEFORE INSERT OR UPDATE OF step ON replays FOR EACH ROW EXECUTE FUNCTION replays_note_progress();

-- What all copies did in each recent minute. These names have a prefix, as a consumer's own tables share the schema.
CREATE TABLE rondo_activity (
    minute  timestamptz PRIMARY KEY,
    handled bigint NOT NULL,
    failed  bigint NOT NULL,
    dead    bigint NOT NULL,
    waiting boolean NOT NULL
) WITH (fillfactor = 50);

-- What people did to the consumer, where no other table tells.
CREATE TABLE rondo_deeds (
    at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    actor  text NOT NULL,
    action text NOT NULL,
    note   text NOT NULL,
    key    text NOT NULL,
    replay bigint NOT NULL
);
