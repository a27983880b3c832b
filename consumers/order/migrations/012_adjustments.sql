-- What the books need to split the totals of some orders, where payment was not told their parts.
CREATE FUNCTION order_adjustments(ids text[])
RETURNS TABLE (order_id text, total bigint, currency text, adjustments json) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, total, currency, coalesce(adjustments, adjustments_in(content))
    FROM orders WHERE order_id = ANY(ids) AND (content IS NOT NULL OR adjustments IS NOT NULL);
END;
