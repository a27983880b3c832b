package scenarios

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/webhook"
)

// herald is a shop's notify worker, and the webhook that it posts to.
type herald struct {
	*shop
	*webhook.Receiver
	notify notify.Settings
}

func newHerald(s *shop, answer webhook.Answer) *herald {
	h := &herald{shop: s, Receiver: webhook.Start(answer)}
	s.Cleanup(h.Close)
	h.notify = notify.Settings{URL: h.URL + "/hook?token=private", Secret: webhook.Secret, RetryFor: time.Hour}
	must(consumers.Migrate(s.Context(), s.settings, io.Discard, notify.New(&h.notify)))
	return h
}

func (h *herald) begin() *worker {
	w := h.run(notify.New(new(h.notify)))
	w.awaitReadiness("ok")
	return w
}

func take(*http.Request, http.Header) int { return http.StatusNoContent }

// sent waits until so many notices are sent and none is open, and returns what the receiver took, sorted.
func (h *herald) sent(count int) string {
	h.Helper()
	h.await(`SELECT count(sent_at), (SELECT count(*) FROM rondo_notify.rondo_calls) FROM rondo_notify.notices`, fmt.Sprint(count, " 0"))
	var taken []string
	for _, n := range h.Notices() {
		equal(h.T, "signed", n.Signed, true)
		if n.Taken {
			taken = append(taken, n.About)
		}
	}
	slices.Sort(taken)
	return strings.Join(taken, ", ")
}

func cancelled(id string) events.OrderCancelled {
	return events.OrderCancelled{ForOrder: forOrder(id), Reason: events.Requested}
}

