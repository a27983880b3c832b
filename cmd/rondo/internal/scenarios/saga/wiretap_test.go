package saga

import (
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgproto3"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

// wiretap is a proxy that reads PostgreSQL's protocol, and notes each transaction of the workers.
type wiretap struct {
	mu           sync.Mutex
	transactions []wireTransaction
}

// wireTransaction is all that a client sends from one idle moment of its session to the next.
type wireTransaction struct {
	client     string // its application_name
	roundTrips int
	sql        string
}

// tapDatabase has the workers that start afterwards connect through a wiretap.
func tapDatabase(s *Shop) *wiretap {
	tap := &wiretap{}
	server := Must(url.Parse(s.URL)).Host
	listener := Must(new(net.ListenConfig).Listen(s.Context(), "tcp", "127.0.0.1:0"))
	s.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go tap.serve(client, server)
		}
	}()
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) {
		query := u.Query()
		query.Set("sslmode", "disable")
		u.Host, u.RawQuery = listener.Addr().String(), query.Encode()
	})
	return tap
}

// count returns how many transactions have begun.
func (tap *wiretap) count() int {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	return len(tap.transactions)
}

func (tap *wiretap) noted() []wireTransaction {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	return slices.Clone(tap.transactions)
}

func (tap *wiretap) serve(client net.Conn, serverAddr string) {
	defer client.Close()
	server, err := new(net.Dialer).Dial("tcp", serverAddr)
	if err != nil {
		return
	}
	defer server.Close()
	session := &tappedSession{tap: tap, prepared: map[string]string{}}
	if err := forwardBody(server, client, nil, session.starts); err != nil {
		return
	}
	go forwardMessages(client, server, session.answers)
	forwardMessages(server, client, session.asks)
}

// forwardMessages shows each message to see before it passes it on, until either side hangs up.
func forwardMessages(to, from net.Conn, see func(kind byte, body []byte)) {
	defer to.Close()
	kind := make([]byte, 1)
	for {
		if _, err := io.ReadFull(from, kind); err != nil {
			return
		}
		if err := forwardBody(to, from, kind, func(body []byte) { see(kind[0], body) }); err != nil {
			return
		}
	}
}

// forwardBody passes on a message whose kind has been read. A session's first has none.
func forwardBody(to, from net.Conn, kind []byte, see func(body []byte)) error {
	length := make([]byte, 4) // which counts itself
	if _, err := io.ReadFull(from, length); err != nil {
		return err
	}
	body := make([]byte, int(binary.BigEndian.Uint32(length))-len(length))
	if _, err := io.ReadFull(from, body); err != nil {
		return err
	}
	see(body)
	_, err := to.Write(slices.Concat(kind, length, body))
	return err
}

// tappedSession follows one connection.
type tappedSession struct {
	tap      *wiretap
	client   string
	prepared map[string]string // SQL by statement name
	trip     []string          // the SQL of the round trip that is being sent
	current  int               // its transaction's place in the wiretap
	begun    atomic.Bool       // whether the server's last answer left a transaction open
}

func (s *tappedSession) starts(body []byte) {
	var startup pgproto3.StartupMessage
	if startup.Decode(body) == nil { // otherwise it is a request to cancel
		s.client = startup.Parameters["application_name"]
	}
}

func (s *tappedSession) answers(kind byte, body []byte) {
	const readyForQuery, idle = 'Z', 'I'
	if kind == readyForQuery {
		s.begun.Store(body[0] != idle)
	}
}

func (s *tappedSession) asks(kind byte, body []byte) {
	const parse, bind, flush, sync, simpleQuery = 'P', 'B', 'H', 'S', 'Q'
	texts := strings.SplitN(string(body), "\x00", 3)
	switch kind {
	case parse: // the statement's name, and its SQL
		s.prepared[texts[0]] = texts[1]
	case bind: // a portal's name, and the statement's
		s.trip = append(s.trip, s.prepared[texts[1]])
	case simpleQuery:
		s.trip = append(s.trip, texts[0])
		s.noteRoundTrip()
	case sync, flush:
		s.noteRoundTrip()
	}
}

func (s *tappedSession) noteRoundTrip() {
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	if !s.begun.Load() {
		s.current = len(s.tap.transactions)
		s.tap.transactions = append(s.tap.transactions, wireTransaction{client: s.client})
	}
	transaction := &s.tap.transactions[s.current]
	transaction.roundTrips++
	transaction.sql += strings.Join(s.trip, "; ") + "; "
	s.trip = nil
}
