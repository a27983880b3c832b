CREATE TABLE trips (id text PRIMARY KEY, ending text); -- no ending while it is under way
CREATE TABLE booked (trip_id text, supplier text, PRIMARY KEY (trip_id, supplier));
