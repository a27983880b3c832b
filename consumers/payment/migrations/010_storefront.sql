-- For a customer's history. A payment from a balance adds one entry to it, and one by card none.
CREATE INDEX ledger_of_customer ON ledger (customer_id, id) WHERE account = 'CUSTOMER';
