-- What the operator's tools ask of this table.
CREATE FUNCTION order_notices(id text) RETURNS TABLE (type text, reference text, sent_at timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT type, reference, sent_at FROM notices WHERE order_id = id ORDER BY at;
END;
