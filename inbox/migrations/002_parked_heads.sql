-- Only the oldest parked message of a key is tried. Marking the others keeps them out of every poll.
-- Triggers keep the mark, so that it stays true when a worker of format 1 parks or unparks.
ALTER TABLE parked ADD COLUMN follows boolean NOT NULL DEFAULT false;

UPDATE parked p SET follows = true WHERE EXISTS (SELECT FROM parked earlier WHERE earlier.key = p.key AND earlier.seq < p.seq);

CREATE FUNCTION parked_mark_follower() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM parked WHERE key = NEW.key);
    RETURN NEW;
END $$;

CREATE FUNCTION parked_promote() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;

CREATE TRIGGER mark_follower BEFORE INSERT ON parked FOR EACH ROW EXECUTE FUNCTION parked_mark_follower();
CREATE TRIGGER promote AFTER DELETE ON parked REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION parked_promote();

CREATE INDEX parked_heads_by_due ON parked (type, due_at) WHERE NOT follows;
CREATE INDEX parked_heads_to_probe ON parked (type, probed_at NULLS FIRST, seq DESC) WHERE NOT follows;

-- For a consumer's own SQL: the keys that have a message waiting for a retry.
CREATE VIEW parked_keys AS SELECT key FROM parked WHERE NOT follows;
