CREATE TABLE stock (
    sku       text COLLATE "C" PRIMARY KEY,
    available bigint NOT NULL,
    reserved  bigint NOT NULL,
    sold      bigint NOT NULL,
    removed   bigint NOT NULL,
    -- Set while a recovery has adopted a reservation before the delivery that covered it.
    owing     boolean NOT NULL DEFAULT false,
    CONSTRAINT never_oversold CHECK (available >= 0 OR owing),
    CONSTRAINT counts_not_negative CHECK (reserved >= 0 AND sold >= 0 AND removed >= 0)
) WITH (fillfactor = 40);

CREATE TABLE reservations (
    order_id   text COLLATE "C" PRIMARY KEY,
    status     text NOT NULL,
    items      json,
    short      json,
    resolution json,
    restocks   json,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    CONSTRAINT known_status CHECK (status IN ('RESERVED', 'REJECTED', 'SOLD', 'RELEASED', 'SETTLED_OUTSIDE', 'WRITTEN_OFF'))
);

-- Changes to the available units that no order caused, and those that were refused. Never pruned.
CREATE TABLE stock_movements (
    reference text COLLATE "C",
    sku       text COLLATE "C",
    kind      text NOT NULL,
    asked     bigint NOT NULL,
    change    bigint NOT NULL,
    reason    text NOT NULL,
    actor     text NOT NULL,
    refusal   text NOT NULL,
    at        timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (reference, sku),
    CONSTRAINT known_kind CHECK (kind IN ('delivery', 'adjustment', 'count'))
);
