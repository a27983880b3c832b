package engine

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

var bankRelay = consumers.Consumer{Name: "bank", Publishes: []events.Topic{DepositsTopic}}

// newBank returns a deployment of one outbox, and a role that has only the use of its schema.
func newBank(t *testing.T) (s *Shop, role string) {
	s = BareShop(t)
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, bankRelay))
	role = s.Settings.TopicPrefix + "_app"
	s.SQL(fmt.Sprintf(`CREATE ROLE %[1]s; GRANT USAGE ON SCHEMA rondo_bank TO %[1]s`, role))
	return s, role
}

func connectAs(s *Shop, role string) *pgx.Conn {
	conn := s.Connect()
	s.Cleanup(func() { conn.Close(s.Context()) })
	s.SQLOn(conn, `SET ROLE `+role)
	return conn
}

func refuses(s *Shop, conn *pgx.Conn, statement, why string) {
	s.Helper()
	_, err := conn.Exec(s.Context(), statement)
	Contains(s.T, fmt.Sprint(err), why)
}

func TestSendNeedsOneGrantAndGivesNoOther(t *testing.T) {
	s, role := newBank(t)
	app := connectAs(s, role)
	const send = `SELECT rondo_bank.send('bank.deposits', 'ann', 'hello')`
	refuses(s, app, send, "permission denied for function send")

	s.SQL(`GRANT EXECUTE ON FUNCTION rondo_bank.send TO ` + role)
	s.SQLOn(app, `CREATE TEMPORARY TABLE rondo_outbox (topic text, key bytea, value bytea, headers bytea); `+send)
	s.Want(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "1")
	refuses(s, app, `SELECT FROM rondo_bank.rondo_outbox`, "permission denied for table rondo_outbox")
}

func TestSendRefusesWhatCouldNeverBeSent(t *testing.T) {
	s, _ := newBank(t)
	app := s.Connect()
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
		refuses(s, app, `SELECT rondo_bank.send(`+arguments+`)`, why)
	}
	s.RunWorker(bankRelay)
	s.SQL(`SELECT rondo_bank.send(` + ofSize(room) + `)`)
	s.Await(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "0")
	Equal(t, "records", len(s.Read(DepositsTopic)), 1)
}

func TestSendWritesRecordsAsGivenAndWakesTheRelay(t *testing.T) {
	s, _ := newBank(t)
	listener := s.Connect()
	defer listener.Close(t.Context())
	s.SQLOn(listener, `LISTEN rondo_bank`)
	patient, cancel := context.WithTimeout(t.Context(), *Patience)
	defer cancel()
	long := strings.Repeat("é", 10_000)
	s.SQL(`SELECT rondo_bank.send('bank.deposits', 'zoë', '\x00ff', '{"a": "", "long": "` + long + `"}');
		SELECT rondo_bank.send('bank.deposits', 'zoë', NULL, NULL)`)
	Equal(t, "the channel woken", Must(listener.WaitForNotification(patient)).Channel, "rondo_bank")

	s.RunWorker(bankRelay)
	s.Await(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "0")
	var got []string
	for _, r := range s.Read(DepositsTopic) {
		got = append(got, fmt.Sprintf("%s %x tombstone=%t %s", r.Key, r.Value, r.Value == nil, r.Headers.Without(events.IDHeader)))
		Must(uuid.Parse(r.Headers.Get(events.IDHeader)))
	}
	Equal(t, "the difference", cmp.Diff([]string{"zoë 00ff tombstone=false [{a } {long " + long + "}]", "zoë  tombstone=true []"}, got), "")
}

func TestSendKeepsAKeyInTheOrderOfItsCommits(t *testing.T) {
	for _, isolation := range []string{"READ COMMITTED", "SERIALIZABLE"} {
		t.Run(isolation, func(t *testing.T) {
			s, role := newBank(t)
			s.SQL(`GRANT EXECUTE ON FUNCTION rondo_bank.send TO ` + role)
			send := func(key, value string) string {
				return fmt.Sprintf(`SELECT rondo_bank.send('bank.deposits', '%s', '%s');`, key, value)
			}
			begin := `BEGIN ISOLATION LEVEL ` + isolation + `;`
			first, second := connectAs(s, role), connectAs(s, role)
			s.SQLOn(first, begin+send("ann", "1"))
			s.SQLOn(second, begin+send("bob", "other")) // another key does not wait
			done := make(chan error)
			go func() {
				_, err := second.Exec(t.Context(), send("ann", "3")+`COMMIT`)
				done <- err
			}()
			s.Await(fmt.Sprintf(`SELECT pg_blocking_pids(%d)`, second.PgConn().PID()), fmt.Sprintf("{%d}", first.PgConn().PID()))
			s.SQLOn(first, send("ann", "2")+`COMMIT`)
			Check(t, <-done)
			s.Want(`SELECT convert_from(value, 'UTF8') FROM rondo_bank.rondo_outbox WHERE key = 'ann' ORDER BY id`, "1, 2, 3")
			s.Want(`SELECT count(*) FROM rondo_bank.rondo_sending`, "0")
		})
	}
}

func TestSendingManyKeysSparesTheLockTable(t *testing.T) {
	s, _ := newBank(t)
	s.Want(`SELECT count(rondo_bank.send('bank.deposits', n::text, '')) FROM generate_series(1, 1000) AS n;
		SELECT count(*) < 100 FROM pg_locks WHERE pid = pg_backend_pid()`, "t")
}