func TestNoticesTellOnlyFinalOutcomes(t *testing.T) {
	s := newShop(t)
	var calls atomic.Int64
	h := newHerald(s, func(*http.Request, http.Header) int {
		if calls.Add(1)%10 < 3 {
			return http.StatusInternalServerError
		}
		return http.StatusOK
	})
	h.begin()
	h.begin()
	s.start()
	s.supply(300, "24000")
	s.placeMany(0, 300, 4)
	told := h.sent(300)
	s.want(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 75, CONFIRMED 225")
	s.want(`SELECT ('order.' || lower(status) || ' ' || order_id) COLLATE "C" FROM orders ORDER BY 1`, told)

	first, ids := map[string]webhook.Notice{}, map[string]bool{}
	for _, n := range h.Notices() {
		if earlier, again := first[n.About]; again {
			equal(t, "a retry", n.ID+n.Body, earlier.ID+earlier.Body)
		}
		first[n.About], ids[n.ID] = n, true
	}
	equal(t, "ids", len(ids), 300)
	equal(t, "some were retried", calls.Load() > 400, true)
	contains(t, first["order.confirmed 1"].Body, `"timestamp":"`, `"sku":"B-201"`)

	s.send(moneyBack("1", "r1", "5"), moneyBack("1", "r2", "5"), moneyBack("1", "refused", "500"))
	equal(t, "with the returns", h.sent(302), told+", order.returned 1 r1, order.returned 1 r2")
}

func TestNoticeHonoursRetryAfter(t *testing.T) {
	t.Parallel()
	for name, header := range map[string]func() string{
		"seconds": func() string { return "1" },
		"date":    func() string { return time.Now().Add(2 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int64
			h := newHerald(newShop(t), func(_ *http.Request, reply http.Header) int {
				reply.Set("Retry-After", header())
				if calls.Add(1) == 1 {
					return http.StatusTooManyRequests
				}
				return http.StatusOK
			})
			h.begin()
			h.send(cancelled("a"))
			h.sent(1)
			if waited := h.Notices()[1].At.Sub(h.Notices()[0].At); waited < time.Second {
				t.Fatalf("tried again after %s", waited)
			}
		})
	}
}

func TestNoticeFollowsNoRedirectAndIsGivenUpAtLast(t *testing.T) {
	var moved, followed atomic.Bool
	s := newShop(t, func(s *shop) { s.settings.Attempts, s.settings.MaxBackoff = 1, 50*time.Millisecond })
	h := newHerald(s, func(r *http.Request, reply http.Header) int {
		followed.CompareAndSwap(false, r.URL.Path != "/hook")
		reply.Set("Location", "/elsewhere")
		if moved.Load() {
			return http.StatusTemporaryRedirect
		}
		return http.StatusOK
	})
	moved.Store(true)
	h.notify.RetryFor = 3 * time.Second
	h.begin()
	h.send(cancelled("a"))
	h.await(`SELECT attempts > 1, last_error FROM rondo_notify.rondo_dead_letters`, "t gave up after 3s: the webhook answered 307")
	equal(t, "followed", followed.Load(), false)

	moved.Store(false)
	h.rondo("dlq redrive --all --execute --wait")
	equal(t, "taken", h.sent(1), "order.cancelled a")
	all := h.Notices()
	equal(t, "the id after a redrive", all[len(all)-1].ID, all[0].ID)
}

func TestNoticeIsSignedWithBothSecretsDuringARotation(t *testing.T) {
	const short = "whsec_c2VjcmV0"
	var header atomic.Pointer[http.Header]
	h := newHerald(newShop(t), func(r *http.Request, _ http.Header) int {
		header.Store(&r.Header)
		return http.StatusOK
	})
	h.notify.Secret = short
	h.notify.PreviousSecret = webhook.Secret
	check(t, h.notify.Validate())
	w := h.begin()
	h.send(cancelled("a"))
	h.sent(1) // which checks it by the previous secret
	check(t, must(webhooks.NewWebhook(short)).Verify([]byte(h.Notices()[0].Body), *header.Load()))
	contains(t, w.logged(), "RONDO_WEBHOOK_SECRET is short")
	equal(t, "warnings of a short secret", strings.Count(w.logged(), "is short"), 1)

	h.notify.PreviousSecret = "whsec_not base64"
	contains(t, fmt.Sprint(h.notify.Validate()), "RONDO_WEBHOOK_PREVIOUS_SECRET: not set to a secret")
}

func TestNoticesStopAt410UntilARedriveOrANewURL(t *testing.T) {
	var gone atomic.Bool
	h := newHerald(newShop(t), func(r *http.Request, _ http.Header) int {
		if gone.Load() && r.URL.Path == "/hook" {
			return http.StatusGone
		}
		return http.StatusOK
	})
	const buried = `SELECT count(*) FROM rondo_notify.rondo_dead_letters WHERE status = 'PENDING' AND last_error LIKE '%410 Gone%'`
	gone.Store(true)
	w := h.begin()
	h.send(cancelled("a"))
	h.await(buried, "1")
	h.send(cancelled("b"))
	h.await(buried, "2")
	w.stop()
	w = h.begin()
	h.send(cancelled("c"))
	h.await(buried, "3")
	equal(t, "requests, with a restart between", len(h.Notices()), 1)

	gone.Store(false)
	h.rondo("dlq redrive --all --execute --wait")
	h.send(cancelled("d"))
	equal(t, "taken", h.sent(4), "order.cancelled a, order.cancelled b, order.cancelled c, order.cancelled d")

	gone.Store(true)
	h.send(cancelled("e"))
	h.await(buried, "1")
	w.stop()
	h.notify.URL = h.URL + "/new"
	h.begin()
	h.send(cancelled("f"))
	contains(t, h.sent(5), "order.cancelled f")
}

func TestNoticeTimesOutAndHoldsUpNoOther(t *testing.T) {
	var hung atomic.Pointer[string]
	var cured atomic.Bool
	h := newHerald(newShop(t, onePartition, impatientCalls), func(r *http.Request, _ http.Header) int {
		id := r.Header.Get("webhook-id")
		hung.CompareAndSwap(nil, &id)
		if id == *hung.Load() && !cured.Load() {
			<-r.Context().Done()
			return http.StatusGatewayTimeout
		}
		return http.StatusOK
	})
	w := h.begin()
	h.send(cancelled("a"), cancelled("b"), cancelled("c"))
	h.await(`SELECT last_error FROM rondo_notify.rondo_calls`, "the webhook did not answer: context deadline exceeded")
	cured.Store(true)
	h.sent(3)
	equal(t, "the URL's token is logged", strings.Contains(w.logged(), "private"), false)
}

func TestNoticesAreNeitherRepeatedNorSentForHistory(t *testing.T) {
	h := newHerald(newShop(t), take)
	h.send(cancelled("old"))
	w := h.begin()
	h.send(cancelled("a"))
	equal(t, "at the first start", h.sent(1), "order.cancelled a")

	w.stop()
	h.send(cancelled("b"))
	h.write(underNewID(cancelled("a")))
	h.begin()
	h.drain("notify")
	h.rondo("replay --consumer notify --from-beginning --execute --wait")
	equal(t, "after a restart and a replay", h.sent(2), "order.cancelled a, order.cancelled b")
}

func TestNoticeSentAgainAfterARestoreKeepsItsID(t *testing.T) {
	h := newHerald(newShop(t), take)
	h.send(cancelled("old"))
	w := h.begin()
	restore := h.dump("notify")
	h.send(cancelled("a"))
	h.sent(1)
	w.stop()
	restore()
	h.rondo("recover --consumer notify")
	h.begin()
	equal(t, "taken", h.sent(1), "order.cancelled a, order.cancelled a")
	equal(t, "id", h.Notices()[1].ID, h.Notices()[0].ID)
}
