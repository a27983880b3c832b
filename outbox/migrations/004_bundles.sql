-- The ids that a bundle's records will have if it is unpacked, eight bytes each. Its caller needs no right to the sequence.
CREATE FUNCTION rondo_reserve_ids(records int) RETURNS bytea LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT string_agg(int8send(nextval('outbox_id_seq')), '') FROM generate_series(1, records);
END;
