package deadletter

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Status is where a dead letter stands.
type Status string

// The statuses.
const (
	Pending   Status = "PENDING"
	Resolved  Status = "RESOLVED"
	Abandoned Status = "ABANDONED"
)

// Summary is a dead letter without its bytes.
type Summary struct {
	ID             uuid.UUID       `json:"id"`
	Consumer       string          `json:"consumer" db:"-"`
	Status         Status          `json:"status"`
	Key            string          `json:"order_id"`
	Type           events.Type     `json:"type"`
	IdempotencyKey string          `json:"idempotency_key"`
	Attempts       int             `json:"attempts"`
	Class          Class           `json:"error_class"`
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
	// ClosedBy is who abandoned it, or asked for the redrive that resolved it.
	ClosedBy string `json:"closed_by,omitempty"`
	// InShop says that its deployment has the shop.
	InShop bool `json:"-" db:"-"`
	// Overtaken counts the later records or calls of its key that have gone ahead of it.
	Overtaken int64 `json:"overtaken_by,omitempty"`
}

// Held returns the money that the letter holds up.
func (s Summary) Held() events.Money {
	return events.Money{Minor: s.HeldMinor, Currency: s.HeldCurrency}
}

// SentBack begins the reason of a letter that was returned to its topic. Nobody knows whether that worked.
const SentBack = "sent back"

// State is its status, as people should read it.
func (s Summary) State() string {
	if s.Status == Resolved && strings.HasPrefix(s.Reason, SentBack) {
		return SentBack
	}
	return string(s.Status)
}

// MarshalJSON gives the key as key. A letter of the shop's has it as order_id too.
func (s Summary) MarshalJSON() ([]byte, error) {
	type plain Summary
	shown := struct {
		plain
		Key      string  `json:"key"`
		OrderID  *string `json:"order_id,omitempty"`
		SentBack bool    `json:"sent_back,omitempty"`
	}{plain: plain(s), Key: s.Key, SentBack: s.State() == SentBack}
	if s.InShop {
		shown.OrderID = &s.Key
	}
	return json.Marshal(shown)
}

// Filter selects dead letters. Empty fields match all.
type Filter struct {
	// Consumer names the schema to read, so the queries here do not use it.
	Consumer   string
	Key, Owner string
	// AnyCase has those two match in any letter case.
	AnyCase bool
	Status  Status
	// Type may leave out "rondo.". Error is a part of the last error, in any case.
	Type, Error string
	Class       Class
	// Cause is the CauseID of a Tally.
	Cause                string
	OlderThan, NewerThan time.Duration
	// IDPrefix is hexadecimal digits without dashes.
	IDPrefix string
	// Among, if set, holds the only letters that can match.
	Among *[]uuid.UUID
}

const (
	causeID  = `left(md5(type || error_class || cause), 8)`
	filtered = `(@key = '' OR key = ANY(@keys) OR @any_case AND lower(key COLLATE "default") = lower(@key))
		AND (@owner = '' OR owner = @owner OR @any_case AND lower(owner) = lower(@owner))
		AND (@status = '' OR status = @status)
		AND (@type = '' OR type IN (@type, 'rondo.' || @type))
		AND (@class = '' OR error_class = @class)
		AND (@error = '' OR strpos(lower(last_error), lower(@error)) > 0)
		AND (@cause = '' OR ` + causeID + ` = @cause)
		AND (@older::interval = '0' OR created_at <= now() - @older::interval)
		AND (@newer::interval = '0' OR created_at >= now() - @newer::interval)
		AND id BETWEEN rpad(@id, 32, '0')::uuid AND rpad(@id, 32, 'f')::uuid`
)

func (f Filter) where() string {
	if f.Among != nil {
		return filtered + ` AND id IN (SELECT unnest(@among::uuid[]))`
	}
	return filtered
}

func (f Filter) args() pgx.NamedArgs {
	var among [][16]byte
	if f.Among != nil {
		among = append([][16]byte{}, pg.UUIDs(*f.Among)...)
	}
	return pgx.NamedArgs{
		"among": among, "any_case": f.AnyCase, "key": text.Key(f.Key), "keys": text.KeyForms(f.Key),
		"owner": f.Owner, "status": f.Status, "type": f.Type, "class": f.Class,
		"error": f.Error, "cause": f.Cause, "older": f.OlderThan, "newer": f.NewerThan, "id": f.IDPrefix,
	}
}

// Sort is the order of a list.
type Sort string

// The oldest come first, or the newest, or those that hold up most. Amounts are compared in minor units, never converted.
const (
	ByAge    Sort = "age"
	ByNewest Sort = "newest"
	ByMoney  Sort = "money"
	ByStock  Sort = "stock"
)

