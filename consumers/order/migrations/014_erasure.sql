-- The orders under any of a customer's names. One is open until it has ended and its returns are refunded.
CREATE FUNCTION customer_orders(names text[]) RETURNS TABLE (order_id text, open boolean) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, refunding OR status NOT IN ('CONFIRMED', 'CANCELLED')
    FROM orders WHERE customer_id = ANY(names);
END;
