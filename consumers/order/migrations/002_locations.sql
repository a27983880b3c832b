-- What leaves from where. It is null in a shop with one site, and once the order is archived.
ALTER TABLE orders ADD COLUMN allocation json;

CREATE FUNCTION order_allocation(id text) RETURNS TABLE (allocation json) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT allocation FROM orders WHERE order_id = id;
END;
