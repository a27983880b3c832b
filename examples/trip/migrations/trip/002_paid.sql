ALTER TABLE trips ADD COLUMN paid boolean NOT NULL DEFAULT false;
