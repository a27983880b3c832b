"""A fraud check for step-worker, which refuses an order worth more than 1,000.

Usage: RONDO_STEP_SECRET=whsec_... python3 fraud.py PORT DATABASE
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
from typing import NotRequired, TypedDict

LIMIT = Decimal(1000)
MAX_BODY_BYTES = 2 << 20
MAX_CLOCK_SKEW_SECONDS = 300

SCHEMA = """
CREATE TABLE IF NOT EXISTS answers (id TEXT PRIMARY KEY, status INT, body TEXT);
CREATE TABLE IF NOT EXISTS undone (order_id TEXT PRIMARY KEY);
"""


class Line(TypedDict):
    quantity: int
    unit_price: str


class Order(TypedDict):
    order_id: str
    lines: NotRequired[list[Line]]  # an undo may know only the id


class Request(TypedDict):
    action: str
    order: Order


Answer = tuple[int, str]  # a status and a JSON body


def refuse(cause: str) -> Answer:
    return HTTPStatus.UNPROCESSABLE_ENTITY, json.dumps({"cause": cause})


def screen(order: Order) -> Answer:
    """Put your own rules here."""
    lines = order["lines"]
    worth = sum(Decimal(line["unit_price"]) * line["quantity"] for line in lines)
    if worth > LIMIT:
        return refuse(f"worth more than {LIMIT}")
    return HTTPStatus.OK, json.dumps({"risk": "low"})


def decide(db: sqlite3.Connection, request: Request) -> Answer:
    """Remember an undo that has no do, and refuse the do if it comes later."""
    key = [request["order"]["order_id"]]
    if request["action"] == "undo":
        db.execute("INSERT OR IGNORE INTO undone VALUES (?)", key)
        return HTTPStatus.OK, "{}"
    if db.execute("SELECT 1 FROM undone WHERE order_id = ?", key).fetchone():
        return refuse("already undone")
    return screen(request["order"])


def answer_once(database: str, webhook_id: str, request: Request) -> Answer:
    """Give a repeated id its first answer, which commits with its effect."""
    with closing(sqlite3.connect(database, timeout=20)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        query = "SELECT status, body FROM answers WHERE id = ?"
        first: Answer | None = db.execute(query, [webhook_id]).fetchone()
        if first:
            return first
        answer = decide(db, request)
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
    request_queue_size = 128  # step-worker makes many calls at once


def main() -> None:
    secret = os.environ.get("RONDO_STEP_SECRET", "").removeprefix("whsec_")
    if len(sys.argv) != 3 or not secret:
        sys.exit(__doc__)
    port, Endpoint.database = sys.argv[1:]
    Endpoint.key = base64.b64decode(secret)
    with closing(sqlite3.connect(Endpoint.database)) as db:
        db.executescript(SCHEMA)
    Server(("127.0.0.1", int(port)), Endpoint).serve_forever()


if __name__ == "__main__":
    main()
