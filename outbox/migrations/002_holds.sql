-- Until then, one copy has the row in memory and is sending it. A hold only spares duplicates:
-- whoever sends a row sends the earlier ones of its key first, unless it has their acknowledgement.
ALTER TABLE outbox ADD COLUMN held_until timestamptz;
