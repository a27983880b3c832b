-- What a consumer did with each key, for `rondo explain`. The name has a prefix, as a consumer's own tables share the schema.
CREATE TABLE rondo_journal (
    seq          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    repeat       boolean NOT NULL, -- its effect had happened under another id
    key          text COLLATE "C" NOT NULL,
    type         text NOT NULL,
    source       text NOT NULL,
    message_id   text NOT NULL,
    causation_id text NOT NULL,
    effects      json
);

CREATE INDEX rondo_journal_by_key ON rondo_journal (key);
