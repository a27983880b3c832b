-- The query is in Go, where it can be changed.
DROP FUNCTION order_notices;
