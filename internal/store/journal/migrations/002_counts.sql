ALTER TABLE rondo_journal
    ADD COLUMN position text, -- of its record
    ADD COLUMN build text;    -- of the worker; null under format 2

-- How many messages of each key and type have been sent, by the id of the first. For a call, a digest of its content.
CREATE TABLE rondo_sent (id uuid PRIMARY KEY, count bigint NOT NULL) WITH (fillfactor = 80);

-- Counts more messages, and returns the totals. Applications call it too, with no right to a table.
-- Format 2 kept no count, but its journal tells whether a first message went out.
CREATE FUNCTION rondo_count_sent(ids uuid[], keys text[], types text[], counts bigint[]) RETURNS SETOF rondo_sent
LANGUAGE sql SECURITY DEFINER SET enable_seqscan = off
BEGIN ATOMIC
    INSERT INTO rondo_sent AS sent
    SELECT id, more + CASE WHEN (SELECT upgraded_at IS NULL FROM rondo_consumer) OR EXISTS (SELECT FROM rondo_sent s WHERE s.id = u.id) THEN 0
        ELSE (EXISTS (SELECT FROM rondo_journal j WHERE j.key = u.key COLLATE "C" AND build IS NULL
            AND effects::jsonb @> jsonb_build_array(jsonb_build_object('action', 'emitted', 'type', u.type))))::int END
    FROM unnest(ids, keys, types, counts) AS u (id, key, type, more) ORDER BY id
    ON CONFLICT (id) DO UPDATE SET count = sent.count + excluded.count
    RETURNING sent.id, sent.count;
END;
