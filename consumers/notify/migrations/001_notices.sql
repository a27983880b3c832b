-- One row for each outcome, so that none is announced twice under another message id. Never pruned.
CREATE TABLE notices (
    order_id  text COLLATE "C",
    type      text COLLATE "C",
    reference text COLLATE "C", -- of a return
    at        timestamptz NOT NULL DEFAULT now(),
    sent_at   timestamptz,
    PRIMARY KEY (order_id, type, reference)
);
