-- Amounts are whole minor units of the row's currency.
CREATE TABLE accounts (
    customer_id text COLLATE "C",
    currency    text COLLATE "C",
    balance     bigint NOT NULL,
    -- Set while a recovery has adopted a charge before the deposit that covered it.
    owing       boolean NOT NULL DEFAULT false,
    PRIMARY KEY (customer_id, currency),
    CONSTRAINT never_overdrawn CHECK (balance >= 0 OR owing)
) WITH (fillfactor = 70);

CREATE TABLE payments (
    order_id    text COLLATE "C" PRIMARY KEY,
    status      text NOT NULL,
    customer_id text COLLATE "C" NOT NULL,
    currency    text COLLATE "C" NOT NULL,
    total       bigint NOT NULL,
    fee         bigint NOT NULL,
    refunded    bigint NOT NULL,
    decline     text NOT NULL,
    resolution  json,
    card        json,
    undoing     boolean NOT NULL,
    returns     json,
    created_at  timestamptz NOT NULL, -- when it was decided
    updated_at  timestamptz NOT NULL,
    CONSTRAINT known_status CHECK (status IN ('CHARGING', 'CAPTURED', 'DECLINED', 'REFUNDED', 'VOID', 'SETTLED_OUTSIDE', 'WRITTEN_OFF')),
    CONSTRAINT refund_within_charge CHECK (refunded BETWEEN 0 AND total + fee)
);

-- Deposits and adjustments, and those that were refused. Never pruned.
CREATE TABLE account_movements (
    reference   text COLLATE "C",
    customer_id text COLLATE "C",
    currency    text COLLATE "C",
    kind        text NOT NULL,
    amount      bigint NOT NULL,
    reason      text NOT NULL,
    actor       text NOT NULL,
    refusal     text NOT NULL,
    at          timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (reference, customer_id, currency)
);

-- Append-only. The entries of one reference and kind sum to zero.
CREATE TABLE ledger (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at          timestamptz NOT NULL DEFAULT now(),
    amount      bigint NOT NULL,
    account     text NOT NULL,
    kind        text NOT NULL, -- DEPOSIT, ADJUSTMENT, RETURN, or the status that the payment took
    reference   text COLLATE "C" NOT NULL, -- of the movement, or the order id
    detail      text NOT NULL, -- a return's reference
    customer_id text COLLATE "C" NOT NULL,
    currency    text COLLATE "C" NOT NULL
);
