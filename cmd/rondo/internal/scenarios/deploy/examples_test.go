//go:build deploy

package deploy

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// example is a built program of the folder examples.
type example struct {
	*Shop
	name string
	testkit.Deployment
}

func buildExample(s *Shop, name string) example {
	e := example{s, name, testkit.Deployment{Bin: s.TempDir(), Logs: s.TempDir(), Env: []string{
		"RONDO_KAFKA_BROKERS=" + strings.Join(s.Settings.Brokers, ","),
		"RONDO_TOPIC_PREFIX=" + s.Settings.TopicPrefix,
		"RONDO_DATABASE_URL=" + s.Settings.URL,
	}}}
	build := exec.CommandContext(s.Context(), "go", "build", "-o", filepath.Join(e.Bin, name+"-worker"))
	build.Dir = filepath.Join(testkit.Root(), "examples", name)
	_, err := testkit.Output(build)
	Check(s.T, err)
	return e
}

func (e example) migrate(env ...string) error {
	migrate := e.Command(e.Context(), e.name+"-worker", "migrate")
	migrate.Env = append(migrate.Env, env...)
	_, err := testkit.Output(migrate)
	return err
}

func (e example) launch(env ...string) *Worker {
	Check(e.T, e.migrate(env...))
	p := Must(e.Deployment.Start(context.Background(), e.name, env...))
	e.Cleanup(func() { p.End(syscall.SIGKILL) })
	Check(e.T, p.Answers(e.Context(), "/healthz"))
	return &Worker{T: e.T, Addr: p.Addr}
}

// createForeignTopic makes a topic as another team would.
func createForeignTopic(s *Shop, name string) {
	admin := s.Admin()
	s.CreateTopic(name, 2, nil)
	s.Cleanup(func() { Must(admin.DeleteTopic(context.Background(), name)) })
}

type tripRequest struct {
	TripID string `json:"trip_id"`
	City   string `json:"city"`
}

func (tripRequest) Kind() events.Kind {
	return events.Kind{Type: "trip.request", Topic: "trip.commands"}
}

func (r tripRequest) Key() string { return r.TripID }

func TestDeployAStuckTripIsExplainedRedrivenAndReplayed(t *testing.T) {
	s := BareShop(t)
	program := buildExample(s, "trip")
	services := []string{"trip", "flight", "hotel", "car"}
	for _, service := range services {
		program.launch("TRIP_SERVICE=" + service)
	}
	const knowOslo = `INSERT INTO rondo_%s.cities VALUES ('Oslo', 5)`
	s.SQL(fmt.Sprintf(knowOslo, "flight"))
	s.SQL(fmt.Sprintf(knowOslo, "hotel"))
	s.Send(tripRequest{"T-1", "Oslo"})
	s.Await(`SELECT (SELECT count(*) FROM rondo_trip.booked), (SELECT count(*) FROM rondo_car.rondo_dead_letters)`, "2 1")

	_, story := s.Try("", "explain", "T-1")
	t.Log(story)
	Contains(t, story, "trip.request", "flight", "hotel", "trip.answer", "car does not know the city", "trip.deadline")

	s.SQL(fmt.Sprintf(knowOslo, "car"))
	Contains(t, s.Rondo("dlq redrive --consumer car --all --execute --wait"), "1 resolved")
	s.Await(`SELECT ending, (SELECT count(*) FROM rondo_trip.rondo_timers) FROM rondo_trip.trips`, "trip.confirmed 0")
	s.Drain(services...)
	Contains(t, s.Rondo("explain T-1"), "trip.confirmed")

	for _, service := range services {
		s.Rondo("replay --from-beginning --execute --wait --consumer " + service)
	}
	s.Drain(services...)
	for _, supplier := range services[1:] {
		s.Want(`SELECT * FROM rondo_`+supplier+`.bookings`, "T-1 Oslo")
	}
	Equal(t, "answers", len(s.Read("trip.answers")), 3)
	Equal(t, "endings", len(s.Read("trip.endings")), 1)
	Contains(t, s.Rondo("status"), "Nothing needs a person")
}

// schemaRegistry has the ids from 1 to latest, all for a meter's reading.
type schemaRegistry struct {
	latest atomic.Int64
	down   atomic.Bool
}

func (r *schemaRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	const schema = `{"type": "record", "name": "Reading",
		"fields": [{"name": "meter", "type": "string"}, {"name": "watt_hours", "type": "long"}]}`
	var id int64
	_, err := fmt.Sscanf(request.URL.Path, "/schemas/ids/%d", &id)
	switch {
	case r.down.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
	case err != nil || id > r.latest.Load():
		http.Error(w, `{"error_code": 40403, "message": "Schema not found"}`, http.StatusNotFound)
	default:
		_, _ = w.Write(Must(json.Marshal(map[string]string{"schema": schema})))
	}
}

// framedReading follows Avro's specification, and shares no code with the example. Avro's long is Go's varint.
func framedReading(schema uint32, meter string, wattHours int64) []byte {
	value := binary.BigEndian.AppendUint32([]byte{0}, schema)
	value = binary.AppendVarint(value, int64(len(meter)))
	value = append(value, meter...)
	return binary.AppendVarint(value, wattHours)
}

func TestDeployAvroOnAnotherTeamsTopic(t *testing.T) {
	const topic, totals = "meter-readings", `SELECT * FROM rondo_meters.totals ORDER BY meter`
	s := BareShop(t)
	registry := &schemaRegistry{}
	registry.latest.Store(1)
	server := httptest.NewServer(registry)
	t.Cleanup(server.Close)
	program, setting := buildExample(s, "avro"), "METERS_REGISTRY_URL="+server.URL
	Contains(t, fmt.Sprint(program.migrate(setting)), "topic meter-readings does not exist")

	createForeignTopic(s, topic)
	producer := s.Foreign()
	write := func(key string, value []byte) {
		record := &kgo.Record{Topic: topic, Key: []byte(key), Value: value}
		Check(t, producer.ProduceSync(t.Context(), record).FirstErr())
	}
	write("a", framedReading(1, "a", 100))
	write("a", framedReading(1, "a", 100)) // the same bytes, and another reading
	write("a", nil)
	write("b", framedReading(2, "b", 7))
	cutShort := framedReading(1, "c", 5)
	write("c", cutShort[:len(cutShort)-1])

	registry.down.Store(true)
	meters := program.launch(setting)
	meters.AwaitReadiness("ask the registry for schema")
	s.Want(`SELECT count(*) FROM rondo_meters.rondo_dead_letters`, "0")

	registry.down.Store(false)
	s.Await(totals, "a 200")
	s.Await(`SELECT key FROM rondo_meters.rondo_dead_letters ORDER BY key`, "b, c")
	Contains(t, s.Rondo("dlq list"), "the registry has no schema 2")

	registry.latest.Store(2)
	letter := s.SQL(`SELECT id FROM rondo_meters.rondo_dead_letters WHERE key = 'b'`)
	Until(t, "the worker to ask for that schema again", func() (bool, string) {
		code, said := s.Try("", "dlq", "redrive", "--wait", letter)
		return code == 0, said
	})
	s.Want(totals, "a 200, b 7")

	s.Rondo("replay --consumer meters --from-beginning --execute --wait")
	s.Want(`SELECT state, total FROM rondo_meters.rondo_replays`, "DONE 5")
	s.Want(totals, "a 200, b 7")
	s.Want(`SELECT key, status FROM rondo_meters.rondo_dead_letters ORDER BY key`, "b RESOLVED, c PENDING")
}
