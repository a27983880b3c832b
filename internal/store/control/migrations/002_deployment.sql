ALTER TABLE consumer
    -- The topics that it writes, without the prefix.
    ADD COLUMN publishes json NOT NULL DEFAULT '[]',
    -- Where the schema belongs. Each is empty until it is known.
    ADD COLUMN prefix text NOT NULL DEFAULT '',
    ADD COLUMN cluster text NOT NULL DEFAULT '',
    -- Names the deployment to other systems. It outlasts a move to another cluster.
    ADD COLUMN deployment text NOT NULL DEFAULT '';

-- For a consumer's own SQL: when its first worker started.
CREATE VIEW first_start AS SELECT started_at FROM consumer;
