package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// LetterStatus is where a dead letter stands.
type LetterStatus string

// The statuses.
const (
	Pending   LetterStatus = "PENDING"
	Resolved  LetterStatus = "RESOLVED"
	Abandoned LetterStatus = "ABANDONED"
)

// Letter is a dead letter without its bytes.
type Letter struct {
	ID             uuid.UUID       `json:"id"`
	Consumer       string          `json:"consumer"`
	Status         LetterStatus    `json:"status"`
	OrderID        string          `json:"order_id"`
	Type           events.Type     `json:"type"`
	IdempotencyKey string          `json:"idempotency_key"`
	Attempts       int             `json:"attempts"`
	Class          inbox.Class     `json:"error_class"`
	LastError      string          `json:"last_error"`
	HeldAmount     events.Decimal  `json:"held_amount" db:"-"`
	HeldMinor      int64           `json:"-"`
	HeldCurrency   events.Currency `json:"held_currency"`
	HeldUnits      int64           `json:"held_units"`
	Topic          events.Topic    `json:"topic"`
	Partition      int32           `json:"partition"`
	Offset         int64           `json:"offset"`
	WorkerVersion  string          `json:"worker_version"`
	Owner          string          `json:"owner"`
	Reason         string          `json:"reason"`
	Redrives       int             `json:"redrives"`
	RedriveAt      *time.Time      `json:"redrive_at,omitempty"`
	FirstFailedAt  time.Time       `json:"first_failed_at"`
	CreatedAt      time.Time       `json:"created_at"`
	LastFailedAt   time.Time       `json:"last_failed_at"`
	ClosedAt       *time.Time      `json:"closed_at,omitempty"`
}

// Held returns the money that the letter holds up.
func (l Letter) Held() events.Money {
	return events.Money{Minor: l.HeldMinor, Currency: l.HeldCurrency}
}

// LetterFilter selects dead letters. Empty fields match all.
type LetterFilter struct {
	Consumer, OrderID, Owner string
	Status                   LetterStatus
	// Type may leave out "rondo.". Error is a part of the last error, in any case.
	Type, Error string
	Class       inbox.Class
	// Cause is the id of a Cause.
	Cause                string
	OlderThan, NewerThan time.Duration

	idPrefix string
}

const (
	causeID      = `left(md5(type || error_class || cause), 8)`
	whereLetters = ` FROM dead_letters WHERE (@order = '' OR key = @order) AND (@owner = '' OR owner = @owner) AND (@status = '' OR status = @status)
		AND (@type = '' OR type IN (@type, 'rondo.' || @type)) AND (@class = '' OR error_class = @class)
		AND (@error = '' OR strpos(lower(last_error), lower(@error)) > 0) AND (@cause = '' OR ` + causeID + ` = @cause)
		AND (@older::interval = '0' OR created_at <= now() - @older::interval) AND (@newer::interval = '0' OR created_at >= now() - @newer::interval)
		AND id BETWEEN rpad(@id, 32, '0')::uuid AND rpad(@id, 32, 'f')::uuid `
	letterColumns = `id, @consumer::text, status, key, type, idempotency_key, attempts, error_class, last_error, held_amount, held_currency, held_units,
		topic, partition, "offset", worker_version, owner, reason, redrives, redrive_at, first_failed_at, created_at, last_failed_at, closed_at`
)

func (f LetterFilter) args(s service, limit int) pgx.NamedArgs {
	return pgx.NamedArgs{
		"consumer": s.Name, "limit": limit, "order": text.Safe(f.OrderID, 200), "owner": f.Owner, "status": f.Status, "type": f.Type, "class": f.Class,
		"error": f.Error, "cause": f.Cause, "older": f.OlderThan, "newer": f.NewerThan, "id": f.idPrefix,
	}
}

// LetterOrder is how letters are sorted.
type LetterOrder string

// The oldest come first, or those that hold up most. Amounts are compared in minor units, never converted.
const (
	ByAge   LetterOrder = "age"
	ByMoney LetterOrder = "money"
	ByStock LetterOrder = "stock"
)

// Letters returns the letters of all services. With an Incomplete it returns those that it could read.
func (o *Ops) Letters(ctx context.Context, f LetterFilter, by LetterOrder, limit int) (all []Letter, err error) {
	first := map[LetterOrder]string{ByMoney: "held_amount DESC,", ByStock: "held_units DESC,"}[by]
	err = o.eachService(ctx, f.Consumer, func(s service) error {
		found, err := pg.Select[Letter](ctx, s.db, `SELECT `+letterColumns+whereLetters+`ORDER BY `+first+` created_at, "offset" LIMIT nullif(@limit::bigint, 0)`, f.args(s, limit))
		all = append(all, found...)
		return err
	})
	slices.SortStableFunc(all, func(a, b Letter) int {
		most := map[LetterOrder]int{ByMoney: cmp.Compare(b.HeldMinor, a.HeldMinor), ByStock: cmp.Compare(b.HeldUnits, a.HeldUnits)}[by]
		return cmp.Or(most, a.CreatedAt.Compare(b.CreatedAt))
	})
	if limit > 0 {
		all = all[:min(limit, len(all))]
	}
	for i := range all {
		all[i].HeldAmount = all[i].Held().Decimal()
	}
	return all, err
}

var idPrefix = regexp.MustCompile(`^[0-9a-f]{6,32}$`)

// Find returns the letters with the given ids, each of which may be cut to a unique start.
func (o *Ops) Find(ctx context.Context, ids []string) (all []Letter, _ error) {
	for _, id := range ids {
		prefix := strings.ToLower(strings.ReplaceAll(id, "-", ""))
		if !idPrefix.MatchString(prefix) {
			return nil, Usagef("%q is not a dead letter's id, or its first 6 or more characters; %s", id, o.someLetters(ctx))
		}
		found, err := o.Letters(ctx, LetterFilter{idPrefix: prefix}, ByAge, 5)
		if _, incomplete := errors.AsType[Incomplete](err); err != nil && !incomplete || len(found) == 0 {
			return nil, errors.Join(fmt.Errorf("no dead letter %s; %s", id, o.someLetters(ctx)), err)
		}
		if len(found) > 1 {
			return nil, Usagef("%s starts several ids: %s", id, text.Join(letterIDs(found)))
		}
		if !slices.ContainsFunc(all, func(l Letter) bool { return l.ID == found[0].ID }) {
			all = append(all, found[0])
		}
	}
	return all, nil
}

func letterIDs(letters []Letter) []string {
	return pg.Column(letters, func(l Letter) string { return l.ID.String() })
}

func (o *Ops) someLetters(ctx context.Context) string {
	pending, _ := o.Letters(ctx, LetterFilter{Status: Pending}, ByAge, 3) // only a hint
	if len(pending) == 0 {
		return "`rondo dlq list --status all` shows them"
	}
	return "the oldest pending are " + text.Join(letterIDs(pending)) + ", and `rondo dlq list` shows the rest"
}
