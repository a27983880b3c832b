CREATE TABLE totals (meter text PRIMARY KEY, watt_hours bigint NOT NULL);
