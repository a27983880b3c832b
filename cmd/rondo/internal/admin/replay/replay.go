// Package replay reads a consumer's topics again or moves its offsets, and previews both.
package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Replays has consumers read old records again, beside live traffic.
type Replays struct{ Deployment *admin.Deployment }

// ReplayRequest says what to read again.
// With no start it begins at the beginning, and with no end it stops at the present end.
type ReplayRequest struct {
	admin.Scope
	FromOffset, LastOffset *int64
	FromTime, ToTime       time.Time
	Key                    string
	Rebuild                bool
	Rate                   int
	// BeforeTakeover allows applying what another program has applied.
	BeforeTakeover bool
}

// Backwards reports whether the end lies before the start.
func (q ReplayRequest) Backwards() bool {
	byOffset := q.LastOffset != nil && *q.LastOffset < q.firstOffset()
	byTime := !q.ToTime.IsZero() && q.ToTime.Before(q.FromTime)
	return byOffset || byTime
}

// Replay is a replay of one consumer.
type Replay struct {
	Consumer string `json:"consumer"`
	control.Replay
	// Ranges are those that were asked for. They are not known of a replay that is older than its schema's upgrade.
	Ranges []kafka.Range `json:"ranges,omitempty"`
	// Why says what keeps a running replay from moving, if anything does.
	Why string `json:"not_moving_because,omitempty"`
	// Doubts are those of a preview.
	Doubts
	// Notes tell of parts of the request that the logs cannot serve.
	Notes  []string `json:"-"`
	inShop bool
}

// MarshalJSON gives the key, and null for a count that is unknown.
func (r Replay) MarshalJSON() ([]byte, error) {
	type plain Replay
	shown := struct {
		plain
		Key     string      `json:"key,omitempty"`
		OrderID string      `json:"order_id,omitempty"`
		Counts  shownCounts `json:"counts"`
	}{plain: plain(r), Key: r.Key, Counts: Preview{r.Counts, r.Doubts}.shown()}
	if r.inShop {
		shown.OrderID = r.Key
	}
	return json.Marshal(shown)
}

// WithPreview returns the plan with what a preview found.
func (r Replay) WithPreview(f Preview) Replay {
	r.Counts = f.Counts
	r.Doubts = f.Doubts
	return r
}

// Read counts the offsets that the replay has passed.
func (r Replay) Read() int64 { return r.Total - r.Left() }

// Plan turns a request into ranges of offsets.
func (rs Replays) Plan(ctx context.Context, q ReplayRequest) (Replay, error) {
	r, err := rs.Deployment.ReadScope(ctx, q.Scope)
	if err != nil {
		return Replay{}, err
	}
	if q.Rebuild && !r.Rebuildable {
		return Replay{}, admin.Usagef("%s is not rebuildable: handling its records again would double their effects", r.Name)
	}
	parts, err := q.narrow(ctx, r)
	if err == nil && q.Rebuild {
		err = q.requireWhole(r, parts)
	}
	if err != nil {
		return Replay{}, err
	}
	plan := Replay{
		Consumer: r.Name,
		inShop:   rs.Deployment.HasSaga(ctx),
		Replay:   control.Replay{Key: text.Key(q.Key), Rebuild: q.Rebuild, Rate: q.Rate, RequestedBy: rs.Deployment.Actor},
	}
	for i, log := range r.Logs {
		part := parts[i]
		if floor := r.Floors[log.Partition]; part.From < min(floor, part.To) && !q.BeforeTakeover {
			if q.Rebuild {
				return Replay{}, admin.Usagef("%s took over from another program, and a rebuild takes what that applied too; add --before-takeover", r.Name)
			}
			before := kafka.Range{Partition: log.Partition, From: part.From, To: min(floor, part.To)}
			plan.notef("%s are left out, as another program applied them before the takeover; --before-takeover applies them again", before)
			part.From = floor
		}
		switch {
		case part.From >= part.To:
		case part.From > max(log.From, r.Checkpoints[log.Partition]):
			plan.notef("%s are left to live delivery, which has yet to read the records before them", part)
		default:
			plan.Remaining = append(plan.Remaining, part)
		}
		if part.From == log.From && log.From > q.firstOffset() {
			plan.notef("%s partition %d no longer holds offsets before %d", log.Topic, log.Index, log.From)
		}
	}
	plan.Total = plan.Left()
	plan.Ranges = slices.Clone(plan.Remaining)
	return plan, nil
}

