package saga

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/webhook"
)

func cancelled(id string) events.OrderCancelled {
	return events.OrderCancelled{ForOrder: ForOrder(id), Reason: events.Requested}
}

func TestNoticesTellOnlyFinalOutcomes(t *testing.T) {
	s := NewShop(t)
	var calls atomic.Int64
	h := NewHerald(s, func(*http.Request, http.Header) int {
		if calls.Add(1)%10 < 3 {
			return http.StatusInternalServerError
		}
		return http.StatusOK
	})
	h.Begin()
	h.Begin()
	s.Start()
	s.Supply(300, "24000")
	s.PlaceMany(0, 300, 4)
	told := h.Sent(300)
	s.Want(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 75, CONFIRMED 225")
	s.Want(`SELECT ('order.' || lower(status) || ' ' || order_id) COLLATE "C" FROM orders ORDER BY 1`, told)

	first, ids := map[string]webhook.Notice{}, map[string]bool{}
	for _, n := range h.Notices() {
		if earlier, again := first[n.About]; again {
			Equal(t, "a retry", n.ID+n.Body, earlier.ID+earlier.Body)
		}
		first[n.About], ids[n.ID] = n, true
	}
	Equal(t, "ids", len(ids), 300)
	Equal(t, "some were retried", calls.Load() > 400, true)
	Contains(t, first["order.confirmed 1"].Body, `"timestamp":"`, `"sku":"B-201"`)

	s.Send(MoneyBack("1", "r1", "5"), MoneyBack("1", "r2", "5"), MoneyBack("1", "refused", "500"))
	Equal(t, "with the returns", h.Sent(302), told+", order.returned 1 r1, order.returned 1 r2")
}

func TestNoticeHonoursRetryAfter(t *testing.T) {
	t.Parallel()
	for name, header := range map[string]func() string{
		"seconds": func() string { return "1" },
		"date":    func() string { return time.Now().Add(2 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int64
			h := NewHerald(NewShop(t), func(_ *http.Request, reply http.Header) int {
				reply.Set("Retry-After", header())
				if calls.Add(1) == 1 {
					return http.StatusTooManyRequests
				}
				return http.StatusOK
			})
			h.Begin()
			h.Send(cancelled("a"))
			h.Sent(1)
			if waited := h.Notices()[1].At.Sub(h.Notices()[0].At); waited < time.Second {
				t.Fatalf("tried again after %s", waited)
			}
		})
	}
}

func TestNoticeFollowsNoRedirectAndIsGivenUpAtLast(t *testing.T) {
	var moved, followed atomic.Bool
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts, s.Settings.MaxBackoff = 1, 50*time.Millisecond })
	h := NewHerald(s, func(r *http.Request, reply http.Header) int {
		followed.CompareAndSwap(false, r.URL.Path != "/hook")
		reply.Set("Location", "/elsewhere")
		if moved.Load() {
			return http.StatusTemporaryRedirect
		}
		return http.StatusOK
	})
	moved.Store(true)
	h.Notify.RetryFor = 3 * time.Second
	h.Begin()
	h.Send(cancelled("a"))
	h.Await(`SELECT attempts > 1, last_error FROM rondo_notify.rondo_dead_letters`, "t gave up after 3s: the webhook answered 307")
	Equal(t, "followed", followed.Load(), false)

	moved.Store(false)
	h.Rondo("dlq redrive --all --execute --wait")
	Equal(t, "taken", h.Sent(1), "order.cancelled a")
	all := h.Notices()
	Equal(t, "the id after a redrive", all[len(all)-1].ID, all[0].ID)
}

func TestNoticeIsSignedWithBothSecretsDuringARotation(t *testing.T) {
	const short = "whsec_c2VjcmV0"
	var header atomic.Pointer[http.Header]
	h := NewHerald(NewShop(t), func(r *http.Request, _ http.Header) int {
		header.Store(&r.Header)
		return http.StatusOK
	})
	h.Notify.Secret = short
	h.Notify.PreviousSecret = webhook.Secret
	Check(t, h.Notify.Validate())
	w := h.Begin()
	h.Send(cancelled("a"))
	h.Sent(1) // which checks it by the previous secret
	Check(t, Must(webhooks.NewWebhook(short)).Verify([]byte(h.Notices()[0].Body), *header.Load()))
	Contains(t, w.Logged(), "RONDO_WEBHOOK_SECRET is short")
	Equal(t, "warnings of a short secret", strings.Count(w.Logged(), "is short"), 1)

	h.Notify.PreviousSecret = "whsec_not base64"
	Contains(t, fmt.Sprint(h.Notify.Validate()), "RONDO_WEBHOOK_PREVIOUS_SECRET: not set to a secret")
}

