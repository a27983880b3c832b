CREATE TABLE coupons (code text PRIMARY KEY, uses_left int NOT NULL CHECK (uses_left >= 0));
INSERT INTO coupons VALUES ('WELCOME', 1);