func (r *Replay) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// requireWhole refuses to rebuild from a part: that would be added to what the tables have, or be all that they then have.
func (q ReplayRequest) requireWhole(r admin.Reading, parts []kafka.Range) error {
	narrowed := len(q.Partitions) > 0 || slices.ContainsFunc(q.Topics, func(spec string) bool { return strings.Contains(spec, ":") })
	for _, topic := range r.Topics() {
		narrowed = narrowed || len(r.Only(topic).Logs) == 0
	}
	if narrowed || q.Key != "" || !slices.Equal(parts, r.Logs) {
		return admin.Usagef("a rebuild takes all that %s reads, or its totals would be wrong: empty its tables, and give only --from-beginning", r.Name)
	}
	return nil
}

func (q ReplayRequest) firstOffset() int64 {
	if q.FromOffset == nil {
		return 0
	}
	return *q.FromOffset
}

// narrow returns the part of each log that the request asks for.
func (q ReplayRequest) narrow(ctx context.Context, r admin.Reading) (parts []kafka.Range, err error) {
	first := q.firstOffset()
	reaches := func(log kafka.Range) bool { return 0 <= first && first < max(log.To, 1) }
	if q.FromOffset != nil && !slices.ContainsFunc(r.Logs, reaches) {
		return nil, admin.Usagef("no chosen partition has offset %d; they hold:\n  %s",
			first, strings.Join(pg.Column(r.Logs, describeLog), "\n  "))
	}
	var starts, ends kafka.Offsets
	if !q.FromTime.IsZero() {
		if starts, err = r.Client.At(ctx, r.Logs, q.FromTime); err != nil {
			return nil, err
		}
	}
	if !q.ToTime.IsZero() {
		if ends, err = r.Client.At(ctx, r.Logs, q.ToTime); err != nil {
			return nil, err
		}
	}
	for _, part := range r.Logs {
		part.From = max(part.From, starts[part.Partition], first)
		if ends != nil {
			part.To = ends[part.Partition]
		}
		if q.LastOffset != nil && *q.LastOffset < part.To {
			part.To = *q.LastOffset + 1
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func describeLog(log kafka.Range) string {
	if log.From == log.To {
		return fmt.Sprintf("%s partition %d nothing", log.Topic, log.Index)
	}
	return log.String()
}

// Start records a plan for the consumer's workers, and returns its id.
func (rs Replays) Start(ctx context.Context, plan Replay) (id int64, _ error) {
	err := rs.Deployment.Schema(plan.Consumer).Write(ctx, "ask for a replay", func(tx pgx.Tx) error {
		if err := control.LockReplayRequests(ctx, tx); err != nil {
			return err
		}
		others, err := control.Replays(ctx, tx)
		if err != nil {
			return err
		}
		for _, other := range others {
			if plan.Rebuild && other.Rebuild && other.State == control.Running {
				return fmt.Errorf("replay %d is already rebuilding %s", other.ID, plan.Consumer)
			}
		}
		id, err = plan.Request(ctx, tx)
		return err
	})
	return id, err
}

// List returns the replays of one consumer, or of all, newest first.
func (rs Replays) List(ctx context.Context, consumer string) ([]Replay, error) {
	var all []Replay
	err := rs.Deployment.Each(ctx, consumer, func(c admin.Consumer) error {
		found, err := rs.of(ctx, c)
		all = append(all, found...)
		return err
	})
	slices.SortStableFunc(all, func(a, b Replay) int { return b.RequestedAt.Compare(a.RequestedAt) })
	return all, err
}

// of returns one consumer's replays, with their ranges and what they wait for.
func (rs Replays) of(ctx context.Context, c admin.Consumer) ([]Replay, error) {
	var found []control.Replay
	var details []control.ReplayDetail
	err := c.Schema.Read(ctx, "list its replays", func(tx pgx.Tx) (err error) {
		if found, err = control.Replays(ctx, tx); err != nil {
			return err
		}
		details, err = control.ReplayDetails(ctx, tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	whyIdle := sync.OnceValue(func() string { return rs.Deployment.WhyConsumerIdle(ctx, c, progress.Replays) })
	taken := slices.IndexFunc(details, func(d control.ReplayDetail) bool { return d.Taken })
	all := make([]Replay, len(found))
	for i, r := range found {
		all[i] = Replay{Consumer: c.Name, Replay: r, Ranges: details[i].Ranges, inShop: rs.Deployment.HasSaga(ctx)}
		switch {
		case r.State != control.Running:
		case whyIdle() != "":
			all[i].Why = whyIdle()
		case !details[i].Taken && taken >= 0:
			all[i].Why = fmt.Sprintf("it is queued behind replay %d, as a worker runs one at a time", details[taken].ID)
		}
	}
	return all, nil
}

func (rs Replays) find(ctx context.Context, consumer string, id int64) (Replay, error) {
	c, err := rs.Deployment.Consumer(ctx, consumer)
	if err != nil {
		return Replay{}, err
	}
	all, err := admin.Fetch(ctx, c.Schema, "list its replays", control.Replays)
	if err != nil {
		return Replay{}, err
	}
	for _, r := range all {
		if r.ID == id {
			return Replay{Consumer: consumer, Replay: r, inShop: rs.Deployment.HasSaga(ctx)}, nil
		}
	}
	latest := pg.Column(all[:min(len(all), 10)], func(r control.Replay) string { return strconv.FormatInt(r.ID, 10) })
	return Replay{}, admin.Usagef("%s has no replay %d; its latest are: %s", consumer, id, cmp.Or(text.Join(latest), "none"))
}

// Await waits for a replay's end, and fails unless it finished.
func (rs Replays) Await(ctx context.Context, consumer string, id int64) (Replay, error) {
	r, err := rs.find(ctx, consumer, id)
	if err != nil {
		return r, err
	}
	err = rs.Deployment.Waiter.Await(ctx, "Replaying", r.Total, func(stalled bool) (admin.Remaining, error) {
		now, err := rs.find(ctx, consumer, id)
		if err != nil {
			return admin.Remaining{}, err
		}
		r = now
		if r.State != control.Running {
			return admin.Remaining{}, nil
		}
		what := fmt.Sprintf("replay %d (`rondo replay cancel %[1]d --consumer %s` stops it)", id, consumer)
		if stalled {
			what += ": " + rs.Deployment.WhyIdle(ctx, consumer)
		}
		return admin.Remaining{Count: r.Left(), What: what}, nil
	})
	if err == nil && r.State != control.Done {
		err = fmt.Errorf("the replay is %s: %s", r.State, r.Error)
	}
	return r, err
}

// Cancel stops a replay after its present batch, and reports whether it was running.
func (rs Replays) Cancel(ctx context.Context, consumer string, id int64) (bool, error) {
	if _, err := rs.find(ctx, consumer, id); err != nil {
		return false, err
	}
	schema := rs.Deployment.Schema(consumer)
	running, err := control.EndReplay(ctx, schema.DB, id, control.Cancelled, "by "+rs.Deployment.Actor)
	if !running || err != nil {
		return false, schema.Explain("cancel a replay", err)
	}
	return true, rs.Deployment.Record(ctx, consumer, control.AuditEntry{Action: "stopped a replay", Replay: id})
}

// Scope says in a few words what it reads. Its JSON has every range.
func (r Replay) Scope() string {
	if len(r.Ranges) == 0 {
		return ""
	}
	words := r.Ranges[0].String()
	if more := len(r.Ranges) - 1; more > 0 {
		words += fmt.Sprintf(" and %d more", more)
	}
	if r.Key != "" {
		words = "key " + r.Key + " in " + words
	}
	return words
}
