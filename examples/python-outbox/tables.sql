CREATE TABLE accounts (account text PRIMARY KEY, deposits bigint NOT NULL);
CREATE TABLE deposits (account text, number bigint, amount bigint CHECK (amount > 0), PRIMARY KEY (account, number));
