-- What was short, or why payment declined.
ALTER TABLE orders ADD COLUMN failure json;

-- As with orders_ended, an order enters it once, as it ends. Leaving out the id halves its size.
CREATE INDEX orders_of_customer ON orders (customer_id, placed_at) WHERE status IN ('CONFIRMED', 'CANCELLED');
