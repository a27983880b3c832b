-- How often Stripe has taken or given back a dispute's money. If it has, outflow is what that comes to.
ALTER TABLE card_cases ADD COLUMN movements int NOT NULL DEFAULT 0;
DROP FUNCTION card_case_list;
