-- The audits give figures in minor units, since only the tools know a currency's decimal places.

-- The balances that are not the sum of their entries.
CREATE FUNCTION audit_balances()
RETURNS TABLE (customer_id text, currency text, balance bigint, entries bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT customer_id, currency, coalesce(balance, 0), coalesce(total, 0)::bigint
    FROM accounts FULL JOIN (
        SELECT customer_id, currency, sum(amount) AS total FROM ledger
        WHERE account = 'CUSTOMER' GROUP BY customer_id, currency
    ) AS entries USING (customer_id, currency)
    WHERE balance < 0 OR coalesce(balance, 0) <> coalesce(total, 0) ORDER BY customer_id;
END;

-- The currencies whose entries do not sum to zero, or whose sales are not the captured payments less their returns.
CREATE FUNCTION audit_ledger()
RETURNS TABLE (currency text, entries bigint, sales bigint, kept bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT currency, coalesce(total, 0)::bigint, coalesce(sales, 0)::bigint, coalesce(kept, 0)::bigint
    FROM (
        SELECT currency, sum(amount) AS total, sum(amount) FILTER (WHERE account = 'SALES') AS sales
        FROM ledger GROUP BY currency
    ) AS entries FULL JOIN (
        SELECT currency, sum(total - (
            SELECT coalesce(sum((value->>'amount')::bigint), 0) FROM json_each(returns) WHERE (value->>'done')::boolean
        )) AS kept
        FROM payments WHERE status = 'CAPTURED' GROUP BY currency
    ) AS captured USING (currency)
    WHERE coalesce(total, 0) <> 0 OR coalesce(sales, 0) <> coalesce(kept, 0) ORDER BY currency;
END;
