CREATE TABLE orders (
    order_id    text COLLATE "C" PRIMARY KEY,
    status      text NOT NULL,
    awaiting    text NOT NULL,
    reason      text NOT NULL,
    customer_id text COLLATE "C" NOT NULL,
    currency    text NOT NULL,
    total       bigint NOT NULL, -- in minor units
    digest      uuid NOT NULL,
    content     json, -- null once it is archived
    returns     json,
    refunding   boolean NOT NULL DEFAULT false, -- one of the returns is
    deadline    timestamptz NOT NULL,
    placed_at   timestamptz NOT NULL,
    updated_at  timestamptz NOT NULL,
    CONSTRAINT known_status CHECK (status IN ('PENDING', 'CONFIRMED', 'CANCELLING', 'CANCELLED', 'MANUAL_PENDING')),
    CONSTRAINT awaits_while_undoing CHECK ((awaiting <> '') = (status IN ('CANCELLING', 'MANUAL_PENDING')))
);

CREATE INDEX orders_open ON orders (status, deadline) WHERE status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING');
CREATE INDEX orders_refunding ON orders (updated_at) WHERE refunding;

-- For searches. An order enters it once, as it ends; orders_open finds it until then.
CREATE INDEX orders_ended ON orders (placed_at, order_id, status, reason, customer_id) WHERE status IN ('CONFIRMED', 'CANCELLED');

-- Each change of an order, with the message that caused it.
CREATE TABLE history (
    order_id text COLLATE "C",
    seq      bigint GENERATED ALWAYS AS IDENTITY,
    at       timestamptz NOT NULL,
    status   text NOT NULL,
    awaiting text NOT NULL,
    note     text NOT NULL,
    cause    text NOT NULL,
    cause_id text NOT NULL,
    PRIMARY KEY (order_id, seq)
);
