CREATE TABLE outbox (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic      text NOT NULL, -- without the prefix
    key        bytea,
    value      bytea,
    headers    bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- A row that the broker refused is set aside until retry_at.
    refusal    text,
    retry_at   timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

CREATE INDEX outbox_set_aside ON outbox (retry_at) WHERE retry_at IS NOT NULL;

-- How far the relay had written, hour by hour. In a restored database it tells
-- where the announcements that the backup lacks can begin.
CREATE TABLE published (
    topic     text,
    partition int,
    hour      timestamptz,
    next      bigint NOT NULL,
    at        timestamptz NOT NULL,
    PRIMARY KEY (topic, partition, hour)
) WITH (fillfactor = 50);
