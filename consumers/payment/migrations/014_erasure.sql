-- The payments under any of a customer's names. One is open while a card's outcome is not known, or a case needs a person.
CREATE FUNCTION customer_payments(names text[]) RETURNS TABLE (order_id text, open boolean) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT order_id, status = 'CHARGING' OR order_id IN (SELECT order_id FROM card_cases WHERE needs_person)
    FROM payments WHERE customer_id = ANY(names);
END;

-- The references of the deposits and corrections under any of a customer's names.
CREATE FUNCTION customer_references(names text[]) RETURNS TABLE (reference text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT reference FROM account_movements WHERE customer_id = ANY(names);
END;
