-- These queries are in queries.sql, where they can be changed.
DROP FUNCTION balances, balance_history, captured_totals, receipts, payment_state, payment_standings, audit_balances,
    audit_ledger, postings, posting_sums, card_takings, customer_payments, customer_references;
