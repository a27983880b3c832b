-- Requests that a worker count what a replay would do. Whoever asks deletes the row.
CREATE TABLE rondo_previews (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ranges    json NOT NULL,
    key       text NOT NULL,
    rebuild   boolean NOT NULL,
    wanted_at timestamptz NOT NULL DEFAULT now(), -- renewed for as long as someone waits for it
    worker    text,
    read      bigint NOT NULL DEFAULT 0,
    result    json,
    error     text NOT NULL DEFAULT ''
);
