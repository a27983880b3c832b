-- These queries are in queries.sql, where they can be changed.
DROP FUNCTION order_allocation, orders_by_id, orders_among, search_orders, order_state, order_history, refunding_orders,
    count_archivable, archive_orders, order_progress, waiting_by_step, waiting_orders, open_orders, order_standings,
    search_waiting, orders_at_risk, archivable_orders, still_orders, oldest_among, oldest_orders, orders_awaiting_refund,
    order_adjustments, customer_orders;
DROP TYPE order_summary;
