-- One row for each order. Amounts are in minor units.
CREATE TABLE grants (
    order_id    text PRIMARY KEY,
    customer_id text NOT NULL,
    paid        bigint NOT NULL,
    refunded    bigint NOT NULL DEFAULT 0,
    granted     bigint NOT NULL,
    -- Worked out from all refunds together, so that rounding leaves nothing after the last.
    points      bigint GENERATED ALWAYS AS (granted - div(granted::numeric * refunded, greatest(paid, 1))) STORED,
    CONSTRAINT no_more_back_than_granted CHECK (points BETWEEN 0 AND granted)
);

CREATE VIEW balances AS SELECT customer_id, sum(points)::bigint AS points FROM grants GROUP BY customer_id;
