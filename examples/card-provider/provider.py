"""A card provider for payment-worker, which keeps its own books in SQLite.

It declines a reference that begins with "declined", and charges any other.

Usage: RONDO_PAYMENT_SECRET=whsec_... python3 provider.py PORT DATABASE
"""

import base64
import hmac
import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from decimal import Decimal
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TypedDict

MAX_BODY_BYTES = 64 << 10
MAX_CLOCK_SKEW_SECONDS = 300

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS answers (id TEXT PRIMARY KEY, status INT, body TEXT);
CREATE TABLE IF NOT EXISTS payments (
    order_id TEXT PRIMARY KEY, currency TEXT, held TEXT, reversed INT
);
"""


class Request(TypedDict):
    action: str
    order_id: str
    reference: str
    amount: str
    currency: str


Answer = tuple[int, str]  # a status and a JSON body


def refuse(cause: str) -> Answer:
    return HTTPStatus.UNPROCESSABLE_ENTITY, json.dumps({"cause": cause})


def move_money(db: sqlite3.Connection, request: Request) -> Answer:
    """Call your own provider here, with the webhook-id as its idempotency key."""
    query = "SELECT held, reversed FROM payments WHERE order_id = ?"
    stored, barred = db.execute(query, [request["order_id"]]).fetchone() or ("0", False)
    held, amount = Decimal(stored), Decimal(request["amount"])
    match request["action"]:
        case "charge" if barred:
            return refuse("already_reversed")
        case "charge" if request["reference"].startswith("declined"):
            return refuse("insufficient_funds")
        case "charge":
            held += amount
        case "refund" if amount > held:
            return refuse(f"only {held} is left")
        case "refund":
            held -= amount
        case "reverse":  # stored even with no charge, which may still be on its way
            held, barred = Decimal(0), True
        case _:
            return HTTPStatus.BAD_REQUEST, "{}"
    row = [request["order_id"], request["currency"], str(held), barred]
    db.execute("INSERT OR REPLACE INTO payments VALUES (?, ?, ?, ?)", row)
    return HTTPStatus.OK, "{}"


def answer_once(database: str, webhook_id: str, request: Request) -> Answer:
    """Give a repeated id its first answer, which commits with its effect."""
    with closing(sqlite3.connect(database, timeout=20)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        query = "SELECT status, body FROM answers WHERE id = ?"
        first: Answer | None = db.execute(query, [webhook_id]).fetchone()
        if first:
            return first
        answer = move_money(db, request)
        # A refund that was refused may be redriven, and is then judged anew.
        if answer[0] == HTTPStatus.OK or request["action"] == "charge":
            db.execute("INSERT INTO answers VALUES (?, ?, ?)", [webhook_id, *answer])
        return answer


class Endpoint(BaseHTTPRequestHandler):
    timeout = 30
    key: bytes
    database: str

    def do_POST(self) -> None:
        length = self.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            self.send_error(HTTPStatus.BAD_REQUEST, "bad content-length")
            return
        body = self.rfile.read(int(length))
        if not self.is_signed(body):
            self.send_error(HTTPStatus.UNAUTHORIZED, "bad signature")
            return
        webhook_id = self.headers["webhook-id"]
        status, answer = answer_once(self.database, webhook_id, json.loads(body))
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer.encode())

    def is_signed(self, body: bytes) -> bool:
        """Verify the headers of Standard Webhooks."""
        sent = self.headers.get("webhook-timestamp", "")
        now = time.time()
        if not sent.isdecimal() or abs(now - float(sent)) > MAX_CLOCK_SKEW_SECONDS:
            return False
        signed = f"{self.headers['webhook-id']}.{sent}.".encode() + body
        expected = b"v1," + base64.b64encode(hmac.digest(self.key, signed, "sha256"))
        signatures = self.headers.get("webhook-signature", "").encode().split()
        return any(hmac.compare_digest(expected, given) for given in signatures)


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # payment-worker makes many calls at once


def main() -> None:
    secret = os.environ.get("RONDO_PAYMENT_SECRET", "").removeprefix("whsec_")
    if len(sys.argv) != 3 or not secret:
        sys.exit(__doc__)
    port, Endpoint.database = sys.argv[1:]
    Endpoint.key = base64.b64decode(secret)
    with closing(sqlite3.connect(Endpoint.database)) as db:
        db.executescript(SCHEMA)
    Server(("127.0.0.1", int(port)), Endpoint).serve_forever()


if __name__ == "__main__":
    main()
