"""A storefront's day, through nothing but a client that was generated from the OpenAPI document.

Usage: storefront.py ORDERS_URL STOCK_URL ACCOUNTS_URL STOREFRONT_TOKEN BACK_OFFICE_TOKEN

After it has printed "stop payment" or "start payment", it waits for a line on its input.
"""

import sys
import time

from rondo import AuthenticatedClient
from rondo.api.accounts import deposit, get_account_history, get_accounts
from rondo.api.orders import cancel_order, get_order, list_orders, place_order, return_order
from rondo.api.stock import deliver_stock, get_stock, get_stock_history, list_stock
from rondo.models import NewDelivery, NewDeposit, NewOrder, NewReturn, Status

*urls, storefront_token, office_token = sys.argv[1:]


def clients(token):
    options = {"raise_on_unexpected_status": True, "httpx_args": {"trust_env": False}}
    return [AuthenticatedClient(url, token, **options) for url in urls]


orders, stock, accounts = clients(storefront_token)
office_orders, office_stock, office_accounts = clients(office_token)


def expect(got, want):
    assert got == want, f"got {got!r}, want {want!r}"


def place(order_id, sku, quantity, price):
    line = {"sku": sku, "quantity": quantity, "unit_price": price}
    order = NewOrder.from_dict({"order_id": order_id, "customer_id": "ann", "currency": "GBP", "lines": [line]})
    expect(place_order.sync_detailed(client=orders, body=order).status_code, 202)


def follow(order_id):
    return get_order.sync(order_id, client=orders, wait="60s")


def ask_the_test(to):
    print(to, flush=True)
    input()


# The back office opens the shop, which the storefront may not.
top_up = NewDeposit(reference="top-up", currency="GBP", amount="50")
expect(deposit.sync_detailed("ann", client=accounts, body=top_up).status_code, 403)
expect(deposit.sync("ann", client=office_accounts, body=top_up).amount, "50.00")
for sku, units in {"mug/blue": 10, "teapot": 1}.items():
    expect(deliver_stock.sync(sku, client=office_stock, body=NewDelivery("opening", units)).change, units)

# Browse.
shelf = list_stock.sync(client=stock, sku=["teapot", "mug/blue", "spoon"])
expect([(s.sku, s.available) for s in shelf.stock], [("mug/blue", 10), ("teapot", 1)])
expect(shelf.unknown, ["spoon"])

# Place and follow.
place("mugs", "mug/blue", 4, "5.00")
expect(follow("mugs").status, Status.CONFIRMED)
place("teapots", "teapot", 2, "10.00")
expect([(s.sku, s.wanted, s.available) for s in follow("teapots").short], [("teapot", 2, 1)])
place("too-dear", "teapot", 1, "99.00")
expect(follow("too-dear").decline, "insufficient_funds")

# Cancel, while payment cannot confirm.
ask_the_test("stop payment")
place("regret", "mug/blue", 1, "5.00")
expect(cancel_order.sync("regret", client=orders).status, Status.CANCELLING)
ask_the_test("start payment")
expect(follow("regret").reason, "requested")

# List.
first = list_orders.sync(client=orders, customer_id="ann", limit=3)
rest = list_orders.sync(client=orders, customer_id="ann", limit=3, cursor=first.next_cursor)
expect([o.order_id for o in first.orders + rest.orders], ["regret", "too-dear", "teapots", "mugs"])
expect(rest.next_cursor, None)
expect([o.order_id for o in list_orders.sync(client=orders, status=Status.CONFIRMED).orders], ["mugs"])

# Return, which is for the back office to accept.
back = NewReturn.from_dict({"reference": "RMA-1", "lines": [{"sku": "mug/blue", "quantity": 1}], "restock": True})
expect(return_order.sync_detailed("mugs", client=orders, body=back).status_code, 403)
expect(return_order.sync_detailed("mugs", client=office_orders, body=back).status_code, 202)
expect([(r.status, r.refund) for r in follow("mugs").returns], [("RETURNED", "5.00")])

# Close the day.
deadline = time.monotonic() + 60
while get_stock.sync("mug/blue", client=stock).sold != 3 and time.monotonic() < deadline:
    time.sleep(0.05)  # inventory hears of the return last
mugs = get_stock.sync("mug/blue", client=stock)
expect((mugs.available, mugs.reserved, mugs.sold), (7, 0, 3))
last = get_stock_history.sync("mug/blue", client=stock).changes[0]
expect((last.cause, last.change, last.available_after), ("return", 1, 7))
expect([(a.currency, a.balance) for a in get_accounts.sync("ann", client=accounts).accounts], [("GBP", "35.00")])
last = get_account_history.sync("ann", client=accounts).changes[0]
expect((last.cause, last.amount, last.balance_after), ("return", "5.00", "35.00"))
