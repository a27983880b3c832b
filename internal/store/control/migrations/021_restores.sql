-- Each transaction that leads to a publish or a call adds one to a slot. The count goes to Kafka first,
-- so a database with a lower one has been restored. Slot -1 never changes: a restore in place gives it a new xmin.
CREATE TABLE rondo_commits (slot int PRIMARY KEY, count bigint NOT NULL) WITH (fillfactor = 20);
INSERT INTO rondo_commits VALUES (-1, 0);

ALTER TABLE rondo_checkpoints
    -- These show a log that was cut back, and a topic that was made anew.
    ADD COLUMN epoch int NOT NULL DEFAULT -1,
    ADD COLUMN topic_id uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
    -- Another program applied the records before it, so the inbox does not know them.
    ADD COLUMN floor bigint NOT NULL DEFAULT 0;

ALTER TABLE rondo_consumer
    -- How many partitions of each topic its keys are placed among. Adding partitions would otherwise reorder a key.
    ADD COLUMN widths jsonb NOT NULL DEFAULT '{}',
    ADD COLUMN outbox_held_until timestamptz,
    -- A request that a worker carry out `rondo recover`, and what came of the last one.
    ADD COLUMN recovery text NOT NULL DEFAULT '',
    ADD COLUMN recovery_report text NOT NULL DEFAULT '',
    -- After a recovery, the offsets to reach before its tables are whole again.
    ADD COLUMN catch_up json;
