-- One row: what this consumer reads, and whether it may run.
CREATE TABLE consumer (
    name          text PRIMARY KEY,
    kinds         json NOT NULL,
    rebuildable   boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at    timestamptz, -- the first start of a worker
    paused_at     timestamptz,
    paused_by     text NOT NULL DEFAULT '',
    pause_reason  text NOT NULL DEFAULT '',
    halt          text NOT NULL DEFAULT '' -- why going on could lose or double an effect
);

CREATE TABLE workers (
    id      text PRIMARY KEY,
    version text NOT NULL,
    seen_at timestamptz NOT NULL
);

-- The next offset of each partition, committed with the effects of those before it.
CREATE TABLE checkpoints (
    topic     text,
    partition int,
    next      bigint NOT NULL,
    at        timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (topic, partition)
) WITH (fillfactor = 20);

-- Records that a person chose to leave unread.
CREATE TABLE skips (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic       text NOT NULL,
    partition   int NOT NULL,
    from_offset bigint NOT NULL,
    to_offset   bigint NOT NULL, -- exclusive
    actor       text NOT NULL,
    at          timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE replays (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    state        text NOT NULL DEFAULT 'RUNNING',
    remaining    json NOT NULL, -- the ranges still to read
    step         bigint NOT NULL DEFAULT 0,
    key          text NOT NULL,
    rebuild      boolean NOT NULL,
    rate         int NOT NULL,
    total        bigint NOT NULL,
    counts       json NOT NULL DEFAULT '{}',
    error        text NOT NULL DEFAULT '',
    requested_by text NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT now(),
    worker       text,
    CONSTRAINT known_state CHECK (state IN ('RUNNING', 'DONE', 'CANCELLED', 'FAILED'))
);
