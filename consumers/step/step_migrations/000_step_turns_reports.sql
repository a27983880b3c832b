-- What reconcile compares with the orders.
CREATE FUNCTION turn_standings(ids text[])
RETURNS TABLE (order_id text, status text, owes_undo boolean) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status, owes_undo FROM turns WHERE order_id = ANY(ids);
END;
