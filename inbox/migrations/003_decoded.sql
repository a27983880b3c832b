-- What a consumer's own decoder made of the record, as JSON. It is null for a CloudEvent, and for a record that could not be decoded.
ALTER TABLE dead_letters ADD COLUMN decoded bytea;
