CREATE SCHEMA rondo_inventory;
CREATE SCHEMA rondo_notify;
CREATE SCHEMA rondo_order;
CREATE SCHEMA rondo_payment;
CREATE TYPE rondo_inventory.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_notify.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_order.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TYPE rondo_payment.inbox_status AS ENUM (
    'APPLIED',
    'WAITING',
    'DEAD'
);
CREATE TABLE rondo_inventory.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_inventory.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_inventory.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL
);
CREATE TABLE rondo_inventory.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_inventory.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE TABLE rondo_inventory.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_inventory.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_inventory.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_inventory.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
ALTER TABLE rondo_inventory.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_inventory.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_inventory.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.reservations (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    items json,
    short json,
    resolution json,
    restocks json,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['RESERVED'::text, 'REJECTED'::text, 'SOLD'::text, 'RELEASED'::text, 'SETTLED_OUTSIDE'::text, 'WRITTEN_OFF'::text])))
);
CREATE TABLE rondo_inventory.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_inventory.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_inventory.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_inventory.stock (
    sku text NOT NULL COLLATE pg_catalog."C",
    available bigint NOT NULL,
    reserved bigint NOT NULL,
    sold bigint NOT NULL,
    removed bigint NOT NULL,
    owing boolean DEFAULT false NOT NULL,
    CONSTRAINT counts_not_negative CHECK (((reserved >= 0) AND (sold >= 0) AND (removed >= 0))),
    CONSTRAINT never_oversold CHECK (((available >= 0) OR owing))
)
WITH (fillfactor='40');
CREATE TABLE rondo_inventory.stock_movements (
    reference text NOT NULL COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    asked bigint NOT NULL,
    change bigint NOT NULL,
    reason text NOT NULL,
    actor text NOT NULL,
    refusal text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT known_kind CHECK ((kind = ANY (ARRAY['delivery'::text, 'adjustment'::text, 'count'::text])))
);
CREATE TABLE rondo_inventory.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_inventory.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_notify.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_notify.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_notify.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL
);
CREATE TABLE rondo_notify.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_notify.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE TABLE rondo_notify.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_notify.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_notify.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.notices (
    order_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    reference text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL,
    sent_at timestamp with time zone
);
CREATE TABLE rondo_notify.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_notify.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
ALTER TABLE rondo_notify.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_notify.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_notify.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_notify.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_notify.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_notify.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_notify.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_order.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_order.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_order.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL
);
CREATE TABLE rondo_order.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_order.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE TABLE rondo_order.history (
    order_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    status text NOT NULL,
    awaiting text NOT NULL,
    note text NOT NULL,
    cause text NOT NULL,
    cause_id text NOT NULL
);
ALTER TABLE rondo_order.history ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.history_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_order.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_order.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.orders (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    awaiting text NOT NULL,
    reason text NOT NULL,
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL,
    total bigint NOT NULL,
    digest uuid NOT NULL,
    content json,
    returns json,
    refunding boolean DEFAULT false NOT NULL,
    deadline timestamp with time zone NOT NULL,
    placed_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT awaits_while_undoing CHECK (((awaiting <> ''::text) = (status = ANY (ARRAY['CANCELLING'::text, 'MANUAL_PENDING'::text])))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'CONFIRMED'::text, 'CANCELLING'::text, 'CANCELLED'::text, 'MANUAL_PENDING'::text])))
);
CREATE TABLE rondo_order.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_order.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
ALTER TABLE rondo_order.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_order.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_order.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_order.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_order.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_order.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_order.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE rondo_payment.account_movements (
    reference text NOT NULL COLLATE pg_catalog."C",
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    amount bigint NOT NULL,
    reason text NOT NULL,
    actor text NOT NULL,
    refusal text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.accounts (
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    balance bigint NOT NULL,
    owing boolean DEFAULT false NOT NULL,
    CONSTRAINT never_overdrawn CHECK (((balance >= 0) OR owing))
)
WITH (fillfactor='70');
CREATE TABLE rondo_payment.breakers (
    type text NOT NULL,
    last_error text NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    probe_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.calls (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    value bytea NOT NULL,
    headers bytea NOT NULL,
    redriven boolean NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    last_error text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
CREATE TABLE rondo_payment.checkpoints (
    topic text NOT NULL,
    partition integer NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE rondo_payment.consumer (
    name text NOT NULL,
    kinds json NOT NULL,
    rebuildable boolean NOT NULL,
    skips_history boolean NOT NULL,
    started_at timestamp with time zone,
    paused_at timestamp with time zone,
    paused_by text DEFAULT ''::text NOT NULL,
    pause_reason text DEFAULT ''::text NOT NULL,
    halt text DEFAULT ''::text NOT NULL
);
CREATE TABLE rondo_payment.dead_letter_actions (
    letter uuid NOT NULL,
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    note text NOT NULL
);
ALTER TABLE rondo_payment.dead_letter_actions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.dead_letter_actions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.dead_letters (
    id uuid NOT NULL,
    inbox_id uuid NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL,
    attempts integer NOT NULL,
    error_class text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    held_amount bigint NOT NULL,
    held_currency text NOT NULL COLLATE pg_catalog."C",
    held_units bigint NOT NULL,
    worker_version text NOT NULL,
    first_failed_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_failed_at timestamp with time zone DEFAULT now() NOT NULL,
    closed_at timestamp with time zone,
    owner text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    redrives integer DEFAULT 0 NOT NULL,
    redrive_at timestamp with time zone,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    last_error text NOT NULL,
    stack text NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    corrected_value bytea,
    corrected_headers bytea,
    CONSTRAINT closed_unless_pending CHECK (((status = 'PENDING'::text) = (closed_at IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['PENDING'::text, 'RESOLVED'::text, 'ABANDONED'::text])))
);
CREATE TABLE rondo_payment.inbox (
    id uuid NOT NULL,
    at timestamp with time zone NOT NULL,
    "offset" bigint NOT NULL,
    partition integer NOT NULL,
    status rondo_payment.inbox_status NOT NULL,
    topic text NOT NULL,
    copies integer DEFAULT 1 NOT NULL
);
CREATE TABLE rondo_payment.ledger (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    amount bigint NOT NULL,
    account text NOT NULL,
    kind text NOT NULL,
    reference text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL,
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE rondo_payment.ledger ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.ledger_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.outbox (
    id bigint NOT NULL,
    topic text NOT NULL,
    key bytea,
    value bytea,
    headers bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    refusal text,
    retry_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE rondo_payment.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.parked (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    record_time timestamp with time zone NOT NULL,
    record_key bytea,
    value bytea,
    headers bytea NOT NULL,
    attempts integer NOT NULL,
    last_error text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone NOT NULL,
    probed_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
ALTER TABLE rondo_payment.parked ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.parked_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.payments (
    order_id text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    customer_id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    total bigint NOT NULL,
    fee bigint NOT NULL,
    refunded bigint NOT NULL,
    decline text NOT NULL,
    resolution json,
    card json,
    undoing boolean NOT NULL,
    returns json,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['CHARGING'::text, 'CAPTURED'::text, 'DECLINED'::text, 'REFUNDED'::text, 'VOID'::text, 'SETTLED_OUTSIDE'::text, 'WRITTEN_OFF'::text]))),
    CONSTRAINT refund_within_charge CHECK (((refunded >= 0) AND (refunded <= (total + fee))))
);
CREATE TABLE rondo_payment.published (
    topic text NOT NULL,
    partition integer NOT NULL,
    hour timestamp with time zone NOT NULL,
    next bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE rondo_payment.replays (
    id bigint NOT NULL,
    state text DEFAULT 'RUNNING'::text NOT NULL,
    remaining json NOT NULL,
    step bigint DEFAULT 0 NOT NULL,
    key text NOT NULL,
    rebuild boolean NOT NULL,
    rate integer NOT NULL,
    total bigint NOT NULL,
    counts json DEFAULT '{}'::json NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    requested_by text NOT NULL,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    worker text,
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['RUNNING'::text, 'DONE'::text, 'CANCELLED'::text, 'FAILED'::text])))
);
ALTER TABLE rondo_payment.replays ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.replays_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.selections (
    id text NOT NULL,
    letters uuid[] NOT NULL,
    redrives integer[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.skips (
    id bigint NOT NULL,
    topic text NOT NULL,
    partition integer NOT NULL,
    from_offset bigint NOT NULL,
    to_offset bigint NOT NULL,
    actor text NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE rondo_payment.skips ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME rondo_payment.skips_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE rondo_payment.tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE rondo_payment.workers (
    id text NOT NULL,
    version text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
INSERT INTO rondo_inventory.checkpoints VALUES ('recorded.inventory.commands', 0, 2, '2026-12-26 06:55:06.9343+00');
INSERT INTO rondo_inventory.checkpoints VALUES ('recorded.order.events', 0, 6, '2026-12-26 06:55:07.164561+00');
INSERT INTO rondo_inventory.checkpoints VALUES ('recorded.inventory.commands', 1, 2, '2026-12-26 06:55:07.143056+00');
INSERT INTO rondo_inventory.checkpoints VALUES ('recorded.order.events', 1, 5, '2026-12-26 06:55:07.147873+00');
INSERT INTO rondo_inventory.consumer VALUES ('inventory', '[{"type":"rondo.inventory.receive","topic":"recorded.inventory.commands"},{"type":"rondo.inventory.adjust","topic":"recorded.inventory.commands"},{"type":"rondo.inventory.release","topic":"recorded.inventory.commands"},{"type":"rondo.inventory.resolve","topic":"recorded.inventory.commands"},{"type":"rondo.order.placed","topic":"recorded.order.events"},{"type":"rondo.order.confirmed","topic":"recorded.order.events"},{"type":"rondo.order.returned","topic":"recorded.order.events"}]', false, false, '2026-12-26 06:55:06.87405+00', NULL, '', '', '');
INSERT INTO rondo_inventory.dead_letters VALUES ('6343c76d-4f86-57f3-be98-de5117681802', '7ecddd60-39a4-5e4c-8b43-f646b14b66a0', 'PENDING', 'stuck', 'rondo.inventory.release', 'comp-stuck-release', 1, 'permanent', 'the warehouse said no to stuck', 0, '', 1, 'devel', '2026-12-26 06:55:07.143056+00', '2026-12-26 06:55:07.143056+00', '2026-12-26 06:55:07.143056+00', NULL, '', '', 0, NULL, 'recorded.inventory.commands', 1, 1, '2026-12-26 06:55:07.139+00', 'the warehouse said no to stuck', '', '\x737475636b', '\x7b226f726465725f6964223a22737475636b222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22756e697473223a317d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436323733613364302d613138322d353339362d383963322d6164313138353631616363370963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706517726f6e646f2e696e76656e746f72792e72656c656173650a63655f7375626a65637405737475636b0763655f74696d651b323032362d31322d32365430363a35353a30372e3133363938315a1063655f636f7272656c6174696f6e696405737475636b0e63655f636175736174696f6e69642465346438663234662d666432612d353963612d616637342d6437653461333036613862370c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', NULL, NULL);
INSERT INTO rondo_inventory.inbox VALUES ('6b555ad5-a8db-527b-9391-b491f11872f0', '2026-12-26 06:55:06.9343+00', 0, 0, 'APPLIED', 'recorded.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('677f85e0-ecbc-599d-b3db-17be8468d368', '2026-12-26 06:55:06.9343+00', 1, 0, 'APPLIED', 'recorded.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9e6d9b84-53c2-551d-bf3a-2cad3aee38e5', '2026-12-26 06:55:07.105861+00', 1, 0, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('b7198f3a-b7ad-5fec-8070-f39272fecc66', '2026-12-26 06:55:07.109353+00', 2, 0, 'WAITING', 'recorded.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7fd3c1bf-29bf-5418-84cb-b147a72a0dd6', '2026-12-26 06:55:07.111287+00', 0, 1, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('2112b2b7-e05f-5742-a322-73c34bce4003', '2026-12-26 06:55:07.111287+00', 1, 1, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('10269cb7-a786-5d75-b403-aa2312361151', '2026-12-26 06:55:07.111287+00', 2, 1, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2026-12-26 06:55:07.131927+00', 3, 0, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('f646e077-7689-5088-beb7-839bda3b58ef', '2026-12-26 06:55:07.140755+00', 0, 1, 'APPLIED', 'recorded.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7ecddd60-39a4-5e4c-8b43-f646b14b66a0', '2026-12-26 06:55:07.143056+00', 1, 1, 'DEAD', 'recorded.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('a7b4f076-3fc6-5ee7-b814-cc9f5c8fb2da', '2026-12-26 06:55:07.164561+00', 5, 0, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_inventory.migrations VALUES ('control/001_control.sql', '2026-12-26 06:55:06.691249+00');
INSERT INTO rondo_inventory.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 06:55:06.691249+00');
INSERT INTO rondo_inventory.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 06:55:06.691249+00');
INSERT INTO rondo_inventory.migrations VALUES ('calls/001_calls.sql', '2026-12-26 06:55:06.691249+00');
INSERT INTO rondo_inventory.migrations VALUES ('service/001_stock.sql', '2026-12-26 06:55:06.691249+00');
INSERT INTO rondo_inventory.parked OVERRIDING SYSTEM VALUE VALUES ('b7198f3a-b7ad-5fec-8070-f39272fecc66', 1, 'parked', 'rondo.order.placed', 'recorded.order.events', 0, 2, '2026-12-26 06:55:07.099+00', '\x7061726b6564', '\x7b226f726465725f6964223a227061726b6564222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a22422d323031222c227175616e74697479223a312c22756e69745f7072696365223a223830227d5d2c22646561646c696e65223a22323232362d31312d30385430363a35353a30372e3039343233325a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642438346266383639372d663330332d353461382d616239642d6437666631303834363339300963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374067061726b65640763655f74696d651b323032362d31322d32365430363a35353a30372e3039353334365a1063655f636f7272656c6174696f6e6964067061726b65640e63655f636175736174696f6e69642432383934376663622d323634372d353335332d613532642d3736336639626136663436390c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'the warehouse is closed', '2026-12-26 06:55:07.109353+00', '2026-12-26 06:55:07.287993+00', NULL);
INSERT INTO rondo_inventory.published VALUES ('inventory.events', 0, '2026-12-26 06:00:00+00', 3, '2026-12-26 06:55:07.116603+00');
INSERT INTO rondo_inventory.published VALUES ('dead-letters', 1, '2026-12-26 06:00:00+00', 1, '2026-12-26 06:55:07.14843+00');
INSERT INTO rondo_inventory.published VALUES ('inventory.events', 1, '2026-12-26 06:00:00+00', 5, '2026-12-26 06:55:07.150653+00');
INSERT INTO rondo_inventory.reservations VALUES ('short', 'REJECTED', NULL, '[{"sku":"B-201","wanted":10,"available":7}]', NULL, NULL, '2026-12-26 06:55:07.112871+00', '2026-12-26 06:55:07.112871+00');
INSERT INTO rondo_inventory.reservations VALUES ('stuck', 'RESERVED', '[{"sku":"B-201","quantity":1}]', NULL, NULL, NULL, '2026-12-26 06:55:07.112871+00', '2026-12-26 06:55:07.112871+00');
INSERT INTO rondo_inventory.reservations VALUES ('declined', 'RELEASED', '[{"sku":"B-201","quantity":1}]', NULL, NULL, NULL, '2026-12-26 06:55:07.112871+00', '2026-12-26 06:55:07.140971+00');
INSERT INTO rondo_inventory.reservations VALUES ('returned', 'SOLD', '[{"sku":"B-201","quantity":2}]', NULL, NULL, '[{"reference":"first","items":[{"sku":"B-201","quantity":1}],"at":"2026-12-26T06:55:07.165439845Z"}]', '2026-12-26 06:55:07.106396+00', '2026-12-26 06:55:07.132416+00');
INSERT INTO rondo_inventory.stock VALUES ('B-201', 7, 1, 1, 0, false);
INSERT INTO rondo_inventory.stock_movements VALUES ('opening', 'B-201', 'delivery', 10, 10, '', '', '', '2026-12-26 06:55:06.9343+00');
INSERT INTO rondo_inventory.stock_movements VALUES ('audit', 'B-201', 'adjustment', -1, -1, 'a mistake', 'ann', '', '2026-12-26 06:55:06.9343+00');
INSERT INTO rondo_inventory.tokens VALUES ('comp-declined-release', '2026-12-26 06:55:07.140755+00');
INSERT INTO rondo_notify.calls VALUES ('457eaef1-9fd2-5f4d-ba98-d9281ba4c599', 'early', 'rondo.notify.notice', '\x7b226f726465725f6964223a226561726c79222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032362d31322d32365430363a35353a30372e3039353132335a222c2264617461223a7b226f726465725f6964223a226561726c79222c22726561736f6e223a22726571756573746564227d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642466316235613761662d333039352d356136322d623938662d3530343038346362343932330963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374056561726c790763655f74696d651b323032362d31322d32365430363a35353a30372e3130353036385a1063655f636f7272656c6174696f6e6964056561726c790e63655f636175736174696f6e69642461383465653031372d393261662d353030322d383435312d6164633632396666306132660c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 3, 'the webhook answered 503', '2026-12-26 06:55:07.100929+00', '2026-12-26 06:55:07.287993+00');
INSERT INTO rondo_notify.calls VALUES ('13636b29-d8d9-5b54-8ce6-4f2fc011aa21', 'short', 'rondo.notify.notice', '\x7b226f726465725f6964223a2273686f7274222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032362d31322d32365430363a35353a30372e3132323735315a222c2264617461223a7b226f726465725f6964223a2273686f7274222c22726561736f6e223a226f75745f6f665f73746f636b222c22637573746f6d65725f6964223a2272696368222c22746f74616c223a7b22616d6f756e74223a223830302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430636335313134342d373266652d356537662d626139632d3035646633363262376261650963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740573686f72740763655f74696d651b323032362d31322d32365430363a35353a30372e3133323436305a1063655f636f7272656c6174696f6e69640573686f72740e63655f636175736174696f6e69642435663466386334332d396161612d353838372d393161302d6630636230356362386639310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 3, 'the webhook answered 503', '2026-12-26 06:55:07.127851+00', '2026-12-26 06:55:07.287993+00');
INSERT INTO rondo_notify.calls VALUES ('127c88c3-9a24-54b4-92a0-39a5862737c2', 'returned', 'rondo.notify.notice', '\x7b226f726465725f6964223a2272657475726e6564222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032362d31322d32365430363a35353a30372e3132373530395a222c2264617461223a7b226f726465725f6964223a2272657475726e6564222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a22422d323031222c227175616e74697479223a322c22756e69745f7072696365223a223830227d5d2c2261646a7573746d656e7473223a5b7b226b696e64223a227368697070696e67222c22616d6f756e74223a2235227d5d2c226d65746164617461223a7b2267696674223a747275657d2c22746f74616c223a7b22616d6f756e74223a223136352e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642464356637623764612d316166302d353963652d613131382d6237636562383964326533310963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740872657475726e65640763655f74696d651b323032362d31322d32365430363a35353a30372e3133353630305a1063655f636f7272656c6174696f6e69640872657475726e65640e63655f636175736174696f6e69642437373862643966372d633233362d356431322d623333662d3133663963363232366661650c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 3, 'the webhook answered 503', '2026-12-26 06:55:07.134694+00', '2026-12-26 06:55:07.287993+00');
INSERT INTO rondo_notify.calls VALUES ('9d883d4c-1fe2-52c6-bfb6-4016b1cc3fce', 'declined', 'rondo.notify.notice', '\x7b226f726465725f6964223a226465636c696e6564222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032362d31322d32365430363a35353a30372e3134353231395a222c2264617461223a7b226f726465725f6964223a226465636c696e6564222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22637573746f6d65725f6964223a22706f6f72222c22746f74616c223a7b22616d6f756e74223a2238302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642431383337303839342d353061652d353833322d393737642d3164373762666631356431380963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374086465636c696e65640763655f74696d651b323032362d31322d32365430363a35353a30372e3134383137335a1063655f636f7272656c6174696f6e6964086465636c696e65640e63655f636175736174696f6e69642462316434663032322d613137622d353866322d613635342d3962353766353862613261310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 3, 'the webhook answered 503', '2026-12-26 06:55:07.147428+00', '2026-12-26 06:55:07.287993+00');
INSERT INTO rondo_notify.calls VALUES ('92ecb433-4ebc-56d3-aba3-d6bd6c2dbf95', 'returned', 'rondo.notify.notice', '\x7b226f726465725f6964223a2272657475726e6564222c2274797065223a22726f6e646f2e6f726465722e72657475726e6564222c227265666572656e6365223a226669727374222c2274696d65223a22323032362d31322d32365430363a35353a30372e3136323736325a222c2264617461223a7b226f726465725f6964223a2272657475726e6564222c227265666572656e6365223a226669727374222c226c696e6573223a5b7b22736b75223a22422d323031222c227175616e74697479223a317d5d2c22726573746f636b223a747275652c22637573746f6d65725f6964223a2272696368222c22726566756e64223a7b22616d6f756e74223a2238302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642438636262653166612d656336332d356436312d393938352d6366356662643865633730650963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740872657475726e65640763655f74696d651b323032362d31322d32365430363a35353a30372e3136353533305a1063655f636f7272656c6174696f6e69640872657475726e65640e63655f636175736174696f6e69642461643661396439362d633166382d353636382d383436302d3930663538353830653966640c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 3, 'the webhook answered 503', '2026-12-26 06:55:07.164565+00', '2026-12-26 06:55:07.287993+00');
INSERT INTO rondo_notify.checkpoints VALUES ('recorded.order.events', 1, 5, '2026-12-26 06:55:07.147428+00');
INSERT INTO rondo_notify.checkpoints VALUES ('recorded.order.events', 0, 6, '2026-12-26 06:55:07.164565+00');
INSERT INTO rondo_notify.consumer VALUES ('notify', '[{"type":"rondo.order.confirmed","topic":"recorded.order.events"},{"type":"rondo.order.cancelled","topic":"recorded.order.events"},{"type":"rondo.order.returned","topic":"recorded.order.events"}]', false, true, '2026-12-26 06:55:06.886662+00', NULL, '', '', '');
INSERT INTO rondo_notify.inbox VALUES ('1c2d3c75-1e48-5680-bd29-b792f7b2d972', '2026-12-26 06:55:07.100929+00', 0, 0, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('fbb67c3a-f721-58a8-96e5-ebf989c35a62', '2026-12-26 06:55:07.127851+00', 3, 1, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2026-12-26 06:55:07.134694+00', 3, 0, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('930914bd-0cf1-59e9-b1f1-fe9872b36ead', '2026-12-26 06:55:07.147428+00', 4, 1, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('a7b4f076-3fc6-5ee7-b814-cc9f5c8fb2da', '2026-12-26 06:55:07.164565+00', 5, 0, 'APPLIED', 'recorded.order.events', 1);
INSERT INTO rondo_notify.migrations VALUES ('control/001_control.sql', '2026-12-26 06:55:06.821577+00');
INSERT INTO rondo_notify.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 06:55:06.821577+00');
INSERT INTO rondo_notify.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 06:55:06.821577+00');
INSERT INTO rondo_notify.migrations VALUES ('calls/001_calls.sql', '2026-12-26 06:55:06.821577+00');
INSERT INTO rondo_notify.migrations VALUES ('service/001_notices.sql', '2026-12-26 06:55:06.821577+00');
INSERT INTO rondo_notify.notices VALUES ('early', 'rondo.order.cancelled', '', '2026-12-26 06:55:07.100929+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('short', 'rondo.order.cancelled', '', '2026-12-26 06:55:07.127851+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('returned', 'rondo.order.confirmed', '', '2026-12-26 06:55:07.134694+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('declined', 'rondo.order.cancelled', '', '2026-12-26 06:55:07.147428+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('returned', 'rondo.order.returned', 'first', '2026-12-26 06:55:07.164565+00', NULL);
INSERT INTO rondo_order.checkpoints VALUES ('recorded.order.commands', 1, 3, '2026-12-26 06:55:07.093694+00');
INSERT INTO rondo_order.checkpoints VALUES ('recorded.inventory.events', 0, 3, '2026-12-26 06:55:07.113179+00');
INSERT INTO rondo_order.checkpoints VALUES ('recorded.payment.events', 1, 2, '2026-12-26 06:55:07.132754+00');
INSERT INTO rondo_order.checkpoints VALUES ('recorded.inventory.events', 1, 5, '2026-12-26 06:55:07.150337+00');
INSERT INTO rondo_order.checkpoints VALUES ('recorded.order.commands', 0, 5, '2026-12-26 06:55:07.154367+00');
INSERT INTO rondo_order.checkpoints VALUES ('recorded.payment.events', 0, 4, '2026-12-26 06:55:07.161761+00');
INSERT INTO rondo_order.consumer VALUES ('order', '[{"type":"rondo.order.place","topic":"recorded.order.commands"},{"type":"rondo.order.cancel","topic":"recorded.order.commands"},{"type":"rondo.order.return","topic":"recorded.order.commands"},{"type":"rondo.inventory.reserved","topic":"recorded.inventory.events"},{"type":"rondo.inventory.rejected","topic":"recorded.inventory.events"},{"type":"rondo.inventory.released","topic":"recorded.inventory.events"},{"type":"rondo.inventory.release_failed","topic":"recorded.inventory.events"},{"type":"rondo.payment.captured","topic":"recorded.payment.events"},{"type":"rondo.payment.declined","topic":"recorded.payment.events"},{"type":"rondo.payment.refunded","topic":"recorded.payment.events"},{"type":"rondo.payment.refund_failed","topic":"recorded.payment.events"},{"type":"rondo.payment.returned","topic":"recorded.payment.events"}]', false, false, '2026-12-26 06:55:06.866851+00', NULL, '', '', '');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('early', 1, '2026-12-26 06:55:07.094232+00', 'CANCELLED', '', '', 'rondo.order.cancel', '7c752c13-2265-586b-976f-3bc44c15cff3');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 2, '2026-12-26 06:55:07.094232+00', 'PENDING', '', '', 'rondo.order.place', '63347899-5d33-563a-be29-e1b927159926');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('parked', 3, '2026-12-26 06:55:07.094232+00', 'PENDING', '', '', 'rondo.order.place', '28947fcb-2647-5353-a52d-763f9ba6f469');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('short', 4, '2026-12-26 06:55:07.094232+00', 'PENDING', '', '', 'rondo.order.place', 'f194e9ff-ffbf-51fc-a0d1-1632bd6ec735');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 5, '2026-12-26 06:55:07.094232+00', 'PENDING', '', '', 'rondo.order.place', '3ccdeaaa-5b43-5f32-96a9-6391be962668');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 6, '2026-12-26 06:55:07.094232+00', 'PENDING', '', '', 'rondo.order.place', 'd0866d0f-f4b2-532d-8222-1f0208a12cba');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('short', 7, '2026-12-26 06:55:07.122424+00', 'CANCELLED', '', '', 'rondo.inventory.rejected', 'd0c0b840-a9cf-5cbf-9abb-faa01ae8d7c1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 8, '2026-12-26 06:55:07.126299+00', 'CONFIRMED', '', '', 'rondo.payment.captured', 'f5fa82b6-8687-5a90-bc33-401ad7179aa3');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 9, '2026-12-26 06:55:07.134963+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', '3119e346-3771-55f4-b793-7da7dff06bc1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 10, '2026-12-26 06:55:07.134963+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', 'e4d8f24f-fd2a-59ca-af74-d7e4a306a8b7');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 11, '2026-12-26 06:55:07.144889+00', 'CANCELLED', '', '', 'rondo.inventory.released', 'ac70b329-8e25-5249-898f-f6c0324b877a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 12, '2026-12-26 06:55:07.151316+00', 'MANUAL_PENDING', 'release', '', 'rondo.inventory.release_failed', '8f291c5d-c7e3-5b1b-96de-4533489a28d5');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 13, '2026-12-26 06:55:07.154822+00', 'CONFIRMED', '', 'return first is REFUNDING: GBP 80.00', 'rondo.order.return', '6dd4ed7b-1510-5ad6-a1e9-6767c8a3bb68');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 14, '2026-12-26 06:55:07.154822+00', 'CONFIRMED', '', 'return too many is REFUSED: returns would come to 4 of "B-201", and 2 were sold', 'rondo.order.return', 'afcfce04-3a9a-5d3c-be89-cba8ee9e8147');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 15, '2026-12-26 06:55:07.162459+00', 'CONFIRMED', '', 'return first is RETURNED: GBP 80.00', 'rondo.payment.returned', 'c1c6b28f-af6e-5234-ba1a-39d4816c57c7');
INSERT INTO rondo_order.inbox VALUES ('7a3fb837-2fcb-504f-a451-62946fc49db5', '2026-12-26 06:55:07.093694+00', 0, 0, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('ae61a447-fb11-5f8d-96bb-7ef919c56311', '2026-12-26 06:55:07.093694+00', 1, 0, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('5b443201-0b8e-5da1-b806-0102c1dd1881', '2026-12-26 06:55:07.093694+00', 2, 0, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c50278ee-8cbc-5743-9a43-f33194bf3e89', '2026-12-26 06:55:07.093694+00', 0, 1, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('950af4d2-aea5-5e4f-9b1c-0a32743bb414', '2026-12-26 06:55:07.093694+00', 1, 1, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('5427cdf4-902d-5343-b6a3-348e1d654fae', '2026-12-26 06:55:07.093694+00', 2, 1, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2026-12-26 06:55:07.113179+00', 2, 0, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('3468bba4-f00c-5115-82b5-0422e9689dc3', '2026-12-26 06:55:07.120817+00', 0, 1, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2026-12-26 06:55:07.120817+00', 1, 1, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2026-12-26 06:55:07.120817+00', 2, 1, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('d967184b-e483-5cdc-acb0-c20e54a91bb1', '2026-12-26 06:55:07.125304+00', 2, 0, 'APPLIED', 'recorded.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('f383f250-fec6-5800-b828-88577b17fb02', '2026-12-26 06:55:07.132754+00', 0, 1, 'APPLIED', 'recorded.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('29db967f-cae0-5e7c-9ade-0749996dadf8', '2026-12-26 06:55:07.132754+00', 1, 1, 'APPLIED', 'recorded.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('60450663-29b8-5b6b-b728-afc2763ec1ac', '2026-12-26 06:55:07.143441+00', 3, 1, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('26d21954-db24-5805-a097-45fa6681630f', '2026-12-26 06:55:07.150337+00', 4, 1, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('ac3e7c8b-af2a-5cf9-a368-e85ec5968852', '2026-12-26 06:55:07.154367+00', 3, 0, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('8d702c24-0912-5d22-8087-17c65beb8e66', '2026-12-26 06:55:07.154367+00', 4, 0, 'APPLIED', 'recorded.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('1b989727-f8ef-5347-afeb-41925cda2f33', '2026-12-26 06:55:07.161761+00', 3, 0, 'APPLIED', 'recorded.payment.events', 1);
INSERT INTO rondo_order.migrations VALUES ('control/001_control.sql', '2026-12-26 06:55:06.647898+00');
INSERT INTO rondo_order.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 06:55:06.647898+00');
INSERT INTO rondo_order.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 06:55:06.647898+00');
INSERT INTO rondo_order.migrations VALUES ('calls/001_calls.sql', '2026-12-26 06:55:06.647898+00');
INSERT INTO rondo_order.migrations VALUES ('service/001_orders.sql', '2026-12-26 06:55:06.647898+00');
INSERT INTO rondo_order.orders VALUES ('early', 'CANCELLED', '', 'requested', '', '', 0, '00000000-0000-0000-0000-000000000000', '{"order_id":"early","customer_id":"","currency":"","lines":[]}', NULL, false, '0001-01-01 00:00:00+00', '2026-12-26 06:55:07.094232+00', '2026-12-26 06:55:07.094232+00');
INSERT INTO rondo_order.orders VALUES ('parked', 'PENDING', '', '', 'rich', 'GBP', 8000, 'fb597d4c-0cdd-5e7b-8eda-114140b2afd5', '{"order_id":"parked","customer_id":"rich","currency":"GBP","lines":[{"sku":"B-201","quantity":1,"unit_price":"80"}]}', NULL, false, '2226-11-08 06:55:07.094232+00', '2026-12-26 06:55:07.094232+00', '2026-12-26 06:55:07.094232+00');
INSERT INTO rondo_order.orders VALUES ('short', 'CANCELLED', '', 'out_of_stock', 'rich', 'GBP', 80000, 'c759eae4-e77c-55a8-8f7f-aa48cc6d27a3', '{"order_id":"short","customer_id":"rich","currency":"GBP","lines":[{"sku":"B-201","quantity":10,"unit_price":"80"}]}', NULL, false, '2226-11-08 06:55:07.094232+00', '2026-12-26 06:55:07.094232+00', '2026-12-26 06:55:07.122424+00');
INSERT INTO rondo_order.orders VALUES ('declined', 'CANCELLED', '', 'payment_declined', 'poor', 'GBP', 8000, '605f583c-56f0-58fd-81a5-732f1cc31bb1', '{"order_id":"declined","customer_id":"poor","currency":"GBP","lines":[{"sku":"B-201","quantity":1,"unit_price":"80"}]}', NULL, false, '2226-11-08 06:55:07.094232+00', '2026-12-26 06:55:07.094232+00', '2026-12-26 06:55:07.144889+00');
INSERT INTO rondo_order.orders VALUES ('stuck', 'MANUAL_PENDING', 'release', 'payment_declined', 'poor', 'GBP', 8000, 'e6661f12-65c2-5fcd-8897-5fa894c59b56', '{"order_id":"stuck","customer_id":"poor","currency":"GBP","lines":[{"sku":"B-201","quantity":1,"unit_price":"80"}]}', NULL, false, '2226-11-08 06:55:07.094232+00', '2026-12-26 06:55:07.094232+00', '2026-12-26 06:55:07.151316+00');
INSERT INTO rondo_order.orders VALUES ('returned', 'CONFIRMED', '', '', 'rich', 'GBP', 16500, '3aefcdca-b9ae-52be-b062-16888e6a7ee6', '{"order_id":"returned","customer_id":"rich","currency":"GBP","lines":[{"sku":"B-201","quantity":2,"unit_price":"80"}],"adjustments":[{"kind":"shipping","amount":"5"}],"metadata":{"gift":true}}', '[{"order_id":"returned","reference":"first","lines":[{"sku":"B-201","quantity":1}],"restock":true,"customer_id":"rich","refund":{"amount":"80.00","currency":"GBP"},"status":"RETURNED","digest":"115362b5-40e8-5713-8e42-113d6ae34329"},{"order_id":"returned","reference":"too many","customer_id":"","status":"REFUSED","refusal":"returns would come to 4 of \"B-201\", and 2 were sold","digest":"c55f9497-bf36-578c-a2ac-c5236efa0c1d"}]', false, '2226-11-08 06:55:07.094232+00', '2026-12-26 06:55:07.094232+00', '2026-12-26 06:55:07.162459+00');
INSERT INTO rondo_order.published VALUES ('inventory.commands', 1, '2026-12-26 06:00:00+00', 2, '2026-12-26 06:55:07.140438+00');
INSERT INTO rondo_order.published VALUES ('order.events', 1, '2026-12-26 06:00:00+00', 5, '2026-12-26 06:55:07.147449+00');
INSERT INTO rondo_order.published VALUES ('payment.commands', 0, '2026-12-26 06:00:00+00', 3, '2026-12-26 06:55:07.156644+00');
INSERT INTO rondo_order.published VALUES ('order.events', 0, '2026-12-26 06:00:00+00', 6, '2026-12-26 06:55:07.16452+00');
INSERT INTO rondo_payment.account_movements VALUES ('opening', 'rich', 'GBP', 'DEPOSIT', 100000, '', '', '', '2026-12-26 06:55:06.934584+00');
INSERT INTO rondo_payment.account_movements VALUES ('audit', 'rich', 'GBP', 'ADJUSTMENT', -500, 'a mistake', 'ann', '', '2026-12-26 06:55:06.934584+00');
INSERT INTO rondo_payment.accounts VALUES ('rich', 'GBP', 91000, false);
INSERT INTO rondo_payment.checkpoints VALUES ('recorded.payment.commands', 1, 0, '2026-12-26 06:55:06.92604+00');
INSERT INTO rondo_payment.checkpoints VALUES ('recorded.inventory.events', 0, 3, '2026-12-26 06:55:07.113092+00');
INSERT INTO rondo_payment.checkpoints VALUES ('recorded.inventory.events', 1, 5, '2026-12-26 06:55:07.150232+00');
INSERT INTO rondo_payment.checkpoints VALUES ('recorded.payment.commands', 0, 3, '2026-12-26 06:55:07.157578+00');
INSERT INTO rondo_payment.consumer VALUES ('payment', '[{"type":"rondo.payment.deposit","topic":"recorded.payment.commands"},{"type":"rondo.payment.adjust","topic":"recorded.payment.commands"},{"type":"rondo.payment.refund","topic":"recorded.payment.commands"},{"type":"rondo.payment.resolve","topic":"recorded.payment.commands"},{"type":"rondo.payment.return","topic":"recorded.payment.commands"},{"type":"rondo.inventory.reserved","topic":"recorded.inventory.events"}]', false, false, '2026-12-26 06:55:06.87446+00', NULL, '', '', '');
INSERT INTO rondo_payment.inbox VALUES ('f0f047ee-a0f5-5d71-8fd0-2ca395c58ea6', '2026-12-26 06:55:06.934584+00', 0, 0, 'APPLIED', 'recorded.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('da2a8561-b384-5927-aa8f-e7e9271526c3', '2026-12-26 06:55:06.934584+00', 1, 0, 'APPLIED', 'recorded.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2026-12-26 06:55:07.113092+00', 2, 0, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2026-12-26 06:55:07.120912+00', 1, 1, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2026-12-26 06:55:07.120912+00', 2, 1, 'APPLIED', 'recorded.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('c415b790-0ec1-5aea-b563-4dff719b68f3', '2026-12-26 06:55:07.157578+00', 2, 0, 'APPLIED', 'recorded.payment.commands', 1);
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-26 06:55:06.934584+00', -100000, 'FUNDING', 'DEPOSIT', 'opening', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-26 06:55:06.934584+00', 100000, 'CUSTOMER', 'DEPOSIT', 'opening', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (3, '2026-12-26 06:55:06.934584+00', 500, 'CORRECTIONS', 'ADJUSTMENT', 'audit', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (4, '2026-12-26 06:55:06.934584+00', -500, 'CUSTOMER', 'ADJUSTMENT', 'audit', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (5, '2026-12-26 06:55:07.113092+00', -16500, 'CUSTOMER', 'CAPTURED', 'returned', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (6, '2026-12-26 06:55:07.113092+00', 16500, 'SALES', 'CAPTURED', 'returned', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (7, '2026-12-26 06:55:07.157578+00', -8000, 'SALES', 'RETURN', 'returned', 'first', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (8, '2026-12-26 06:55:07.157578+00', 8000, 'CUSTOMER', 'RETURN', 'returned', 'first', 'rich', 'GBP');
INSERT INTO rondo_payment.migrations VALUES ('control/001_control.sql', '2026-12-26 06:55:06.730885+00');
INSERT INTO rondo_payment.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 06:55:06.730885+00');
INSERT INTO rondo_payment.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 06:55:06.730885+00');
INSERT INTO rondo_payment.migrations VALUES ('calls/001_calls.sql', '2026-12-26 06:55:06.730885+00');
INSERT INTO rondo_payment.migrations VALUES ('service/001_ledger.sql', '2026-12-26 06:55:06.730885+00');
INSERT INTO rondo_payment.payments VALUES ('declined', 'DECLINED', 'poor', 'GBP', 8000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2026-12-26 06:55:07.126227+00', '2026-12-26 06:55:07.126227+00');
INSERT INTO rondo_payment.payments VALUES ('stuck', 'DECLINED', 'poor', 'GBP', 8000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2026-12-26 06:55:07.126227+00', '2026-12-26 06:55:07.126227+00');
INSERT INTO rondo_payment.payments VALUES ('returned', 'CAPTURED', 'rich', 'GBP', 16500, 0, 0, '', NULL, NULL, false, '{"first":{"amount":8000,"done":true,"at":"2026-12-26T06:55:07.158665563Z"}}', '2026-12-26 06:55:07.117097+00', '2026-12-26 06:55:07.158862+00');
INSERT INTO rondo_payment.published VALUES ('payment.events', 1, '2026-12-26 06:00:00+00', 2, '2026-12-26 06:55:07.133044+00');
INSERT INTO rondo_payment.published VALUES ('payment.events', 0, '2026-12-26 06:00:00+00', 4, '2026-12-26 06:55:07.162109+00');
SELECT pg_catalog.setval('rondo_inventory.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_inventory.outbox_id_seq', 9, true);
SELECT pg_catalog.setval('rondo_inventory.parked_seq_seq', 1, true);
SELECT pg_catalog.setval('rondo_inventory.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_inventory.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.outbox_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.history_seq_seq', 15, true);
SELECT pg_catalog.setval('rondo_order.outbox_id_seq', 14, true);
SELECT pg_catalog.setval('rondo_order.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_payment.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_payment.ledger_id_seq', 8, true);
SELECT pg_catalog.setval('rondo_payment.outbox_id_seq', 6, true);
SELECT pg_catalog.setval('rondo_payment.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_payment.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_payment.skips_id_seq', 1, false);
ALTER TABLE ONLY rondo_inventory.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_inventory.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_inventory.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_inventory.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_inventory.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_inventory.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_inventory.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_inventory.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_inventory.stock_movements
    ADD CONSTRAINT stock_movements_pkey PRIMARY KEY (reference, sku);
ALTER TABLE ONLY rondo_inventory.stock
    ADD CONSTRAINT stock_pkey PRIMARY KEY (sku);
ALTER TABLE ONLY rondo_inventory.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_inventory.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_notify.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_notify.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_notify.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_notify.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_notify.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (order_id, type, reference);
ALTER TABLE ONLY rondo_notify.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_notify.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_notify.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_notify.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_order.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_order.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_order.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_order.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (order_id, seq);
ALTER TABLE ONLY rondo_order.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_order.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_order.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_order.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_order.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_order.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.account_movements
    ADD CONSTRAINT account_movements_pkey PRIMARY KEY (reference, customer_id, currency);
ALTER TABLE ONLY rondo_payment.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (customer_id, currency);
ALTER TABLE ONLY rondo_payment.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (type);
ALTER TABLE ONLY rondo_payment.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY rondo_payment.consumer
    ADD CONSTRAINT consumer_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_payment.dead_letter_actions
    ADD CONSTRAINT dead_letter_actions_pkey PRIMARY KEY (letter, seq);
ALTER TABLE ONLY rondo_payment.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY rondo_payment.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY rondo_payment.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (topic, partition, hour);
ALTER TABLE ONLY rondo_payment.replays
    ADD CONSTRAINT replays_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.selections
    ADD CONSTRAINT selections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY rondo_payment.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY rondo_payment.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX calls_by_due ON rondo_inventory.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_inventory.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_inventory.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_inventory.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_inventory.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_inventory.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_inventory.parked USING btree (key, seq);
CREATE INDEX calls_by_due ON rondo_notify.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_notify.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_notify.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_notify.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_notify.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_notify.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_notify.parked USING btree (key, seq);
CREATE INDEX calls_by_due ON rondo_order.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_order.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_order.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_order.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX orders_ended ON rondo_order.orders USING btree (placed_at, order_id, status, reason, customer_id) WHERE (status = ANY (ARRAY['CONFIRMED'::text, 'CANCELLED'::text]));
CREATE INDEX orders_open ON rondo_order.orders USING btree (status, deadline) WHERE (status = ANY (ARRAY['PENDING'::text, 'CANCELLING'::text, 'MANUAL_PENDING'::text]));
CREATE INDEX orders_refunding ON rondo_order.orders USING btree (updated_at) WHERE refunding;
CREATE INDEX outbox_set_aside ON rondo_order.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_order.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_order.parked USING btree (key, seq);
CREATE INDEX calls_by_due ON rondo_payment.calls USING btree (due_at);
CREATE INDEX dead_letters_by_key ON rondo_payment.dead_letters USING btree (key);
CREATE INDEX dead_letters_pending ON rondo_payment.dead_letters USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX dead_letters_to_redrive ON rondo_payment.dead_letters USING btree (redrive_at) WHERE (redrive_at IS NOT NULL);
CREATE INDEX outbox_set_aside ON rondo_payment.outbox USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX parked_by_due ON rondo_payment.parked USING btree (due_at);
CREATE INDEX parked_by_key ON rondo_payment.parked USING btree (key, seq);
