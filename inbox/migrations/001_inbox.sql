CREATE TYPE inbox_status AS ENUM ('APPLIED', 'WAITING', 'DEAD');

-- One row for each message, by a hash of its source and id. The position is that
-- of its latest copy, so that pruning can tell when the topic has dropped them all.
CREATE TABLE inbox (
    id        uuid PRIMARY KEY,
    at        timestamptz NOT NULL, -- when it was last handled
    "offset"  bigint NOT NULL,
    partition int NOT NULL,
    status    inbox_status NOT NULL,
    topic     text NOT NULL,
    copies    int NOT NULL DEFAULT 1
);

-- Compensations that took effect. Never pruned.
CREATE TABLE tokens (
    token text COLLATE "C" PRIMARY KEY,
    at    timestamptz NOT NULL DEFAULT now()
);

-- WAITING messages. Only the oldest of each key is tried.
CREATE TABLE parked (
    id          uuid PRIMARY KEY,
    seq         bigint GENERATED ALWAYS AS IDENTITY,
    key         text COLLATE "C" NOT NULL,
    type        text NOT NULL,
    topic       text NOT NULL,
    partition   int NOT NULL,
    "offset"    bigint NOT NULL,
    record_time timestamptz NOT NULL,
    record_key  bytea,
    value       bytea,
    headers     bytea NOT NULL,
    attempts    int NOT NULL,
    last_error  text NOT NULL,
    parked_at   timestamptz NOT NULL DEFAULT now(),
    due_at      timestamptz NOT NULL,
    probed_at   timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

CREATE INDEX parked_by_key ON parked (key, seq);
CREATE INDEX parked_by_due ON parked (due_at);

-- Types whose messages are parked untried, because most of them were failing.
CREATE TABLE breakers (
    type       text PRIMARY KEY,
    last_error text NOT NULL,
    opened_at  timestamptz NOT NULL DEFAULT now(),
    probe_at   timestamptz NOT NULL DEFAULT now()
);

-- The manual queue. Rows are never deleted.
CREATE TABLE dead_letters (
    id                uuid PRIMARY KEY,
    inbox_id          uuid NOT NULL,
    status            text NOT NULL DEFAULT 'PENDING',
    key               text COLLATE "C" NOT NULL,
    type              text COLLATE "C" NOT NULL,
    idempotency_key   text NOT NULL,
    attempts          int NOT NULL,
    error_class       text COLLATE "C" NOT NULL,
    cause             text COLLATE "C" NOT NULL, -- the error without its particulars
    held_amount       bigint NOT NULL,
    held_currency     text COLLATE "C" NOT NULL,
    held_units        bigint NOT NULL,
    worker_version    text NOT NULL,
    first_failed_at   timestamptz NOT NULL,
    created_at        timestamptz NOT NULL DEFAULT now(),
    last_failed_at    timestamptz NOT NULL DEFAULT now(),
    closed_at         timestamptz,
    owner             text NOT NULL DEFAULT '',
    reason            text NOT NULL DEFAULT '',
    redrives          int NOT NULL DEFAULT 0,
    redrive_at        timestamptz, -- set while a redrive is asked for
    topic             text NOT NULL,
    partition         int NOT NULL,
    "offset"          bigint NOT NULL,
    record_time       timestamptz NOT NULL,
    last_error        text NOT NULL,
    stack             text NOT NULL,
    record_key        bytea,
    value             bytea,
    headers           bytea NOT NULL,
    corrected_value   bytea,
    corrected_headers bytea,
    CONSTRAINT known_status CHECK (status IN ('PENDING', 'RESOLVED', 'ABANDONED')),
    CONSTRAINT closed_unless_pending CHECK ((status = 'PENDING') = (closed_at IS NULL))
);

CREATE INDEX dead_letters_by_key ON dead_letters (key);
CREATE INDEX dead_letters_pending ON dead_letters (created_at) WHERE status = 'PENDING';
CREATE INDEX dead_letters_to_redrive ON dead_letters (redrive_at) WHERE redrive_at IS NOT NULL;

CREATE TABLE dead_letter_actions (
    letter uuid NOT NULL,
    seq    bigint GENERATED ALWAYS AS IDENTITY,
    at     timestamptz NOT NULL DEFAULT now(),
    actor  text NOT NULL,
    action text NOT NULL,
    note   text NOT NULL,
    PRIMARY KEY (letter, seq)
);

-- Previewed redrives, with each letter's count of redrives at the time.
CREATE TABLE selections (
    id         text PRIMARY KEY,
    letters    uuid[] NOT NULL,
    redrives   int[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
