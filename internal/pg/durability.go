package pg

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

var errNotDurable = errors.New("the commit stopped waiting for the synchronous standby, so a failover could still lose it")

const abandonedWaitKey = "abandoned wait"

// noteAbandonedWait remembers that a commit's wait for the standby was cancelled. The server
// then reports success, with only a warning, which has no SQLSTATE of its own.
func noteAbandonedWait(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[abandonedWaitKey] = true
	}
}

// abandonedWait reports whether that has happened since it was last asked.
func abandonedWait(conn *pgx.Conn) bool {
	data := conn.PgConn().CustomData()
	_, abandoned := data[abandonedWaitKey]
	delete(data, abandonedWaitKey)
	return abandoned
}

// Risks describes the server's settings that can lose what it has committed.
func Risks(ctx context.Context, tx pgx.Tx) ([]string, error) {
	server, err := InspectServer(ctx, tx)
	return Column(server.Unsafe, func(setting string) string {
		return "PostgreSQL has " + setting + "=off, so a crash can lose committed effects"
	}), err
}
