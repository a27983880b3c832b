CREATE TABLE cities (city text PRIMARY KEY, places int NOT NULL);
CREATE TABLE bookings (trip_id text PRIMARY KEY, city text NOT NULL);
CREATE INDEX bookings_by_city ON bookings (city);
INSERT INTO cities VALUES ('Lisbon', 100), ('Venice', 2);
