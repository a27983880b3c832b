-- The places that hold stock. New orders prefer the lowest priority.
CREATE TABLE locations (
    location text COLLATE "C" PRIMARY KEY,
    priority bigint NOT NULL,
    closed   boolean NOT NULL
);
INSERT INTO locations VALUES ('default', 10, false);

-- How each location stood after each change. Never pruned.
CREATE TABLE location_changes (
    location  text COLLATE "C",
    reference text COLLATE "C",
    priority  bigint NOT NULL,
    closed    boolean NOT NULL,
    actor     text NOT NULL,
    at        timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (location, reference)
);

-- A SKU keeps one row, and so one lock, and its counters are the totals. The new column has the counters
-- of each location, by name. It is null for as long as the SKU has been only at the default one.
ALTER TABLE stock
    ADD COLUMN locations jsonb,
    ADD CONSTRAINT no_location_oversold
        CHECK (locations IS NULL OR owing OR NOT locations @? '$.*.available ? (@ < 0)') NOT VALID,
    ADD CONSTRAINT no_location_negative
        CHECK (locations IS NULL OR NOT locations @? '$.* ? (@.reserved < 0 || @.sold < 0 || @.removed < 0)') NOT VALID;

CREATE VIEW located_stock AS
    SELECT sku, 'default'::text COLLATE "C" AS location, available, reserved, sold, removed FROM stock WHERE locations IS NULL
    UNION ALL
    SELECT sku, place.key COLLATE "C", level.*
    FROM stock, jsonb_each(locations) AS place,
        jsonb_to_record(place.value) AS level (available bigint, reserved bigint, sold bigint, removed bigint);

ALTER TABLE reservations
    ADD COLUMN allocation json, -- null if the shop had one site
    ADD COLUMN refusal text NOT NULL DEFAULT '';

-- stock_movements must keep its key for released workers, so it has those of the default location, and this the rest.
CREATE TABLE located_movements (
    LIKE stock_movements INCLUDING DEFAULTS INCLUDING CONSTRAINTS,
    location text COLLATE "C" CHECK (location <> 'default'),
    PRIMARY KEY (reference, sku, location)
);

CREATE VIEW movements AS
    SELECT reference, sku, 'default'::text COLLATE "C" AS location, kind, asked, change, reason, actor, refusal, at
    FROM stock_movements
    UNION ALL
    SELECT reference, sku, location, kind, asked, change, reason, actor, refusal, at FROM located_movements;

-- Moves between two locations, and those that were refused. Never pruned.
CREATE TABLE stock_transfers (
    reference   text COLLATE "C",
    sku         text COLLATE "C",
    quantity    bigint NOT NULL,
    source      text COLLATE "C" NOT NULL,
    destination text COLLATE "C" NOT NULL,
    reason      text NOT NULL,
    actor       text NOT NULL,
    refusal     text NOT NULL,
    at          timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (reference, sku)
);
