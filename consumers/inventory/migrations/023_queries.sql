-- These queries are in queries.sql, where they can be changed.
DROP FUNCTION location_list, receipts, transfer_state, audit_stock, reservation_state, reservation_standings, stock_history;
