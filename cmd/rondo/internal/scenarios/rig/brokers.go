package rig

import (
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
)

func OnePartition(s *Shop) { s.Settings.Partitions = 1 }

// OwnBroker is a broker that one test may stop.
type OwnBroker struct {
	*kfake.Cluster
	options []kfake.Opt
}

func (b *OwnBroker) Use(s *Shop) {
	b.options = []kfake.Opt{kfake.Ports(localstack.FreePort(0)), kfake.DataDir(s.TempDir())}
	b.Start()
	s.Settings.Brokers = b.ListenAddrs()
	s.Cleanup(func() { b.Close() })
}

func (b *OwnBroker) Start() { b.Cluster = kfake.MustCluster(b.options...) }

// CaughtUp leaves tally stopped, with some notes applied.
func (s *Shop) CaughtUp(count int) {
	w := s.RunWorker(Tally(nil))
	s.Send(Notes(count, "old")...)
	s.Drain("tally")
	w.Stop()
}

// MoveGroup does what kafka-consumer-groups.sh does, and leaves the checkpoints alone.
func (s *Shop) MoveGroup(consumer string, toEnd bool, topics ...events.Topic) {
	admin := s.Admin()
	list := admin.ListStartOffsets
	if toEnd {
		list = admin.ListEndOffsets
	}
	for _, topic := range topics {
		Check(s.T, admin.CommitAllOffsets(s.Context(), s.Settings.Group(consumer), Must(list(s.Context(), s.Topic(topic))).Offsets()))
	}
}

func Pruning(s *Shop) { s.Settings.InboxRetention = time.Second }
