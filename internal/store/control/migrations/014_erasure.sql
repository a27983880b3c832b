-- Until it is set, no transaction looks in rondo_erased.
ALTER TABLE consumer ADD COLUMN has_erased boolean NOT NULL DEFAULT false;

-- The key of the hashes below. Each schema has its own, which never leaves the database, and is in each backup.
CREATE TABLE rondo_erasure_key (inner_key bytea NOT NULL, outer_key bytea NOT NULL);
INSERT INTO rondo_erasure_key
VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()), uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- A keyed hash of each erased customer's id, of their orders' ids, and of their id with each of their references. Never pruned.
CREATE TABLE rondo_erased (
    hash      bytea PRIMARY KEY,
    pseudonym text NOT NULL,
    at        timestamptz NOT NULL
);
