package engine

import (
	"net/url"

	"github.com/twmb/franz-go/pkg/kgo"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func removeObstacle(s *Shop) {
	s.Helper()
	s.SQL(`DROP FUNCTION public.obstacle CASCADE`)
}

// limitSessions gives the sessions of workers that start from now on a setting, as a DBA does for their role.
func limitSessions(s *Shop, setting, value string) {
	s.Settings.URL = testkit.Rewrite(s.Settings.URL, func(u *url.URL) {
		query := u.Query()
		query.Set(setting, value)
		u.RawQuery = query.Encode()
	})
}

// asForeignRecord is a message for another Kafka client than the product's to send.
func asForeignRecord(s *Shop, data events.Payload) *kgo.Record {
	r := Encode(data)
	record := &kgo.Record{Topic: s.Topic(r.Topic), Key: r.Key, Value: r.Value}
	for _, header := range r.Headers {
		record.Headers = append(record.Headers, kgo.RecordHeader(header))
	}
	return record
}
