package pg

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// ErrTooLarge says that a transaction read more than it may hold in memory.
var ErrTooLarge = errors.New("the transaction reads too many bytes")

// meter bounds what a connection reads. It sits on the socket, so it covers a handler's own queries too.
type meter struct {
	net.Conn
	left atomic.Int64
	cut  atomic.Bool
}

func metered(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		m := &meter{Conn: conn}
		m.lift()
		return m, nil
	}
}

func meterOf(conn *pgx.Conn) *meter {
	socket := conn.PgConn().Conn()
	if secured, ok := socket.(*tls.Conn); ok {
		socket = secured.NetConn()
	}
	return socket.(*meter) //nolint:forcetypeassert // every connection is dialled through metered
}

func (m *meter) Read(into []byte) (int, error) {
	if m.left.Load() < 0 {
		m.cut.Store(true)
		return 0, ErrTooLarge
	}
	n, err := m.Conn.Read(into)
	m.left.Add(-int64(n))
	return n, err
}

// limit allows so many bytes more. Zero allows all.
func (m *meter) limit(bytes int64) {
	m.left.Store(cmp.Or(bytes, math.MaxInt64))
}

// lift ends the limit, and reports whether it cut a read short.
func (m *meter) lift() (cut bool) {
	m.left.Store(math.MaxInt64)
	return m.cut.Swap(false)
}
