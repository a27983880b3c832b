-- Whether release 1 may have stored what is under a reference: it made this schema, and the shop had one site then.
CREATE FUNCTION predates_locations(with_reference text) RETURNS boolean LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT EXISTS (
        SELECT FROM migrations AS first, migrations AS later
        WHERE first.name LIKE '%001_stock%' AND later.name LIKE '%002_locations%' AND first.applied_at < later.applied_at
    ) AND EXISTS (
        SELECT FROM stock_movements
        WHERE reference = with_reference AND at < coalesce((SELECT min(at) FROM location_changes), 'infinity')
    );
END;
