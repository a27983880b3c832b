package monitor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// skipped is the records of a key that a consumer has passed, and never handled.
type skipped struct {
	// steps are those of a type that it has no handler for, and waits those that a replay would apply.
	steps []Step
	unread
}

// skippedBy searches the ranges that a person skipped, and the topics on which the consumer has skipped a type.
func (t Tracer) skippedBy(ctx context.Context, h *Holdings, key string) (found skipped, _ error) {
	var skips []control.Skip
	var types []control.SkippedType
	err := h.Schema.Read(ctx, "read what it skipped", func(tx pgx.Tx) (err error) {
		if skips, err = control.Skips(ctx, tx); err == nil {
			types, err = skippedTypes(ctx, tx, h.Consumer)
		}
		return err
	})
	if err != nil || len(skips)+len(types) == 0 {
		return found, err
	}
	r, err := t.Deployment.CurrentLogs(ctx, h.Consumer)
	if err != nil {
		return found, err
	}
	scanning, cancel := context.WithTimeout(ctx, searchBudget)
	defer cancel()
	about := control.Replay{Key: text.Key(key)}
	err = r.Client.Scan(scanning, passedOver(r, skips, types), func(chunk kafka.Chunk) error {
		for _, record := range chunk.Records {
			if about.Covers(record) && len(found.steps)+len(found.waits) < mostUnread {
				if err := found.add(scanning, r.Consumer, key, record, skips); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil && scanning.Err() != nil {
		found.doubts = append(found.doubts, h.Name+" has skipped more records than could be searched")
		return found, nil
	}
	return found, err
}

// skippedTypes leaves out the built-in types that a consumer still has no handler for. Their topics carry news for several readers.
func skippedTypes(ctx context.Context, tx pgx.Tx, c admin.Consumer) ([]control.SkippedType, error) {
	all, err := control.SkippedTypes(ctx, tx)
	return slices.DeleteFunc(all, func(s control.SkippedType) bool {
		return strings.HasPrefix(string(s.Type), "rondo.") && !slices.Contains(c.Kinds, events.Kind{Type: s.Type, Topic: s.Topic})
	}), err
}

// passedOver returns the parts of the logs that may hold a skipped record.
func passedOver(r admin.Reading, skips []control.Skip, types []control.SkippedType) (parts []kafka.Range) {
	for _, log := range r.Logs {
		log.To = min(log.To, r.Checkpoints[log.Partition])
		if slices.ContainsFunc(types, func(s control.SkippedType) bool { return s.Topic == log.Topic }) {
			parts = append(parts, log)
			continue
		}
		for _, skip := range skips {
			if skip.Partition == log.Partition {
				parts = append(parts, kafka.Range{Partition: log.Partition, From: max(log.From, skip.From), To: min(log.To, skip.To)})
			}
		}
	}
	return slices.DeleteFunc(parts, func(part kafka.Range) bool { return part.From >= part.To })
}

func (s *skipped) add(ctx context.Context, c admin.Consumer, key string, record events.Record, skips []control.Skip) error {
	position := fmt.Sprintf("%s, partition %d, offset %d", record.Topic, record.Partition, record.Offset)
	byPerson := slices.IndexFunc(skips, func(skip control.Skip) bool {
		return skip.Topic == record.Topic && skip.Index == record.Partition && skip.From <= record.Offset && record.Offset < skip.To
	})
	switch seen := c.Identify(record); {
	case seen.Ignored():
		s.steps = append(s.steps, Step{At: record.Time, Service: c.Name, Cause: typeOf(c, record), What: "skipped it, having no handler (written at this time to " + position + ")"})
		return nil
	case seen.Raw == control.ByContent && byPerson >= 0:
		s.doubts = append(s.doubts, fmt.Sprintf("%s was moved past %s, and only its decoder can tell whether it has had that since", c.Name, position))
		return nil
	case seen.Raw != "" && byPerson < 0: // its decoder chose
		return nil
	}
	isNew, err := isNew(ctx, c, record)
	if err != nil || !isNew {
		return err
	}
	at := At(Lost, "on %s, which %s skipped before it had a handler", position, c.Name)
	if byPerson >= 0 {
		at = At(Lost, "on %s, which %s was moved past by %s", position, c.Name, text.Safe(skips[byPerson].Actor, 100))
	}
	replay := admin.Task{Verb: admin.ReplayAgain, Consumer: c.Name, Key: key, Flags: "--from-beginning --execute"}.Remedy()
	s.waits = append(s.waits, Wait{Consumer: c.Name, Type: typeOf(c, record), Whereabouts: at.Stuck(admin.MessageLost, c.Name, replay)})
	return nil
}
