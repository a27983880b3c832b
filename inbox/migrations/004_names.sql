ALTER TABLE inbox RENAME TO rondo_inbox;
ALTER TABLE tokens RENAME TO rondo_tokens;
ALTER TABLE parked RENAME TO rondo_parked;
ALTER TABLE breakers RENAME TO rondo_breakers;
ALTER TABLE dead_letters RENAME TO rondo_dead_letters;
ALTER TABLE dead_letter_actions RENAME TO rondo_dead_letter_actions;
ALTER TABLE selections RENAME TO rondo_selections;
ALTER TYPE inbox_status RENAME TO rondo_inbox_status;
DO $$
DECLARE
    old text;
BEGIN
    FOREACH old IN ARRAY '{inbox_pkey, tokens_pkey, parked_pkey, parked_seq_seq, breakers_pkey, dead_letters_pkey, dead_letters_by_key,
            dead_letters_pending, dead_letter_actions_pkey, dead_letter_actions_seq_seq, selections_pkey}'::text[] LOOP
        EXECUTE format('ALTER TABLE %I RENAME TO %I', old, 'rondo_' || old);
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION parked_mark_follower() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    NEW.follows = EXISTS (SELECT FROM rondo_parked WHERE key = NEW.key);
    RETURN NEW;
END $$;

CREATE OR REPLACE FUNCTION parked_promote() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE rondo_parked SET follows = false WHERE follows AND id = ANY(ARRAY(
        SELECT (SELECT id FROM rondo_parked WHERE key = freed.key ORDER BY seq LIMIT 1) FROM (SELECT DISTINCT key FROM gone) AS freed));
    RETURN NULL;
END $$;
