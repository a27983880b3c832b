-- What people decided by sending a message. The id is that message's in the inbox.
CREATE TABLE rondo_decisions (
    id        uuid PRIMARY KEY,
    key       text COLLATE "C" NOT NULL,
    subject   text COLLATE "C" NOT NULL,
    type      text NOT NULL,
    action    text NOT NULL,
    actor     text NOT NULL,
    note      text NOT NULL,
    at        timestamptz NOT NULL,
    state     text NOT NULL CHECK (state IN ('waiting', 'taken', 'overruled', 'failed')),
    why       text NOT NULL DEFAULT '',
    judged_at timestamptz,
    -- Where the message is, if a tool sent it.
    topic     text,
    partition int,
    "offset"  bigint
);

CREATE INDEX rondo_decisions_by_key ON rondo_decisions (key);
CREATE INDEX rondo_decisions_by_time ON rondo_decisions (at);
