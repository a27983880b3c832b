CREATE TABLE handled (id uuid PRIMARY KEY);
CREATE TABLE balances (account text PRIMARY KEY, balance bigint NOT NULL);
