-- What the step knows of each order. The record is json, as jsonb refuses some valid results.
CREATE TABLE turns (
    order_id   text COLLATE "C" PRIMARY KEY,
    status     text NOT NULL,
    record     json NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now(),
    owes_undo  boolean NOT NULL DEFAULT false -- it was refused, and its endpoint may still hold something
);
