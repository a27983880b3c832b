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
INSERT INTO rondo_inventory.breakers VALUES ('rondo.order.placed', 'ERROR: no service for parked-2 (SQLSTATE P0001)', '2026-12-26 12:28:21.920452+00', '2026-12-26 12:28:23.930103+00');
INSERT INTO rondo_inventory.checkpoints VALUES ('rondo.inventory.commands', 0, 7, '2026-12-26 12:28:19.039438+00');
INSERT INTO rondo_inventory.checkpoints VALUES ('rondo.order.events', 0, 21, '2026-12-26 12:28:22.121524+00');
INSERT INTO rondo_inventory.consumer VALUES ('inventory', '[{"type":"rondo.inventory.receive","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.adjust","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.release","topic":"rondo.inventory.commands"},{"type":"rondo.inventory.resolve","topic":"rondo.inventory.commands"},{"type":"rondo.order.placed","topic":"rondo.order.events"},{"type":"rondo.order.confirmed","topic":"rondo.order.events"},{"type":"rondo.order.returned","topic":"rondo.order.events"}]', false, false, '2026-12-26 12:28:12.351285+00', NULL, '', '', '');
INSERT INTO rondo_inventory.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('6343c76d-4f86-57f3-be98-de5117681802', 1, '2026-12-26 12:28:18.604237+00', 'ann', 'assigned', 'bob');
INSERT INTO rondo_inventory.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('abee3c0a-ce09-51ba-b578-2e7e84fc8921', 2, '2026-12-26 12:28:19.03961+00', 'ann', 'abandoned', 'WRITTEN_OFF by ann: lost');
INSERT INTO rondo_inventory.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('e2e356bd-889e-5cea-a7ce-c0f5da73b5d9', 3, '2026-12-26 12:28:23.059022+00', 'ann', 'redrive', '');
INSERT INTO rondo_inventory.dead_letters VALUES ('6343c76d-4f86-57f3-be98-de5117681802', '7ecddd60-39a4-5e4c-8b43-f646b14b66a0', 'PENDING', 'stuck', 'rondo.inventory.release', 'comp-stuck-release', 1, 'error', 'ERROR: no service for stuck (SQLSTATE P0001)', 0, '', 2, 'devel', '2026-12-26 12:28:17.688913+00', '2026-12-26 12:28:17.688913+00', '2026-12-26 12:28:17.688913+00', NULL, 'bob', '', 0, NULL, 'rondo.inventory.commands', 0, 3, '2026-12-26 12:28:17.641+00', 'ERROR: no service for stuck (SQLSTATE P0001)', '', '\x737475636b', '\x7b226f726465725f6964223a22737475636b222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22756e697473223a327d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436323733613364302d613138322d353339362d383963322d6164313138353631616363370963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706517726f6e646f2e696e76656e746f72792e72656c656173650a63655f7375626a65637405737475636b0763655f74696d651b323032362d31322d32365431323a32383a31372e3633303131365a1063655f636f7272656c6174696f6e696405737475636b0e63655f636175736174696f6e69642465346438663234662d666432612d353963612d616637342d6437653461333036613862370c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', NULL, NULL);
INSERT INTO rondo_inventory.dead_letters VALUES ('abee3c0a-ce09-51ba-b578-2e7e84fc8921', '0ee2ef30-a838-5203-9718-18a2b2761ccb', 'ABANDONED', 'resolved', 'rondo.inventory.release', 'comp-resolved-release', 1, 'error', 'ERROR: no service for resolved (SQLSTATE P0001)', 0, '', 2, 'devel', '2026-12-26 12:28:18.20924+00', '2026-12-26 12:28:18.20924+00', '2026-12-26 12:28:18.20924+00', '2026-12-26 12:28:19.03961+00', '', 'WRITTEN_OFF by ann: lost', 0, NULL, 'rondo.inventory.commands', 0, 5, '2026-12-26 12:28:18.202+00', 'ERROR: no service for resolved (SQLSTATE P0001)', '', '\x7265736f6c766564', '\x7b226f726465725f6964223a227265736f6c766564222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22756e697473223a327d', '\x0e63655f7370656376657273696f6e03312e300563655f69642431323236373233332d653631612d356566342d613038612d6133656463633338646532300963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706517726f6e646f2e696e76656e746f72792e72656c656173650a63655f7375626a656374087265736f6c7665640763655f74696d651b323032362d31322d32365431323a32383a31382e3230303238315a1063655f636f7272656c6174696f6e6964087265736f6c7665640e63655f636175736174696f6e69642464333063336662342d303136652d356661322d613362362d3139343532376434303038300c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', NULL, NULL);
INSERT INTO rondo_inventory.dead_letters VALUES ('e2e356bd-889e-5cea-a7ce-c0f5da73b5d9', 'd31d922f-130d-59c8-b4d7-ed6af39c4af7', 'PENDING', 'redriven', 'rondo.inventory.release', 'comp-redriven-release', 1, 'error', 'ERROR: no service for redriven (SQLSTATE P0001)', 0, '', 2, 'devel', '2026-12-26 12:28:17.992915+00', '2026-12-26 12:28:17.992915+00', '2026-12-26 12:28:17.992915+00', NULL, '', '', 1, '2026-12-26 12:28:23.059022+00', 'rondo.inventory.commands', 0, 4, '2026-12-26 12:28:17.955+00', 'ERROR: no service for redriven (SQLSTATE P0001)', '', '\x726564726976656e', '\x7b226f726465725f6964223a22726564726976656e222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22756e697473223a327d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436316664316566642d636566662d353437332d383834612d3332663733383634313837390963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706517726f6e646f2e696e76656e746f72792e72656c656173650a63655f7375626a65637408726564726976656e0763655f74696d651b323032362d31322d32365431323a32383a31372e3934333138365a1063655f636f7272656c6174696f6e696408726564726976656e0e63655f636175736174696f6e69642466393233363161662d353663622d356237362d386238632d3035313666303039623565640c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', NULL, NULL);
INSERT INTO rondo_inventory.inbox VALUES ('ad3830d8-2cd1-5282-904d-2acb024b7d87', '2026-12-26 12:28:12.765611+00', 0, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('2498a0e2-f481-5f79-87da-91e853962339', '2026-12-26 12:28:13.254995+00', 1, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('a9349460-7edc-5d8b-afbb-0c61efeca1d4', '2026-12-26 12:28:13.702464+00', 0, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('ae4ffac9-2af7-5ebf-9240-6b5c6a459963', '2026-12-26 12:28:13.781643+00', 1, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9e6d9b84-53c2-551d-bf3a-2cad3aee38e5', '2026-12-26 12:28:15.479479+00', 2, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2026-12-26 12:28:15.566864+00', 3, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('cd78b5de-e5f6-505b-83b5-7364129bf06f', '2026-12-26 12:28:15.990028+00', 4, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('2112b2b7-e05f-5742-a322-73c34bce4003', '2026-12-26 12:28:16.553542+00', 6, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('f646e077-7689-5088-beb7-839bda3b58ef', '2026-12-26 12:28:16.63008+00', 2, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7fd3c1bf-29bf-5418-84cb-b147a72a0dd6', '2026-12-26 12:28:16.953999+00', 8, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('10269cb7-a786-5d75-b403-aa2312361151', '2026-12-26 12:28:17.558226+00', 11, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7ecddd60-39a4-5e4c-8b43-f646b14b66a0', '2026-12-26 12:28:17.688913+00', 3, 0, 'DEAD', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('f09001b2-8657-5298-9845-bd9b8c590cd3', '2026-12-26 12:28:17.814163+00', 12, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('d31d922f-130d-59c8-b4d7-ed6af39c4af7', '2026-12-26 12:28:17.992915+00', 4, 0, 'DEAD', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('9603498b-1b03-5bd6-9e15-447da949391f', '2026-12-26 12:28:18.157854+00', 13, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('0ee2ef30-a838-5203-9718-18a2b2761ccb', '2026-12-26 12:28:18.20924+00', 5, 0, 'DEAD', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('7027c6c2-9d0d-55ec-ba85-efd918386e8c', '2026-12-26 12:28:19.039438+00', 6, 0, 'APPLIED', 'rondo.inventory.commands', 1);
INSERT INTO rondo_inventory.inbox VALUES ('94351760-1979-5da3-afdb-41ece1ee067f', '2026-12-26 12:28:20.766265+00', 15, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('26fed485-8ffa-5052-929e-70bd2f526d3d', '2026-12-26 12:28:20.812001+00', 16, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('50b9fb56-0869-572a-87d7-845ac3df5908', '2026-12-26 12:28:21.265696+00', 17, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('44f19891-b3d6-5218-81b9-6842e54cfad9', '2026-12-26 12:28:21.82075+00', 18, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('411e9c8f-64ed-5e14-bab4-caf1c8119cf4', '2026-12-26 12:28:21.967224+00', 19, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.inbox VALUES ('6cd6b228-e08b-570e-9784-a9ebe9c4ed85', '2026-12-26 12:28:22.121524+00', 20, 0, 'WAITING', 'rondo.order.events', 1);
INSERT INTO rondo_inventory.migrations VALUES ('control/001_control.sql', '2026-12-26 12:28:11.474654+00');
INSERT INTO rondo_inventory.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 12:28:11.474654+00');
INSERT INTO rondo_inventory.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 12:28:11.474654+00');
INSERT INTO rondo_inventory.migrations VALUES ('calls/001_calls.sql', '2026-12-26 12:28:11.474654+00');
INSERT INTO rondo_inventory.migrations VALUES ('service/001_stock.sql', '2026-12-26 12:28:11.474654+00');
INSERT INTO rondo_inventory.parked OVERRIDING SYSTEM VALUE VALUES ('44f19891-b3d6-5218-81b9-6842e54cfad9', 1, 'parked-1', 'rondo.order.placed', 'rondo.order.events', 0, 18, '2026-12-26 12:28:21.729+00', '\x7061726b65642d31', '\x7b226f726465725f6964223a227061726b65642d31222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22646561646c696e65223a22323232362d31312d30385431323a32383a32312e3731303838365a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430396166653136312d383265352d353939622d393662622d3463633433353464303038620963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374087061726b65642d310763655f74696d651b323032362d31322d32365431323a32383a32312e3731323430375a1063655f636f7272656c6174696f6e6964087061726b65642d310e63655f636175736174696f6e69642436346564646534612d383739332d353837352d623465622d6464666565363337363432300c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'ERROR: no service for parked-1 (SQLSTATE P0001)', '2026-12-26 12:28:21.82075+00', '2026-12-26 13:28:21.832643+00', NULL);
INSERT INTO rondo_inventory.parked OVERRIDING SYSTEM VALUE VALUES ('411e9c8f-64ed-5e14-bab4-caf1c8119cf4', 2, 'parked-2', 'rondo.order.placed', 'rondo.order.events', 0, 19, '2026-12-26 12:28:21.908+00', '\x7061726b65642d32', '\x7b226f726465725f6964223a227061726b65642d32222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22646561646c696e65223a22323232362d31312d30385431323a32383a32312e3839353630355a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642463393436376531352d636464322d356533322d616463302d6162353066643763663630610963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374087061726b65642d320763655f74696d651b323032362d31322d32365431323a32383a32312e3839363939305a1063655f636f7272656c6174696f6e6964087061726b65642d320e63655f636175736174696f6e69642436356135376562632d313463312d356364302d623939372d6337323939663331316265350c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'ERROR: no service for parked-2 (SQLSTATE P0001)', '2026-12-26 12:28:21.920452+00', '2026-12-26 12:28:21.968147+00', '2026-12-26 12:28:21.967224+00');
INSERT INTO rondo_inventory.parked OVERRIDING SYSTEM VALUE VALUES ('6cd6b228-e08b-570e-9784-a9ebe9c4ed85', 4, 'parked-3', 'rondo.order.placed', 'rondo.order.events', 0, 20, '2026-12-26 12:28:22.12+00', '\x7061726b65642d33', '\x7b226f726465725f6964223a227061726b65642d33222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22646561646c696e65223a22323232362d31312d30385431323a32383a32322e3130303135385a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642435643134666265372d333262332d353539632d613664652d3032653932633165343230610963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374087061726b65642d330763655f74696d651b323032362d31322d32365431323a32383a32322e3130373130355a1063655f636f7272656c6174696f6e6964087061726b65642d330e63655f636175736174696f6e69642438393261353362362d303638612d356161302d613236622d3530356233643564383031640c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 0, '', '2026-12-26 12:28:22.121524+00', '2026-12-26 12:28:22.126984+00', NULL);
INSERT INTO rondo_inventory.published VALUES ('dead-letters', 0, '2026-12-26 12:00:00+00', 3, '2026-12-26 12:28:18.221503+00');
INSERT INTO rondo_inventory.published VALUES ('inventory.events', 0, '2026-12-26 12:00:00+00', 16, '2026-12-26 12:28:21.271456+00');
INSERT INTO rondo_inventory.reservations VALUES ('archived', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2026-12-26 12:28:13.717624+00', '2026-12-26 12:28:13.788983+00');
INSERT INTO rondo_inventory.reservations VALUES ('returned', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, '[{"reference":"first","items":[{"sku":"mug","quantity":1}],"at":"2026-12-26T12:28:16.002047642Z"}]', '2026-12-26 12:28:15.482193+00', '2026-12-26 12:28:15.571547+00');
INSERT INTO rondo_inventory.reservations VALUES ('declined', 'RELEASED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2026-12-26 12:28:16.567324+00', '2026-12-26 12:28:16.631649+00');
INSERT INTO rondo_inventory.reservations VALUES ('short', 'REJECTED', NULL, '[{"sku":"lamp","wanted":1,"available":0}]', NULL, NULL, '2026-12-26 12:28:16.954675+00', '2026-12-26 12:28:16.954675+00');
INSERT INTO rondo_inventory.reservations VALUES ('stuck', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2026-12-26 12:28:17.559776+00', '2026-12-26 12:28:17.559776+00');
INSERT INTO rondo_inventory.reservations VALUES ('redriven', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2026-12-26 12:28:17.835399+00', '2026-12-26 12:28:17.835399+00');
INSERT INTO rondo_inventory.reservations VALUES ('resolved', 'WRITTEN_OFF', '[{"sku":"mug","quantity":2}]', NULL, '{"as":"WRITTEN_OFF","by":"ann","note":"lost"}', NULL, '2026-12-26 12:28:18.159532+00', '2026-12-26 12:28:19.04022+00');
INSERT INTO rondo_inventory.reservations VALUES ('refunding', 'SOLD', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2026-12-26 12:28:20.76778+00', '2026-12-26 12:28:20.827808+00');
INSERT INTO rondo_inventory.reservations VALUES ('card', 'RESERVED', '[{"sku":"mug","quantity":2}]', NULL, NULL, NULL, '2026-12-26 12:28:21.266423+00', '2026-12-26 12:28:21.266423+00');
INSERT INTO rondo_inventory.stock VALUES ('mug', 986, 6, 5, 2, false);
INSERT INTO rondo_inventory.stock_movements VALUES ('file-970a732824dd57cbbce83e34', 'mug', 'delivery', 1000, 1000, '', '', '', '2026-12-26 12:28:12.765611+00');
INSERT INTO rondo_inventory.stock_movements VALUES ('broken', 'mug', 'adjustment', -1, -1, 'dropped', 'ann', '', '2026-12-26 12:28:13.254995+00');
INSERT INTO rondo_inventory.tokens VALUES ('comp-declined-release', '2026-12-26 12:28:16.63008+00');
INSERT INTO rondo_inventory.tokens VALUES ('comp-resolved-release', '2026-12-26 12:28:19.039438+00');
INSERT INTO rondo_notify.calls VALUES ('127c88c3-9a24-54b4-92a0-39a5862737c2', 'returned', 'rondo.notify.notice', '\x7b226f726465725f6964223a2272657475726e6564222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032362d31322d32365431323a32383a31352e3535313737375a222c2264617461223a7b226f726465725f6964223a2272657475726e6564222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c2261646a7573746d656e7473223a5b7b226b696e64223a227368697070696e67222c22616d6f756e74223a2234227d5d2c226d65746164617461223a7b2267696674223a747275657d2c22746f74616c223a7b22616d6f756e74223a2231342e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642464356637623764612d316166302d353963652d613131382d6237636562383964326533310963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740872657475726e65640763655f74696d651b323032362d31322d32365431323a32383a31352e3537353230395a1063655f636f7272656c6174696f6e69640872657475726e65640e63655f636175736174696f6e69642437373862643966372d633233362d356431322d623333662d3133663963363232366661650c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2026-12-26 12:28:15.564301+00', '2026-12-26 13:28:15.595376+00');
INSERT INTO rondo_notify.calls VALUES ('92ecb433-4ebc-56d3-aba3-d6bd6c2dbf95', 'returned', 'rondo.notify.notice', '\x7b226f726465725f6964223a2272657475726e6564222c2274797065223a22726f6e646f2e6f726465722e72657475726e6564222c227265666572656e6365223a226669727374222c2274696d65223a22323032362d31322d32365431323a32383a31352e3934383333355a222c2264617461223a7b226f726465725f6964223a2272657475726e6564222c227265666572656e6365223a226669727374222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a317d5d2c22726573746f636b223a747275652c22637573746f6d65725f6964223a2272696368222c22726566756e64223a7b22616d6f756e74223a22352e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642438636262653166612d656336332d356436312d393938352d6366356662643865633730650963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740872657475726e65640763655f74696d651b323032362d31322d32365431323a32383a31362e3030333131335a1063655f636f7272656c6174696f6e69640872657475726e65640e63655f636175736174696f6e69642466666237313435322d653937312d356339302d613132642d6266336365393365333663650c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2026-12-26 12:28:15.982673+00', '2026-12-26 13:28:16.092574+00');
INSERT INTO rondo_notify.calls VALUES ('9d883d4c-1fe2-52c6-bfb6-4016b1cc3fce', 'declined', 'rondo.notify.notice', '\x7b226f726465725f6964223a226465636c696e6564222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032362d31322d32365431323a32383a31362e3637353330345a222c2264617461223a7b226f726465725f6964223a226465636c696e6564222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22637573746f6d65725f6964223a22706f6f72222c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642431383337303839342d353061652d353833322d393737642d3164373762666631356431380963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374086465636c696e65640763655f74696d651b323032362d31322d32365431323a32383a31362e3638383630365a1063655f636f7272656c6174696f6e6964086465636c696e65640e63655f636175736174696f6e69642462316434663032322d613137622d353866322d613635342d3962353766353862613261310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2026-12-26 12:28:16.68369+00', '2026-12-26 13:28:16.698083+00');
INSERT INTO rondo_notify.calls VALUES ('13636b29-d8d9-5b54-8ce6-4f2fc011aa21', 'short', 'rondo.notify.notice', '\x7b226f726465725f6964223a2273686f7274222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032362d31322d32365431323a32383a31362e3936353338315a222c2264617461223a7b226f726465725f6964223a2273686f7274222c22726561736f6e223a226f75745f6f665f73746f636b222c22637573746f6d65725f6964223a2272696368222c22746f74616c223a7b22616d6f756e74223a2231312e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430636335313134342d373266652d356537662d626139632d3035646633363262376261650963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a6563740573686f72740763655f74696d651b323032362d31322d32365431323a32383a31362e3938343030355a1063655f636f7272656c6174696f6e69640573686f72740e63655f636175736174696f6e69642435663466386334332d396161612d353838372d393161302d6630636230356362386639310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2026-12-26 12:28:16.973361+00', '2026-12-26 13:28:16.999172+00');
INSERT INTO rondo_notify.calls VALUES ('457eaef1-9fd2-5f4d-ba98-d9281ba4c599', 'early', 'rondo.notify.notice', '\x7b226f726465725f6964223a226561726c79222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032362d31322d32365431323a32383a31372e3139323139375a222c2264617461223a7b226f726465725f6964223a226561726c79222c22726561736f6e223a22726571756573746564227d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642466316235613761662d333039352d356136322d623938662d3530343038346362343932330963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374056561726c790763655f74696d651b323032362d31322d32365431323a32383a31372e3233313537365a1063655f636f7272656c6174696f6e6964056561726c790e63655f636175736174696f6e69642461383465653031372d393261662d353030322d383435312d6164633632396666306132660c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2026-12-26 12:28:17.221103+00', '2026-12-26 13:28:17.28378+00');
INSERT INTO rondo_notify.calls VALUES ('bf2f5b32-7d6e-5778-98a3-5603991d3696', 'resolved', 'rondo.notify.notice', '\x7b226f726465725f6964223a227265736f6c766564222c2274797065223a22726f6e646f2e6f726465722e63616e63656c6c6564222c2274696d65223a22323032362d31322d32365431323a32383a31392e3034383936355a222c2264617461223a7b226f726465725f6964223a227265736f6c766564222c22726561736f6e223a227061796d656e745f6465636c696e6564222c22637573746f6d65725f6964223a22706f6f72222c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642436313433323964352d623531382d356132642d393938652d6537363866613333623239370963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a656374087265736f6c7665640763655f74696d651b323032362d31322d32365431323a32383a31392e3036313834335a1063655f636f7272656c6174696f6e6964087265736f6c7665640e63655f636175736174696f6e69642438396165363337312d636664662d353735382d613135352d3936353261653735336634320c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2026-12-26 12:28:19.05951+00', '2026-12-26 13:19:01.121295+00');
INSERT INTO rondo_notify.calls VALUES ('a37d27bc-c217-5f5d-98d5-60b2166d8720', 'refunding', 'rondo.notify.notice', '\x7b226f726465725f6964223a22726566756e64696e67222c2274797065223a22726f6e646f2e6f726465722e636f6e6669726d6564222c2274696d65223a22323032362d31322d32365431323a32383a32302e3830333330345a222c2264617461223a7b226f726465725f6964223a22726566756e64696e67222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d7d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642438643735326565632d656364362d356566632d626262362d6435336538663365316563330963655f736f757263650d2f726f6e646f2f6e6f746966790763655f7479706513726f6e646f2e6e6f746966792e6e6f746963650a63655f7375626a65637409726566756e64696e670763655f74696d651b323032362d31322d32365431323a32383a32302e3832313936305a1063655f636f7272656c6174696f6e696409726566756e64696e670e63655f636175736174696f6e69642433383366666166382d373961352d353962342d386235642d3138386535616339663234330c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'the webhook answered 503', '2026-12-26 12:28:20.812381+00', '2026-12-26 13:17:36.699017+00');
INSERT INTO rondo_notify.checkpoints VALUES ('rondo.order.events', 0, 21, '2026-12-26 12:28:22.121907+00');
INSERT INTO rondo_notify.consumer VALUES ('notify', '[{"type":"rondo.order.confirmed","topic":"rondo.order.events"},{"type":"rondo.order.cancelled","topic":"rondo.order.events"},{"type":"rondo.order.returned","topic":"rondo.order.events"}]', false, true, '2026-12-26 12:28:12.070845+00', NULL, '', '', '');
INSERT INTO rondo_notify.inbox VALUES ('ae4ffac9-2af7-5ebf-9240-6b5c6a459963', '2026-12-26 12:28:13.788688+00', 1, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('c953bc72-9b1f-5180-aabc-cb94c28803a8', '2026-12-26 12:28:15.564301+00', 3, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('cd78b5de-e5f6-505b-83b5-7364129bf06f', '2026-12-26 12:28:15.982673+00', 4, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('930914bd-0cf1-59e9-b1f1-fe9872b36ead', '2026-12-26 12:28:16.68369+00', 7, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('fbb67c3a-f721-58a8-96e5-ebf989c35a62', '2026-12-26 12:28:16.973361+00', 9, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('1c2d3c75-1e48-5680-bd29-b792f7b2d972', '2026-12-26 12:28:17.221103+00', 10, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('ca03a3a6-2173-52f5-a533-8b6a78ee4913', '2026-12-26 12:28:19.05951+00', 14, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.inbox VALUES ('26fed485-8ffa-5052-929e-70bd2f526d3d', '2026-12-26 12:28:20.812381+00', 16, 0, 'APPLIED', 'rondo.order.events', 1);
INSERT INTO rondo_notify.migrations VALUES ('control/001_control.sql', '2026-12-26 12:28:11.675261+00');
INSERT INTO rondo_notify.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 12:28:11.675261+00');
INSERT INTO rondo_notify.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 12:28:11.675261+00');
INSERT INTO rondo_notify.migrations VALUES ('calls/001_calls.sql', '2026-12-26 12:28:11.675261+00');
INSERT INTO rondo_notify.migrations VALUES ('service/001_notices.sql', '2026-12-26 12:28:11.675261+00');
INSERT INTO rondo_notify.notices VALUES ('archived', 'rondo.order.confirmed', '', '2026-12-26 12:28:13.788688+00', '2026-12-26 12:28:13.815439+00');
INSERT INTO rondo_notify.notices VALUES ('returned', 'rondo.order.confirmed', '', '2026-12-26 12:28:15.564301+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('returned', 'rondo.order.returned', 'first', '2026-12-26 12:28:15.982673+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('declined', 'rondo.order.cancelled', '', '2026-12-26 12:28:16.68369+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('short', 'rondo.order.cancelled', '', '2026-12-26 12:28:16.973361+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('early', 'rondo.order.cancelled', '', '2026-12-26 12:28:17.221103+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('resolved', 'rondo.order.cancelled', '', '2026-12-26 12:28:19.05951+00', NULL);
INSERT INTO rondo_notify.notices VALUES ('refunding', 'rondo.order.confirmed', '', '2026-12-26 12:28:20.812381+00', NULL);
INSERT INTO rondo_order.checkpoints VALUES ('rondo.inventory.events', 0, 16, '2026-12-26 12:28:21.269912+00');
INSERT INTO rondo_order.checkpoints VALUES ('rondo.order.commands', 0, 17, '2026-12-26 12:28:22.097138+00');
INSERT INTO rondo_order.checkpoints VALUES ('rondo.payment.events', 0, 11, '2026-12-26 12:28:20.802332+00');
INSERT INTO rondo_order.consumer VALUES ('order', '[{"type":"rondo.order.place","topic":"rondo.order.commands"},{"type":"rondo.order.cancel","topic":"rondo.order.commands"},{"type":"rondo.order.return","topic":"rondo.order.commands"},{"type":"rondo.inventory.reserved","topic":"rondo.inventory.events"},{"type":"rondo.inventory.rejected","topic":"rondo.inventory.events"},{"type":"rondo.inventory.released","topic":"rondo.inventory.events"},{"type":"rondo.inventory.release_failed","topic":"rondo.inventory.events"},{"type":"rondo.payment.captured","topic":"rondo.payment.events"},{"type":"rondo.payment.declined","topic":"rondo.payment.events"},{"type":"rondo.payment.refunded","topic":"rondo.payment.events"},{"type":"rondo.payment.refund_failed","topic":"rondo.payment.events"},{"type":"rondo.payment.returned","topic":"rondo.payment.events"}]', false, false, '2026-12-26 12:28:12.260019+00', NULL, '', '', '');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 3, '2026-12-26 12:28:15.467124+00', 'PENDING', '', '', 'rondo.order.place', '4e19cd44-6555-5480-bce7-1c6aad8f1207');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 4, '2026-12-26 12:28:15.551096+00', 'CONFIRMED', '', '', 'rondo.payment.captured', 'f5fa82b6-8687-5a90-bc33-401ad7179aa3');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 5, '2026-12-26 12:28:15.872292+00', 'CONFIRMED', '', 'return first is REFUNDING: GBP 5.00', 'rondo.order.return', 'd69b9689-d27c-5a32-bf58-2abdefdc3ecb');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 6, '2026-12-26 12:28:15.94646+00', 'CONFIRMED', '', 'return first is RETURNED: GBP 5.00', 'rondo.payment.returned', 'a793f4b8-7d6b-5370-bb3f-657d5f6185e1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('returned', 7, '2026-12-26 12:28:16.280186+00', 'CONFIRMED', '', 'return too-much is REFUSED: only GBP 9.00 is left to refund', 'rondo.order.return', 'rondo.order.returnreturned');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 8, '2026-12-26 12:28:16.540576+00', 'PENDING', '', '', 'rondo.order.place', 'bc0bb2dc-f752-5c9b-ab5f-c943e5c7d141');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 9, '2026-12-26 12:28:16.614543+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', '3119e346-3771-55f4-b793-7da7dff06bc1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('declined', 10, '2026-12-26 12:28:16.66802+00', 'CANCELLED', '', '', 'rondo.inventory.released', 'ac70b329-8e25-5249-898f-f6c0324b877a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('short', 11, '2026-12-26 12:28:16.945562+00', 'PENDING', '', '', 'rondo.order.place', '375e927d-9abb-54d0-9c58-9738087a30b5');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('short', 12, '2026-12-26 12:28:16.964778+00', 'CANCELLED', '', '', 'rondo.inventory.rejected', 'd0c0b840-a9cf-5cbf-9abb-faa01ae8d7c1');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('early', 13, '2026-12-26 12:28:17.180061+00', 'CANCELLED', '', '', 'rondo.order.cancel', '7c752c13-2265-586b-976f-3bc44c15cff3');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 14, '2026-12-26 12:28:17.507779+00', 'PENDING', '', '', 'rondo.order.place', 'e993fdc2-a3e1-5f18-8c00-09e47e4f0a23');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 15, '2026-12-26 12:28:17.625285+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', 'e4d8f24f-fd2a-59ca-af74-d7e4a306a8b7');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('redriven', 16, '2026-12-26 12:28:17.7596+00', 'PENDING', '', '', 'rondo.order.place', '5c21d948-cf71-5544-9a9a-e995e7c8bd7a');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('stuck', 17, '2026-12-26 12:28:17.802563+00', 'MANUAL_PENDING', 'release', '', 'rondo.inventory.release_failed', '8f291c5d-c7e3-5b1b-96de-4533489a28d5');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('redriven', 18, '2026-12-26 12:28:17.934394+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', 'f92361af-56cb-5b76-8b8c-0516f009b5ed');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('redriven', 19, '2026-12-26 12:28:18.054719+00', 'MANUAL_PENDING', 'release', '', 'rondo.inventory.release_failed', 'd2f0534d-a318-57f0-97b9-4f3d60341f17');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 20, '2026-12-26 12:28:18.139226+00', 'PENDING', '', '', 'rondo.order.place', '017d4a05-7caa-5024-bc39-156808776d7c');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 21, '2026-12-26 12:28:18.199618+00', 'CANCELLING', 'release', '', 'rondo.payment.declined', 'd30c3fb4-016e-5fa2-a3b6-194527d40080');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 22, '2026-12-26 12:28:18.223955+00', 'MANUAL_PENDING', 'release', '', 'rondo.inventory.release_failed', 'f0865fce-bcb7-5991-8240-80a337318636');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('resolved', 23, '2026-12-26 12:28:19.04854+00', 'CANCELLED', '', '', 'rondo.inventory.released', 'ef887fdc-bf0a-5c5b-aba6-ce9890055398');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refunding', 24, '2026-12-26 12:28:20.75589+00', 'PENDING', '', '', 'rondo.order.place', 'dd3e2f33-af4c-525f-99d1-b976e5d291bf');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refunding', 25, '2026-12-26 12:28:20.8031+00', 'CONFIRMED', '', '', 'rondo.payment.captured', '30c3738a-9174-58bb-8050-952a3dce519c');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('refunding', 26, '2026-12-26 12:28:21.067257+00', 'CONFIRMED', '', 'return waiting is REFUNDING: GBP 5.00', 'rondo.order.return', 'bb94145e-5e0c-5cee-a92e-7c89d32f7ddf');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('card', 27, '2026-12-26 12:28:21.249783+00', 'PENDING', '', '', 'rondo.order.place', '576b3b87-8227-59b2-ae64-40a278da89b4');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('large', 28, '2026-12-26 12:28:21.487451+00', 'PENDING', '', '', 'rondo.order.place', '1fb2263f-f5f2-5b6a-9970-be1acb7aaf41');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('parked-1', 29, '2026-12-26 12:28:21.710886+00', 'PENDING', '', '', 'rondo.order.place', '64edde4a-8793-5875-b4eb-ddfee6376420');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('parked-2', 30, '2026-12-26 12:28:21.895605+00', 'PENDING', '', '', 'rondo.order.place', '65a57ebc-14c1-5cd0-b997-c7299f311be5');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('parked-3', 31, '2026-12-26 12:28:22.100158+00', 'PENDING', '', '', 'rondo.order.place', '892a53b6-068a-5aa0-a26b-505b3d5d801d');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('unsent', 32, '2026-12-26 12:28:22.531354+00', 'PENDING', '', '', 'rondo.order.place', 'a6692408-08e3-5e4d-9fbf-1e511658b024');
INSERT INTO rondo_order.history OVERRIDING SYSTEM VALUE VALUES ('overdue', 33, '2026-12-26 12:28:22.777221+00', 'PENDING', '', '', 'rondo.order.place', '355fd89b-32ef-5efd-8ae9-5b6a2bdc9ff4');
INSERT INTO rondo_order.inbox VALUES ('b4a49446-5f9a-574b-8307-bd4bfebdfbe0', '2026-12-26 12:28:13.660276+00', 0, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('38b6772f-11a3-5f57-8b91-89e43bc748a9', '2026-12-26 12:28:13.737813+00', 2, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('3ba13881-c26a-51ab-bbf1-076bf98efba3', '2026-12-26 12:28:13.766137+00', 2, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('6cddf07f-8781-5e0d-8244-775be1be4544', '2026-12-26 12:28:15.46292+00', 1, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2026-12-26 12:28:15.513922+00', 3, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('d967184b-e483-5cdc-acb0-c20e54a91bb1', '2026-12-26 12:28:15.543304+00', 3, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('0418bcf0-ebe4-5e3d-853a-0cf474649542', '2026-12-26 12:28:15.861457+00', 2, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('0d76bee1-4098-5891-aa68-87beee9f342b', '2026-12-26 12:28:15.934869+00', 4, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('5f8b5628-4e6a-5d2d-8af2-fc3ee1a681a6', '2026-12-26 12:28:16.271509+00', 3, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('cb8bebfc-691c-5dcd-91ca-f7a302deeac4', '2026-12-26 12:28:16.536325+00', 4, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2026-12-26 12:28:16.584771+00', 4, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('f383f250-fec6-5800-b828-88577b17fb02', '2026-12-26 12:28:16.613432+00', 5, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('60450663-29b8-5b6b-b728-afc2763ec1ac', '2026-12-26 12:28:16.662472+00', 5, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('489b7bf4-6807-5f7d-91a2-bdf882477fee', '2026-12-26 12:28:16.944571+00', 5, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('3468bba4-f00c-5115-82b5-0422e9689dc3', '2026-12-26 12:28:16.961839+00', 6, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('fe6e848c-382f-5565-9905-7dd4f868997e', '2026-12-26 12:28:17.167066+00', 6, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('3a5234e1-9cb2-5654-a5b3-3cd6cd5d60c3', '2026-12-26 12:28:17.486614+00', 7, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2026-12-26 12:28:17.579365+00', 7, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('29db967f-cae0-5e7c-9ade-0749996dadf8', '2026-12-26 12:28:17.620268+00', 6, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('f657a33e-0188-5251-bfec-28f55afcfa30', '2026-12-26 12:28:17.745059+00', 8, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('26d21954-db24-5805-a097-45fa6681630f', '2026-12-26 12:28:17.798873+00', 8, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('aa35608c-3353-5797-b7f7-de525247f7de', '2026-12-26 12:28:17.887432+00', 9, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('7fa0d2e4-fac9-546f-8449-2c529f068dd2', '2026-12-26 12:28:17.928069+00', 7, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('2e3b7145-c1c5-50e9-a99a-edfe3e64a2e7', '2026-12-26 12:28:18.043836+00', 10, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('5f05074c-64e9-5319-85a4-3fdc2ca06ea0', '2026-12-26 12:28:18.113605+00', 9, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('11d4dcc3-e840-5b9c-bd57-0cf40eb965c3', '2026-12-26 12:28:18.176648+00', 11, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('7f307ff7-c4b4-5169-a529-f7a68a5358e4', '2026-12-26 12:28:18.197114+00', 8, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('cc55afcb-2901-552a-903c-3e1c6d035621', '2026-12-26 12:28:18.222696+00', 12, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('cce81723-b1e9-514c-9a13-cf543ecadcc2', '2026-12-26 12:28:19.047598+00', 13, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('98c10eaa-2adc-5361-9d00-7b9557c3cd69', '2026-12-26 12:28:20.752726+00', 10, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c6e68db8-02fb-51fd-8d0b-be8c7d5f3d91', '2026-12-26 12:28:20.781652+00', 14, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('59817388-80a8-58c2-bff3-8837eae518cd', '2026-12-26 12:28:20.802332+00', 10, 0, 'APPLIED', 'rondo.payment.events', 1);
INSERT INTO rondo_order.inbox VALUES ('033534f5-4b06-51e2-97ce-86e6aad876f2', '2026-12-26 12:28:21.0629+00', 11, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('96537ec6-03dd-56e1-9b4d-dfac48ea9d61', '2026-12-26 12:28:21.245473+00', 12, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('8629ae27-0a11-5b57-ba5d-3dd17e7bf837', '2026-12-26 12:28:21.269912+00', 15, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_order.inbox VALUES ('8645a435-f628-54e8-8c81-9d407461c638', '2026-12-26 12:28:21.47899+00', 13, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('c1c77f53-8be4-52f7-b5de-550ca1b93abd', '2026-12-26 12:28:21.694709+00', 14, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('6d80dc70-2d4d-59f9-9b7f-8df947fb55f9', '2026-12-26 12:28:21.879877+00', 15, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.inbox VALUES ('fe35bed3-1620-5de0-872f-8e7728ec9e1b', '2026-12-26 12:28:22.097138+00', 16, 0, 'APPLIED', 'rondo.order.commands', 1);
INSERT INTO rondo_order.migrations VALUES ('control/001_control.sql', '2026-12-26 12:28:11.375152+00');
INSERT INTO rondo_order.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 12:28:11.375152+00');
INSERT INTO rondo_order.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 12:28:11.375152+00');
INSERT INTO rondo_order.migrations VALUES ('calls/001_calls.sql', '2026-12-26 12:28:11.375152+00');
INSERT INTO rondo_order.migrations VALUES ('service/001_orders.sql', '2026-12-26 12:28:11.375152+00');
INSERT INTO rondo_order.orders VALUES ('archived', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, '8a64dad1-e55b-5374-81e6-27eb9e8d3cf2', NULL, NULL, false, '2226-11-08 12:28:13.663279+00', '2026-12-26 12:28:13.663279+00', '2026-12-26 12:28:13.767605+00');
INSERT INTO rondo_order.orders VALUES ('returned', 'CONFIRMED', '', '', 'rich', 'GBP', 1400, '438fbdbb-f234-5a74-a75e-5d2ac0d47542', '{"order_id":"returned","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"adjustments":[{"kind":"shipping","amount":"4"}],"metadata":{"gift":true}}', '[{"order_id":"returned","reference":"first","lines":[{"sku":"mug","quantity":1}],"restock":true,"customer_id":"rich","refund":{"amount":"5.00","currency":"GBP"},"status":"RETURNED","digest":"a4f51ebd-3b02-56b3-85dc-decb3abceb49"},{"order_id":"returned","reference":"too-much","customer_id":"","status":"REFUSED","refusal":"only GBP 9.00 is left to refund","digest":"302d0c08-29f7-5c8d-9573-d69ae34a01a5"}]', false, '2226-11-08 12:28:15.467124+00', '2026-12-26 12:28:15.467124+00', '2026-12-26 12:28:16.280186+00');
INSERT INTO rondo_order.orders VALUES ('declined', 'CANCELLED', '', 'payment_declined', 'poor', 'GBP', 1000, '29442617-771e-50ff-b182-41e6c32d0b56', '{"order_id":"declined","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:16.540576+00', '2026-12-26 12:28:16.540576+00', '2026-12-26 12:28:16.66802+00');
INSERT INTO rondo_order.orders VALUES ('short', 'CANCELLED', '', 'out_of_stock', 'rich', 'GBP', 1100, 'a5a9f45e-2cc4-55bd-b5f3-7f91c10d797f', '{"order_id":"short","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"},{"sku":"lamp","quantity":1,"unit_price":"1"}]}', NULL, false, '2226-11-08 12:28:16.945562+00', '2026-12-26 12:28:16.945562+00', '2026-12-26 12:28:16.964778+00');
INSERT INTO rondo_order.orders VALUES ('early', 'CANCELLED', '', 'requested', '', '', 0, '00000000-0000-0000-0000-000000000000', '{"order_id":"early","customer_id":"","currency":"","lines":[]}', NULL, false, '0001-01-01 00:00:00+00', '2026-12-26 12:28:17.180061+00', '2026-12-26 12:28:17.180061+00');
INSERT INTO rondo_order.orders VALUES ('stuck', 'MANUAL_PENDING', 'release', 'payment_declined', 'poor', 'GBP', 1000, '647a47ed-bc95-56e1-b32f-990fe52cbe30', '{"order_id":"stuck","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:17.507779+00', '2026-12-26 12:28:17.507779+00', '2026-12-26 12:28:17.802563+00');
INSERT INTO rondo_order.orders VALUES ('redriven', 'MANUAL_PENDING', 'release', 'payment_declined', 'poor', 'GBP', 1000, 'dd6d0ac3-0b20-5702-af03-2b2ffe558700', '{"order_id":"redriven","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:17.7596+00', '2026-12-26 12:28:17.7596+00', '2026-12-26 12:28:18.054719+00');
INSERT INTO rondo_order.orders VALUES ('resolved', 'CANCELLED', '', 'payment_declined', 'poor', 'GBP', 1000, '386e7928-b1b0-5af6-822c-e9cf26c2e575', '{"order_id":"resolved","customer_id":"poor","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:18.139226+00', '2026-12-26 12:28:18.139226+00', '2026-12-26 12:28:19.04854+00');
INSERT INTO rondo_order.orders VALUES ('refunding', 'CONFIRMED', '', '', 'rich', 'GBP', 1000, 'f858b3ac-55c4-5056-8e92-a01789696b83', '{"order_id":"refunding","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', '[{"order_id":"refunding","reference":"waiting","lines":[{"sku":"mug","quantity":1}],"restock":true,"customer_id":"rich","refund":{"amount":"5.00","currency":"GBP"},"status":"REFUNDING","digest":"d7d080ba-142c-5af6-8ac9-34bd2fa17ae7"}]', true, '2226-11-08 12:28:20.75589+00', '2026-12-26 12:28:20.75589+00', '2026-12-26 12:28:21.067257+00');
INSERT INTO rondo_order.orders VALUES ('card', 'PENDING', '', '', 'guest', 'GBP', 1000, '88cfaddf-be26-5944-8b30-d09d227e05e4', '{"order_id":"card","customer_id":"guest","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}],"card":{"customer":"cus_1","payment_method":"pm_visa"}}', NULL, false, '2226-11-08 12:28:21.249783+00', '2026-12-26 12:28:21.249783+00', '2026-12-26 12:28:21.249783+00');
INSERT INTO rondo_order.orders VALUES ('large', 'PENDING', '', '', 'rich', 'GBP', 1080, 'd17cbaf0-9547-5b8d-b1b4-eff1cf90cf72', '{"order_id":"large","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"},{"sku":"mug","quantity":1,"unit_price":"0.01"}]}', NULL, false, '2226-11-08 12:28:21.487451+00', '2026-12-26 12:28:21.487451+00', '2026-12-26 12:28:21.487451+00');
INSERT INTO rondo_order.orders VALUES ('parked-1', 'PENDING', '', '', 'rich', 'GBP', 1000, '4c786729-3277-5bdc-9d15-7804f3ea15e5', '{"order_id":"parked-1","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:21.710886+00', '2026-12-26 12:28:21.710886+00', '2026-12-26 12:28:21.710886+00');
INSERT INTO rondo_order.orders VALUES ('parked-2', 'PENDING', '', '', 'rich', 'GBP', 1000, '3cab44f6-65fc-58ad-8059-ec223dc76a08', '{"order_id":"parked-2","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:21.895605+00', '2026-12-26 12:28:21.895605+00', '2026-12-26 12:28:21.895605+00');
INSERT INTO rondo_order.orders VALUES ('parked-3', 'PENDING', '', '', 'rich', 'GBP', 1000, '97a2cdd1-fad4-5a2a-9c88-644d4e99f3b0', '{"order_id":"parked-3","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:22.100158+00', '2026-12-26 12:28:22.100158+00', '2026-12-26 12:28:22.100158+00');
INSERT INTO rondo_order.orders VALUES ('unsent', 'PENDING', '', '', 'rich', 'GBP', 1000, '8fb48829-7390-5979-8501-571250cf0849', '{"order_id":"unsent","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2226-11-08 12:28:22.531354+00', '2026-12-26 12:28:22.531354+00', '2026-12-26 12:28:22.531354+00');
INSERT INTO rondo_order.orders VALUES ('overdue', 'PENDING', '', '', 'rich', 'GBP', 1000, '1a866d68-a96c-5fc2-a038-625596895754', '{"order_id":"overdue","customer_id":"rich","currency":"GBP","lines":[{"sku":"mug","quantity":2,"unit_price":"5"}]}', NULL, false, '2026-12-26 12:28:25.777221+00', '2026-12-26 12:28:22.777221+00', '2026-12-26 12:28:22.777221+00');
INSERT INTO rondo_order.outbox OVERRIDING SYSTEM VALUE VALUES (25, 'order.events', '\x6c61726765', '\x7b226f726465725f6964223a226c61726765222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d2c7b22736b75223a226d7567222c227175616e74697479223a312c22756e69745f7072696365223a22302e3031227d5d2c22646561646c696e65223a22323232362d31312d30385431323a32383a32312e3438373435315a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642430336232646162322d363963322d353232622d396464332d3762633935343034663139370963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374056c617267650763655f74696d651b323032362d31322d32365431323a32383a32312e3439373736365a1063655f636f7272656c6174696f6e6964056c617267650e63655f636175736174696f6e69642431666232323633662d663566322d356236612d393937302d6265316163623761616634310c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2026-12-26 12:28:21.47899+00', 'topic rondo.order.events: [10] Message Size Too Large: the server has a configurable maximum message size to avoid unbounded memory allocation and the client attempted to produce a message larger than this maximum', '2026-12-26 12:28:51.500545+00');
INSERT INTO rondo_order.outbox OVERRIDING SYSTEM VALUE VALUES (29, 'order.events', '\x756e73656e74', '\x7b226f726465725f6964223a22756e73656e74222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22646561646c696e65223a22323232362d31312d30385431323a32383a32322e3533313335345a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642432663032313565302d333564302d353937312d623233372d3239306235353962663035610963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a65637406756e73656e740763655f74696d651b323032362d31322d32365431323a32383a32322e3533353135385a1063655f636f7272656c6174696f6e696406756e73656e740e63655f636175736174696f6e69642461363639323430382d303865332d356534642d396662662d3165353131363538623032340c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2026-12-26 12:28:22.527596+00', NULL, NULL);
INSERT INTO rondo_order.outbox OVERRIDING SYSTEM VALUE VALUES (30, 'order.events', '\x6f766572647565', '\x7b226f726465725f6964223a226f766572647565222c22637573746f6d65725f6964223a2272696368222c2263757272656e6379223a22474250222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a2235227d5d2c22646561646c696e65223a22323032362d31322d32365431323a32383a32352e3737373232315a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642464303933343162612d613131332d353039392d396339352d3034333130613435313333620963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706512726f6e646f2e6f726465722e706c616365640a63655f7375626a656374076f7665726475650763655f74696d651b323032362d31322d32365431323a32383a32322e3738333236375a1063655f636f7272656c6174696f6e6964076f7665726475650e63655f636175736174696f6e69642433353566643839622d333265662d356566642d386165392d3562366132626463396666340c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', '2026-12-26 12:28:22.771723+00', NULL, NULL);
INSERT INTO rondo_order.published VALUES ('inventory.commands', 0, '2026-12-26 12:00:00+00', 6, '2026-12-26 12:28:18.205099+00');
INSERT INTO rondo_order.published VALUES ('payment.commands', 0, '2026-12-26 12:00:00+00', 6, '2026-12-26 12:28:21.087223+00');
INSERT INTO rondo_order.published VALUES ('order.events', 0, '2026-12-26 12:00:00+00', 21, '2026-12-26 12:28:22.127532+00');
INSERT INTO rondo_order.workers VALUES ('vm/10376/eo62', 'devel', '2026-12-26 12:28:22.504514+00');
INSERT INTO rondo_order.workers VALUES ('vm/10391/yz6q', 'devel', '2026-12-26 12:28:22.745595+00');
INSERT INTO rondo_payment.account_movements VALUES ('file-ffad51dc214c5d56a856f38c', 'rich', 'GBP', 'DEPOSIT', 100000, '', '', '', '2026-12-26 12:28:12.992001+00');
INSERT INTO rondo_payment.account_movements VALUES ('sorry', 'rich', 'GBP', 'ADJUSTMENT', 500, 'late', 'ann', '', '2026-12-26 12:28:13.489666+00');
INSERT INTO rondo_payment.account_movements VALUES ('typo', 'rich', 'GBP', 'DEPOSIT', 700, '', '', '', '2026-12-26 12:28:20.32357+00');
INSERT INTO rondo_payment.accounts VALUES ('rich', 'GBP', 98300, false);
INSERT INTO rondo_payment.calls VALUES ('dbabb54c-0112-5769-ad68-73ba50261d06', 'card', 'rondo.payment.card', '\x7b226f726465725f6964223a2263617264222c22637573746f6d65725f6964223a226775657374222c22746f74616c223a7b22616d6f756e74223a2231302e3030222c2263757272656e6379223a22474250227d2c2273746570223a226f70656e222c2263617264223a7b22637573746f6d6572223a226375735f31222c227061796d656e745f6d6574686f64223a22706d5f76697361227d2c22646561646c696e65223a22323232362d31312d30385431323a32383a32312e3234393738335a227d', '\x0e63655f7370656376657273696f6e03312e300563655f69642433386665666532632d366366352d353966302d616133352d6634663065623938643933650963655f736f757263650e2f726f6e646f2f7061796d656e740763655f7479706512726f6e646f2e7061796d656e742e636172640a63655f7375626a65637404636172640763655f74696d651b323032362d31322d32365431323a32383a32312e3237333538385a1063655f636f7272656c6174696f6e696404636172640e63655f636175736174696f6e69642431356233323835362d393736322d353231382d613161612d3535653730393166383630350c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', false, 1, 'Couldn''t deserialize JSON (response status: 503, body sample: ''<html>down</html>''): invalid character ''<'' looking for beginning of value', '2026-12-26 12:28:21.270017+00', '2026-12-26 13:27:19.292622+00');
INSERT INTO rondo_payment.checkpoints VALUES ('rondo.payment.commands', 0, 6, '2026-12-26 12:28:21.093042+00');
INSERT INTO rondo_payment.checkpoints VALUES ('rondo.inventory.events', 0, 16, '2026-12-26 12:28:21.270017+00');
INSERT INTO rondo_payment.consumer VALUES ('payment', '[{"type":"rondo.payment.deposit","topic":"rondo.payment.commands"},{"type":"rondo.payment.adjust","topic":"rondo.payment.commands"},{"type":"rondo.payment.refund","topic":"rondo.payment.commands"},{"type":"rondo.payment.resolve","topic":"rondo.payment.commands"},{"type":"rondo.payment.return","topic":"rondo.payment.commands"},{"type":"rondo.inventory.reserved","topic":"rondo.inventory.events"}]', false, false, '2026-12-26 12:28:12.055837+00', NULL, '', '', '');
INSERT INTO rondo_payment.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('813f3262-3bed-5df5-8680-f835df9367a3', 1, '2026-12-26 12:28:19.562249+00', 'ann', 'redrive', 'corrected to {"reference": "typo", "customer_id": "rich", "currency": "GBP", "amount": "7"}');
INSERT INTO rondo_payment.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('813f3262-3bed-5df5-8680-f835df9367a3', 2, '2026-12-26 12:28:20.32357+00', 'vm/9865/jcym', 'resolved', '');
INSERT INTO rondo_payment.dead_letter_actions OVERRIDING SYSTEM VALUE VALUES ('f141b52e-4ba6-5f00-936a-61cd156dd43e', 3, '2026-12-26 12:28:20.616949+00', 'ann', 'abandoned', 'garbage');
INSERT INTO rondo_payment.dead_letters VALUES ('813f3262-3bed-5df5-8680-f835df9367a3', '82e487cb-2fef-5174-a584-cf87da452dbe', 'RESOLVED', 'rich', 'rondo.payment.deposit', 'shop rondo.payment.depositrich', 1, 'invalid', 'amount * is not a decimal amount such as *', 0, '', 0, 'devel', '2026-12-26 12:28:19.120143+00', '2026-12-26 12:28:19.120143+00', '2026-12-26 12:28:19.120143+00', '2026-12-26 12:28:20.32357+00', '', 'redriven', 1, NULL, 'rondo.payment.commands', 0, 3, '2026-12-26 12:28:19.106+00', 'amount "seven" is not a decimal amount such as 2.55', '', '\x72696368', '\x7b227265666572656e6365223a20227479706f222c2022637573746f6d65725f6964223a202272696368222c202263757272656e6379223a2022474250222c2022616d6f756e74223a2022736576656e227d', '\x0e63655f7370656376657273696f6e03312e300963655f736f757263650473686f700763655f7479706515726f6e646f2e7061796d656e742e6465706f7369740563655f696419726f6e646f2e7061796d656e742e6465706f73697472696368', '\x7b227265666572656e6365223a20227479706f222c2022637573746f6d65725f6964223a202272696368222c202263757272656e6379223a2022474250222c2022616d6f756e74223a202237227d', '\x0e63655f7370656376657273696f6e03312e300963655f736f757263650473686f700763655f7479706515726f6e646f2e7061796d656e742e6465706f7369740563655f696419726f6e646f2e7061796d656e742e6465706f73697472696368');
INSERT INTO rondo_payment.dead_letters VALUES ('f141b52e-4ba6-5f00-936a-61cd156dd43e', '2e6ea115-7b1f-5b93-bb7d-22a79b5030fa', 'ABANDONED', 'garbage', '', '', 1, 'undecodable', 'not a CloudEvent: no specversion (send the ce_ headers, or content-type application/cloudevents+json)', 0, '', 0, 'devel', '2026-12-26 12:28:19.128183+00', '2026-12-26 12:28:19.128183+00', '2026-12-26 12:28:19.128183+00', '2026-12-26 12:28:20.616949+00', '', 'garbage', 0, NULL, 'rondo.payment.commands', 0, 4, '2026-12-26 12:28:19.119+00', 'not a CloudEvent: no specversion (send the ce_ headers, or content-type application/cloudevents+json)', '', '\x67617262616765', '\x6e6f742061206d657373616765', '\x', NULL, NULL);
INSERT INTO rondo_payment.inbox VALUES ('8a9a0ad5-025c-54b6-8ae8-e361679b135b', '2026-12-26 12:28:12.992001+00', 0, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('bc9bd9ed-8aee-50a5-8130-51f956a0496d', '2026-12-26 12:28:13.489666+00', 1, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('38b6772f-11a3-5f57-8b91-89e43bc748a9', '2026-12-26 12:28:13.737643+00', 2, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('c0a31c8b-357d-5352-9aae-6f5b5db88a0a', '2026-12-26 12:28:15.507686+00', 3, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('c9004f23-ced9-5926-84a5-3500b976d28d', '2026-12-26 12:28:15.892026+00', 2, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('efd05f15-f131-5736-bf78-03409f7d4ecd', '2026-12-26 12:28:16.591742+00', 4, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('9407b8d3-90a8-522c-93fa-e7b3eb2c9713', '2026-12-26 12:28:17.591311+00', 7, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('aa35608c-3353-5797-b7f7-de525247f7de', '2026-12-26 12:28:17.888448+00', 9, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('11d4dcc3-e840-5b9c-bd57-0cf40eb965c3', '2026-12-26 12:28:18.176176+00', 11, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('2e6ea115-7b1f-5b93-bb7d-22a79b5030fa', '2026-12-26 12:28:19.128183+00', 4, 0, 'DEAD', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('82e487cb-2fef-5174-a584-cf87da452dbe', '2026-12-26 12:28:20.32357+00', 3, 0, 'APPLIED', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('c6e68db8-02fb-51fd-8d0b-be8c7d5f3d91', '2026-12-26 12:28:20.782264+00', 14, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.inbox VALUES ('eefab0c5-5af6-5c42-91af-a1def581417d', '2026-12-26 12:28:21.093042+00', 5, 0, 'WAITING', 'rondo.payment.commands', 1);
INSERT INTO rondo_payment.inbox VALUES ('8629ae27-0a11-5b57-ba5d-3dd17e7bf837', '2026-12-26 12:28:21.270017+00', 15, 0, 'APPLIED', 'rondo.inventory.events', 1);
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-26 12:28:12.992001+00', -100000, 'FUNDING', 'DEPOSIT', 'file-ffad51dc214c5d56a856f38c', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-26 12:28:12.992001+00', 100000, 'CUSTOMER', 'DEPOSIT', 'file-ffad51dc214c5d56a856f38c', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (3, '2026-12-26 12:28:13.489666+00', -500, 'CORRECTIONS', 'ADJUSTMENT', 'sorry', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (4, '2026-12-26 12:28:13.489666+00', 500, 'CUSTOMER', 'ADJUSTMENT', 'sorry', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (5, '2026-12-26 12:28:13.737643+00', -1000, 'CUSTOMER', 'CAPTURED', 'archived', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (6, '2026-12-26 12:28:13.737643+00', 1000, 'SALES', 'CAPTURED', 'archived', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (7, '2026-12-26 12:28:15.507686+00', -1400, 'CUSTOMER', 'CAPTURED', 'returned', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (8, '2026-12-26 12:28:15.507686+00', 1400, 'SALES', 'CAPTURED', 'returned', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (9, '2026-12-26 12:28:15.892026+00', -500, 'SALES', 'RETURN', 'returned', 'first', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (10, '2026-12-26 12:28:15.892026+00', 500, 'CUSTOMER', 'RETURN', 'returned', 'first', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (11, '2026-12-26 12:28:20.32357+00', -700, 'FUNDING', 'DEPOSIT', 'typo', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (12, '2026-12-26 12:28:20.32357+00', 700, 'CUSTOMER', 'DEPOSIT', 'typo', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (13, '2026-12-26 12:28:20.782264+00', -1000, 'CUSTOMER', 'CAPTURED', 'refunding', '', 'rich', 'GBP');
INSERT INTO rondo_payment.ledger OVERRIDING SYSTEM VALUE VALUES (14, '2026-12-26 12:28:20.782264+00', 1000, 'SALES', 'CAPTURED', 'refunding', '', 'rich', 'GBP');
INSERT INTO rondo_payment.migrations VALUES ('control/001_control.sql', '2026-12-26 12:28:11.568631+00');
INSERT INTO rondo_payment.migrations VALUES ('inbox/001_inbox.sql', '2026-12-26 12:28:11.568631+00');
INSERT INTO rondo_payment.migrations VALUES ('outbox/001_outbox.sql', '2026-12-26 12:28:11.568631+00');
INSERT INTO rondo_payment.migrations VALUES ('calls/001_calls.sql', '2026-12-26 12:28:11.568631+00');
INSERT INTO rondo_payment.migrations VALUES ('service/001_ledger.sql', '2026-12-26 12:28:11.568631+00');
INSERT INTO rondo_payment.parked OVERRIDING SYSTEM VALUE VALUES ('eefab0c5-5af6-5c42-91af-a1def581417d', 1, 'refunding', 'rondo.payment.return', 'rondo.payment.commands', 0, 5, '2026-12-26 12:28:21.077+00', '\x726566756e64696e67', '\x7b226f726465725f6964223a22726566756e64696e67222c227265666572656e6365223a2277616974696e67222c226c696e6573223a5b7b22736b75223a226d7567222c227175616e74697479223a317d5d2c22726573746f636b223a747275652c22637573746f6d65725f6964223a2272696368222c22726566756e64223a7b22616d6f756e74223a22352e3030222c2263757272656e6379223a22474250227d7d', '\x0e63655f7370656376657273696f6e03312e300563655f69642464343036356365382d333963312d353961642d616439382d6465383665353934363766390963655f736f757263650c2f726f6e646f2f6f726465720763655f7479706514726f6e646f2e7061796d656e742e72657475726e0a63655f7375626a65637409726566756e64696e670763655f74696d651b323032362d31322d32365431323a32383a32312e3036373835395a1063655f636f7272656c6174696f6e696409726566756e64696e670e63655f636175736174696f6e69642462623934313435652d356530632d356365652d613932652d3763383964333266376464660c636f6e74656e742d74797065106170706c69636174696f6e2f6a736f6e', 1, 'ERROR: no service for refunding (SQLSTATE P0001)', '2026-12-26 12:28:21.093042+00', '2026-12-26 13:28:21.094573+00', NULL);
INSERT INTO rondo_payment.payments VALUES ('archived', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2026-12-26 12:28:13.744992+00', '2026-12-26 12:28:13.744992+00');
INSERT INTO rondo_payment.payments VALUES ('returned', 'CAPTURED', 'rich', 'GBP', 1400, 0, 0, '', NULL, NULL, false, '{"first":{"amount":500,"done":true,"at":"2026-12-26T12:28:15.909915731Z"}}', '2026-12-26 12:28:15.52101+00', '2026-12-26 12:28:15.910096+00');
INSERT INTO rondo_payment.payments VALUES ('declined', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2026-12-26 12:28:16.594999+00', '2026-12-26 12:28:16.594999+00');
INSERT INTO rondo_payment.payments VALUES ('stuck', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2026-12-26 12:28:17.598039+00', '2026-12-26 12:28:17.598039+00');
INSERT INTO rondo_payment.payments VALUES ('redriven', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2026-12-26 12:28:17.89945+00', '2026-12-26 12:28:17.89945+00');
INSERT INTO rondo_payment.payments VALUES ('resolved', 'DECLINED', 'poor', 'GBP', 1000, 0, 0, 'unknown_account', NULL, NULL, false, NULL, '2026-12-26 12:28:18.183491+00', '2026-12-26 12:28:18.183491+00');
INSERT INTO rondo_payment.payments VALUES ('refunding', 'CAPTURED', 'rich', 'GBP', 1000, 0, 0, '', NULL, NULL, false, NULL, '2026-12-26 12:28:20.790508+00', '2026-12-26 12:28:20.790508+00');
INSERT INTO rondo_payment.payments VALUES ('card', 'CHARGING', 'guest', 'GBP', 1000, 0, 0, '', NULL, '{"customer":"cus_1","payment_method":"pm_visa"}', false, NULL, '2026-12-26 12:28:21.273695+00', '2026-12-26 12:28:21.273695+00');
INSERT INTO rondo_payment.published VALUES ('dead-letters', 0, '2026-12-26 12:00:00+00', 5, '2026-12-26 12:28:19.170164+00');
INSERT INTO rondo_payment.published VALUES ('payment.events', 0, '2026-12-26 12:00:00+00', 11, '2026-12-26 12:28:20.801376+00');
INSERT INTO rondo_payment.replays OVERRIDING SYSTEM VALUE VALUES (1, 'RUNNING', '[{"topic":"rondo.payment.commands","partition":0,"from":0,"to":6},{"topic":"rondo.inventory.events","partition":0,"from":0,"to":16}]', 0, '', false, 0, 22, '{}', '', 'ann', '2026-12-26 12:28:23.225419+00', NULL);
SELECT pg_catalog.setval('rondo_inventory.dead_letter_actions_seq_seq', 3, true);
SELECT pg_catalog.setval('rondo_inventory.outbox_id_seq', 19, true);
SELECT pg_catalog.setval('rondo_inventory.parked_seq_seq', 4, true);
SELECT pg_catalog.setval('rondo_inventory.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_inventory.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.outbox_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_notify.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.dead_letter_actions_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.history_seq_seq', 33, true);
SELECT pg_catalog.setval('rondo_order.outbox_id_seq', 30, true);
SELECT pg_catalog.setval('rondo_order.parked_seq_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.replays_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_order.skips_id_seq', 1, false);
SELECT pg_catalog.setval('rondo_payment.dead_letter_actions_seq_seq', 3, true);
SELECT pg_catalog.setval('rondo_payment.ledger_id_seq', 14, true);
SELECT pg_catalog.setval('rondo_payment.outbox_id_seq', 13, true);
SELECT pg_catalog.setval('rondo_payment.parked_seq_seq', 1, true);
SELECT pg_catalog.setval('rondo_payment.replays_id_seq', 1, true);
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