func TestNoticesStopAt410UntilARedriveOrANewURL(t *testing.T) {
	var gone atomic.Bool
	h := NewHerald(NewShop(t), func(r *http.Request, _ http.Header) int {
		if gone.Load() && r.URL.Path == "/hook" {
			return http.StatusGone
		}
		return http.StatusOK
	})
	const buried = `SELECT count(*) FROM rondo_notify.rondo_dead_letters WHERE status = 'PENDING' AND last_error LIKE '%410 Gone%'`
	gone.Store(true)
	w := h.Begin()
	h.Send(cancelled("a"))
	h.Await(buried, "1")
	h.Send(cancelled("b"))
	h.Await(buried, "2")
	w.Stop()
	w = h.Begin()
	h.Send(cancelled("c"))
	h.Await(buried, "3")
	Equal(t, "requests, with a restart between", len(h.Notices()), 1)

	gone.Store(false)
	h.Rondo("dlq redrive --all --execute --wait")
	h.Send(cancelled("d"))
	Equal(t, "taken", h.Sent(4), "order.cancelled a, order.cancelled b, order.cancelled c, order.cancelled d")

	gone.Store(true)
	h.Send(cancelled("e"))
	h.Await(buried, "1")
	w.Stop()
	h.Notify.URL = h.Receiver.URL + "/new"
	h.Begin()
	h.Send(cancelled("f"))
	Contains(t, h.Sent(5), "order.cancelled f")
}

func TestNoticeTimesOutAndHoldsUpNoOther(t *testing.T) {
	var hung atomic.Pointer[string]
	var cured atomic.Bool
	h := NewHerald(NewShop(t, OnePartition, impatientCalls), func(r *http.Request, _ http.Header) int {
		id := r.Header.Get("webhook-id")
		hung.CompareAndSwap(nil, &id)
		if id == *hung.Load() && !cured.Load() {
			<-r.Context().Done()
			return http.StatusGatewayTimeout
		}
		return http.StatusOK
	})
	w := h.Begin()
	h.Send(cancelled("a"), cancelled("b"), cancelled("c"))
	h.Await(`SELECT last_error FROM rondo_notify.rondo_calls`, "the webhook did not answer: context deadline exceeded")
	cured.Store(true)
	h.Sent(3)
	Equal(t, "the URL's token is logged", strings.Contains(w.Logged(), "private"), false)
}

func TestNoticesAreNeitherRepeatedNorSentForHistory(t *testing.T) {
	h := NewHerald(NewShop(t), Take)
	h.Send(cancelled("old"))
	w := h.Begin()
	h.Send(cancelled("a"))
	Equal(t, "at the first start", h.Sent(1), "order.cancelled a")

	w.Stop()
	h.Send(cancelled("b"))
	h.Write(UnderNewID(cancelled("a")))
	h.Begin()
	h.Drain("notify")
	h.Rondo("replay --consumer notify --from-beginning --execute --wait")
	Equal(t, "after a restart and a replay", h.Sent(2), "order.cancelled a, order.cancelled b")
}

func TestNoticeSentAgainAfterARestoreKeepsItsID(t *testing.T) {
	h := NewHerald(NewShop(t), Take)
	h.Send(cancelled("old"))
	w := h.Begin()
	restore := h.Dump("notify")
	h.Send(cancelled("a"))
	h.Sent(1)
	w.Stop()
	restore()
	h.Rondo("recover --consumer notify")
	h.Begin()
	Equal(t, "taken", h.Sent(1), "order.cancelled a, order.cancelled a")
	Equal(t, "id", h.Notices()[1].ID, h.Notices()[0].ID)
}
