"""Keep balances from a topic of payments, and announce each new one: all exactly once.

It listens on 127.0.0.1:PORT, behind
`rondo forward --name balances --reads /payments --publishes balances.changed`.
DATABASE_URL names the database, which has the tables of tables.sql.
"""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psycopg

connections = threading.Semaphore(8)


def credit(delivery: str, account: str, amount: int) -> None:
    """Note the id, change the balance and announce it, in one transaction."""
    with connections, psycopg.connect(os.environ["DATABASE_URL"]) as db:
        noted = db.execute(
            "INSERT INTO handled VALUES (%s) ON CONFLICT DO NOTHING", (delivery,)
        )
        if noted.rowcount == 0:  # an earlier try committed, and its answer was lost
            return
        [(balance,)] = db.execute(
            """INSERT INTO balances AS b VALUES (%s, %s) ON CONFLICT (account)
            DO UPDATE SET balance = b.balance + excluded.balance RETURNING balance""",
            (account, amount),
        )
        db.execute(
            "SELECT rondo_balances.send('balances.changed', %s, %s)",
            (account, json.dumps({"balance": balance}).encode()),
        )


class Endpoint(BaseHTTPRequestHandler):
    """Takes one record a request. After an exception, Rondo tries again."""

    def do_POST(self) -> None:
        """Apply a payment, or refuse one that can never be applied."""
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            payment = json.loads(body)
            account, amount = str(payment["account"]), int(payment["amount"])
        except (ValueError, KeyError, TypeError) as flaw:
            self.answer(422, {"cause": f"not a payment: {flaw}"})
            return
        credit(self.headers["webhook-id"], account, amount)
        self.answer(200, {})

    def answer(self, status: int, body: dict[str, str]) -> None:
        """Send JSON."""
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer(
        ("127.0.0.1", int(os.environ["PORT"])), Endpoint
    ).serve_forever()
