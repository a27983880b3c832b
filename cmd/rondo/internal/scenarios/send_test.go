package scenarios

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const depositsTopic events.Topic = "bank.deposits"

var bankRelay = consumers.Consumer{Name: "bank", Publishes: []events.Topic{depositsTopic}}

// newBank returns a deployment of one outbox, and a role that has only the use of its schema.
func newBank(t *testing.T) (s *shop, role string) {
	s = bareShop(t)
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, bankRelay))
	role = s.settings.TopicPrefix + "_app"
	s.sql(fmt.Sprintf(`CREATE ROLE %[1]s; GRANT USAGE ON SCHEMA rondo_bank TO %[1]s`, role))
	return s, role
}

func (s *shop) connectAs(role string) *pgx.Conn {
	conn := s.connect()
	s.Cleanup(func() { conn.Close(s.Context()) })
	s.sqlOn(conn, `SET ROLE `+role)
	return conn
}

func (s *shop) refuses(conn *pgx.Conn, statement, why string) {
	s.Helper()
	_, err := conn.Exec(s.Context(), statement)
	contains(s.T, fmt.Sprint(err), why)
}

func TestSendNeedsOneGrantAndGivesNoOther(t *testing.T) {
	s, role := newBank(t)
	app := s.connectAs(role)
	const send = `SELECT rondo_bank.send('bank.deposits', 'ann', 'hello')`
	s.refuses(app, send, "permission denied for function send")

	s.sql(`GRANT EXECUTE ON FUNCTION rondo_bank.send TO ` + role)
	s.sqlOn(app, `CREATE TEMPORARY TABLE rondo_outbox (topic text, key bytea, value bytea, headers bytea); `+send)
	s.want(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "1")
	s.refuses(app, `SELECT FROM rondo_bank.rondo_outbox`, "permission denied for table rondo_outbox")
}

func TestSendRefusesWhatCouldNeverBeSent(t *testing.T) {
	s, _ := newBank(t)
	app := s.connect()
	defer app.Close(t.Context())
	room := events.MaxRecordBytes - events.Record{Key: []byte("é"), Headers: events.Headers{{Key: "a", Value: []byte("b")}}}.Size()
	ofSize := func(size int) string {
		return fmt.Sprintf(`'bank.deposits', 'é', repeat('x', %d)::bytea, '{"a": "b"}'`, size)
	}
	for arguments, why := range map[string]string{
		`'bank.typo', 'k', ''`:                       `does not publish the topic 'bank.typo', only ["bank.deposits"]`,
		`NULL, 'k', ''`:                              "does not publish the topic NULL",
		`'bank.deposits', 'k', '', '["a"]'`:          "a JSON object of strings",
		`'bank.deposits', 'k', '', '{"a": 1}'`:       "a JSON object of strings",
		`'bank.deposits', 'k', '', '{"a": null}'`:    "a JSON object of strings",
		`'bank.deposits', 'k', '', '{"a": ["one"]}'`: "a JSON object of strings",
		ofSize(room + 1):                             fmt.Sprint("over the limit of ", events.MaxRecordBytes),
	} {
		s.refuses(app, `SELECT rondo_bank.send(`+arguments+`)`, why)
	}
	s.run(bankRelay)
	s.sql(`SELECT rondo_bank.send(` + ofSize(room) + `)`)
	s.await(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "0")
	equal(t, "records", len(s.read(depositsTopic)), 1)
}

func TestSendWritesRecordsAsGivenAndWakesTheRelay(t *testing.T) {
	s, _ := newBank(t)
	listener := s.connect()
	defer listener.Close(t.Context())
	s.sqlOn(listener, `LISTEN rondo_bank`)
	patient, cancel := context.WithTimeout(t.Context(), *patience)
	defer cancel()
	long := strings.Repeat("é", 10_000)
	s.sql(`SELECT rondo_bank.send('bank.deposits', 'zoë', '\x00ff', '{"a": "", "long": "` + long + `"}');
		SELECT rondo_bank.send('bank.deposits', 'zoë', NULL, NULL)`)
	equal(t, "the channel woken", must(listener.WaitForNotification(patient)).Channel, "rondo_bank")

	s.run(bankRelay)
	s.await(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "0")
	var got []string
	for _, r := range s.read(depositsTopic) {
		got = append(got, fmt.Sprintf("%s %x tombstone=%t %s", r.Key, r.Value, r.Value == nil, r.Headers.Without(events.IDHeader)))
		must(uuid.Parse(r.Headers.Get(events.IDHeader)))
	}
	equal(t, "the difference", cmp.Diff([]string{"zoë 00ff tombstone=false [{a } {long " + long + "}]", "zoë  tombstone=true []"}, got), "")
}

func TestSendKeepsAKeyInTheOrderOfItsCommits(t *testing.T) {
	for _, isolation := range []string{"READ COMMITTED", "SERIALIZABLE"} {
		t.Run(isolation, func(t *testing.T) {
			s, role := newBank(t)
			s.sql(`GRANT EXECUTE ON FUNCTION rondo_bank.send TO ` + role)
			send := func(key, value string) string {
				return fmt.Sprintf(`SELECT rondo_bank.send('bank.deposits', '%s', '%s');`, key, value)
			}
			begin := `BEGIN ISOLATION LEVEL ` + isolation + `;`
			first, second := s.connectAs(role), s.connectAs(role)
			s.sqlOn(first, begin+send("ann", "1"))
			s.sqlOn(second, begin+send("bob", "other")) // another key does not wait
			done := make(chan error)
			go func() {
				_, err := second.Exec(t.Context(), send("ann", "3")+`COMMIT`)
				done <- err
			}()
			s.await(fmt.Sprintf(`SELECT pg_blocking_pids(%d)`, second.PgConn().PID()), fmt.Sprintf("{%d}", first.PgConn().PID()))
			s.sqlOn(first, send("ann", "2")+`COMMIT`)
			check(t, <-done)
			s.want(`SELECT convert_from(value, 'UTF8') FROM rondo_bank.rondo_outbox WHERE key = 'ann' ORDER BY id`, "1, 2, 3")
			s.want(`SELECT count(*) FROM rondo_bank.rondo_sending`, "0")
		})
	}
}

func TestSendingManyKeysSparesTheLockTable(t *testing.T) {
	s, _ := newBank(t)
	s.want(`SELECT count(rondo_bank.send('bank.deposits', n::text, '')) FROM generate_series(1, 1000) AS n;
		SELECT count(*) < 100 FROM pg_locks WHERE pid = pg_backend_pid()`, "t")
}
