package migrate

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/testkit"
)

// cluster is what the broker held when a database was recorded. Every topic has one partition.
type cluster struct {
	Topics map[string][]record `json:"topics"`
	// Groups has each consumer group's offsets, by topic.
	Groups map[string]map[string]int64 `json:"groups"`
}

type record struct {
	Time    time.Time   `json:"time"`
	Key     string      `json:"key"`
	Headers [][2]string `json:"headers"`
	Value   string      `json:"value"`
}

func (r record) header(name string) string {
	for _, h := range r.Headers {
		if h[0] == name {
			return h[1]
		}
	}
	return ""
}

func recordedCluster(r testkit.Release) (c cluster) {
	err := json.Unmarshal(must(os.ReadFile(r.Path("cluster.json"))), &c)
	return must(c, err)
}

// downtime is how long ago a restored shop seems to have stopped, whatever today's date. Every backoff has ended since.
const downtime = 2 * time.Hour

// restore fills the database and the broker from a release's records.
func (s *shop) restore(r testkit.Release) {
	s.sql(string(must(os.ReadFile(r.Path("database.sql")))))
	s.shiftTimes(time.Since(r.Recorded) - downtime)

	c := recordedCluster(r)
	admin := kadm.NewClient(s.kafka)
	forGood := map[string]*string{"retention.ms": new("-1")} // since the records keep their times
	for topic, records := range c.Topics {
		must(admin.CreateTopic(s.Context(), 1, 1, forGood, topic))
		for _, one := range records {
			s.produce(topic, one)
		}
	}
	for group, byTopic := range c.Groups {
		var offsets kadm.Offsets
		for topic, next := range byTopic {
			offsets.AddOffset(topic, 0, next, -1)
		}
		check(s.T, admin.CommitAllOffsets(s.Context(), group, offsets))
	}
}

func (s *shop) produce(topic string, r record) {
	out := &kgo.Record{Topic: topic, Timestamp: r.Time, Key: []byte(r.Key), Value: []byte(r.Value)}
	for _, header := range r.Headers {
		out.Headers = append(out.Headers, kgo.RecordHeader{Key: header[0], Value: []byte(header[1])})
	}
	check(s.T, s.kafka.ProduceSync(s.Context(), out).FirstErr())
}

// shiftTimes moves every time in every table, but for a consumer's first start, which is compared with its records' times.
func (s *shop) shiftTimes(by time.Duration) {
	s.sql(s.sql(fmt.Sprintf(`
		SELECT string_agg(format('UPDATE %%I.%%I SET %%3$I = %%3$I + interval ''%d seconds''',
			table_schema, table_name, column_name), ';')
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema LIKE 'rondo_%%' AND table_type = 'BASE TABLE' AND data_type = 'timestamp with time zone'
			AND (table_name, column_name) <> ('consumer', 'started_at')`,
		int64(by.Seconds()))))
}

func message(kind, key, data string) record {
	headers := [][2]string{{"ce_specversion", "1.0"}, {"ce_source", "shop"}, {"ce_type", kind}, {"ce_id", kind + key}}
	return record{Key: key, Headers: headers, Value: data}
}

func underNewID(r record) record {
	r.Headers = slices.Clone(r.Headers)
	for i, h := range r.Headers {
		if h[0] == "ce_id" {
			r.Headers[i][1] += "-again"
		}
	}
	return r
}
