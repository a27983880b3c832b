"""Store deposits, and announce each through Rondo's outbox in the same transaction.

Each line of standard input is an account and an amount, such as "ann 250".
DATABASE_URL names the database. It has the tables of tables.sql, and the outbox
that `rondo relay --name bank --publishes bank.deposits` makes.
"""

import json
import os
import sys

import psycopg
from psycopg.rows import TupleRow
from psycopg.types.json import Jsonb


def deposit(db: psycopg.Connection[TupleRow], account: str, amount: int) -> None:
    """Store and announce a deposit, or do neither."""
    with db.transaction():
        [(number,)] = db.execute(
            """INSERT INTO accounts VALUES (%s, 1) ON CONFLICT (account)
            DO UPDATE SET deposits = accounts.deposits + 1 RETURNING deposits""",
            (account,),
        )
        news = {"account": account, "number": number, "amount": amount}
        db.execute(
            "SELECT rondo_bank.send('bank.deposits', %s, %s, %s)",
            (account, json.dumps(news).encode(), Jsonb({"type": "deposited"})),
        )
        # If the table refuses the amount, the message is rolled back with the rest.
        db.execute(
            "INSERT INTO deposits VALUES (%s, %s, %s)", (account, number, amount)
        )


def main() -> None:
    """Make a deposit for each line, and say what became of it."""
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as db:
        for line in sys.stdin:
            account, amount = line.split()
            try:
                deposit(db, account, int(amount))
            except psycopg.errors.CheckViolation:
                print("refused", account, amount)
            else:
                print("stored", account, amount)


if __name__ == "__main__":
    main()