// List returns the letters of one consumer that match. A limit of 0 means all.
func List(ctx context.Context, tx pgx.Tx, consumer string, f Filter, by Sort, limit int) ([]Summary, error) {
	args := f.args()
	args["by"] = by
	args["limit"] = limit
	found, err := pg.Rows[Summary](ctx, tx, `
		SELECT id, status, key, type, idempotency_key, attempts, error_class, last_error,
			held_amount, held_currency, held_units, topic, partition, "offset", worker_version, owner, reason,
			redrives, redrive_at, first_failed_at, created_at, last_failed_at, closed_at,
			coalesce((SELECT actor FROM rondo_dead_letter_actions WHERE letter = d.id AND closed_at IS NOT NULL
				AND action IN ('redrive', 'abandoned') ORDER BY seq DESC LIMIT 1), ''), overtaken
		FROM rondo_dead_letters d WHERE `+f.where()+`
		ORDER BY CASE @by::text WHEN 'money' THEN held_amount WHEN 'stock' THEN held_units END DESC,
			CASE WHEN @by = 'newest' THEN created_at END DESC, created_at, "offset", id
		LIMIT nullif(@limit::bigint, 0)`, args)
	for i := range found {
		found[i].Consumer = consumer
		found[i].HeldAmount = found[i].Held().Decimal()
	}
	return found, err
}

// Tally counts the letters that share a cause, a currency and an owner.
type Tally struct {
	CauseID               string
	Type                  events.Type
	Class                 Class
	Error, Owner          string
	Oldest                time.Time
	Letters, Units, Minor int64
	Currency              events.Currency
	// Example is the error of one of them, with its particulars.
	Example string
}

// MaxSum caps a sum of amounts or units, short of overflow.
const MaxSum int64 = 9e18

const tallyColumns = causeID + `, type, error_class, cause, owner, min(created_at), count(*),
	least(sum(held_units), 9e18)::bigint, least(sum(held_amount), 9e18)::bigint, held_currency,
	min(last_error COLLATE "C")`

// Tallies counts the letters that match, sorted by cause and then by currency.
func Tallies(ctx context.Context, tx pgx.Tx, f Filter) ([]Tally, error) {
	return pg.Rows[Tally](ctx, tx, `
		SELECT `+tallyColumns+` FROM rondo_dead_letters WHERE `+f.where()+`
		GROUP BY type, error_class, cause, held_currency, owner
		ORDER BY 1, held_currency`, f.args())
}

// Content is the bytes of a letter.
type Content struct {
	Original events.Record
	// Corrected has no value unless a person has given one.
	Corrected events.Record
	Stack     string
}

// ReadContent returns a letter's bytes.
func ReadContent(ctx context.Context, tx pgx.Tx, id uuid.UUID) (Content, error) {
	var c Content
	var value []byte
	var headers events.Headers
	r := &c.Original
	err := tx.QueryRow(ctx, `
		SELECT topic, partition, "offset", record_time, record_key, value, headers,
			corrected_value, corrected_headers, stack
		FROM rondo_dead_letters WHERE id = @id`, pgx.NamedArgs{"id": id},
	).Scan(&r.Topic, &r.Partition, &r.Offset, &r.Time, &r.Key, &r.Value, &r.Headers, &value, &headers, &c.Stack)
	c.Corrected = c.Original
	c.Corrected.Value = value
	c.Corrected.Headers = headers
	return c, err
}

// PendingByTopic counts the pending letters of each topic.
func PendingByTopic(ctx context.Context, tx pgx.Tx) (map[events.Topic]int64, error) {
	counts := map[events.Topic]int64{}
	var topic events.Topic
	var count int64
	rows, _ := tx.Query(ctx, `SELECT topic, count(*) FROM rondo_dead_letters WHERE status = 'PENDING' GROUP BY topic`)
	return counts, pg.Each(func() { counts[topic] = count }, &topic, &count)(rows)
}

// KeysAmong returns those of some keys that have a pending letter.
func KeysAmong(ctx context.Context, tx pgx.Tx, keys []string) ([]string, error) {
	return pg.Values[string](ctx, tx, `SELECT DISTINCT key FROM rondo_dead_letters WHERE status = 'PENDING' AND key = ANY(@keys)`,
		pgx.NamedArgs{"keys": keys})
}

// AbandonedIDs returns the inbox ids of the letters that a person has closed.
func AbandonedIDs(ctx context.Context, tx pgx.Tx) (map[uuid.UUID]bool, error) {
	ids := map[uuid.UUID]bool{}
	var id uuid.UUID
	rows, _ := tx.Query(ctx, `SELECT inbox_id FROM rondo_dead_letters WHERE status = 'ABANDONED'`)
	return ids, pg.Each(func() { ids[id] = true }, (*[16]byte)(&id))(rows)
}
