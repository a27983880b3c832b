package scenarios

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/testkit"
)

func TestConsoleDoesNotOpenToTheAPIsToken(t *testing.T) {
	s := newShop(t)
	_, err := testkit.Output(s.deployment("RONDO_API_TOKEN=the-token-of-the-api").Command(t.Context(), "rondo", "console"))
	contains(t, err.Error(), "RONDO_CONSOLE_TOKEN: required")
}

func TestTokenIsRevokedWithoutARestart(t *testing.T) {
	s := newShop(t)
	file := filepath.Join(t.TempDir(), "tokens")
	check(t, os.WriteFile(file, []byte("all=the-token-of-the-till\nall=the-token-of-the-depot\n"), 0o600))
	w := s.spawnAPI("RONDO_API_TOKENS_FILE=" + file)
	awaitStatus := func(token string, want int) {
		until(t, token+" to get "+http.StatusText(want), func() (bool, string) {
			response, said := w.request(http.MethodGet, "/v1/orders", "", "Authorization", "Bearer "+token)
			return response.StatusCode == want, said
		})
	}
	awaitStatus("the-token-of-the-till", http.StatusOK)
	check(t, os.WriteFile(file, []byte("all=the-token-of-the-depot\n"), 0o600))
	awaitStatus("the-token-of-the-till", http.StatusUnauthorized)
	awaitStatus("the-token-of-the-depot", http.StatusOK)
	check(t, os.WriteFile(file, nil, 0o600))
	awaitStatus("the-token-of-the-depot", http.StatusUnauthorized)
}

func TestWithoutATokenNothingIsServedThroughAProxy(t *testing.T) {
	s := newShop(t)
	a := newAPI(s.start("order")["order"])
	forwarded := []string{"X-Forwarded-For", "203.0.113.9"}
	a.call(403, "POST", "/v1/orders", body(purchase("A", "rich")), forwarded...)
	a.call(403, "GET", "/v1/orders/A", "", forwarded...)
	a.call(403, "POST", "/v1/orders/A/returns", `{"reference": "R", "amount": "1"}`, forwarded...)
	s.console().status(http.StatusForbidden, "/", forwarded...)
}

func TestStepBeyondLoopbackNeedsASecret(t *testing.T) {
	t.Parallel()
	err := (&step.Settings{Name: "fraud", URL: "https://fraud.example/check"}).Validate()
	contains(t, err.Error(), "RONDO_STEP_SECRET: required")
}

func TestErasureLeavesNothingInUnknownFieldsOrKinds(t *testing.T) {
	s := newShop(t)
	s.sql(`CREATE PUBLICATION everything FOR ALL TABLES`)
	s.start()
	s.supply(5, "1000")
	s.exit(0, "customer_id,amount,currency\nada-1815,100,GBP\nADA-1815,1,GBP\n", "account", "import", "-", "--wait")
	s.rondo("order place --id A --customer ada-1815 --currency GBP --line B-201=1@10 --adjustment LOVELACE-BIRTHDAY=-1 --wait")
	refused := encode(place("B", "ada-1815"))
	refused.Value = []byte(strings.Replace(string(refused.Value), "{", `{"ship_to": {"street": "12 St James's Square", "phone": 2071234567},`, 1))
	s.write(refused)
	s.await(`SELECT count(*) FROM rondo_order.rondo_dead_letters`, "1")
	s.rondo("dlq abandon --all --reason mistyped --execute")

	contains(t, s.rondo("customer erase ada-1815 --execute"), "other customers", "ADA-1815", "dead-letters: expires")
	stored := s.sql(`SELECT convert_from(value, 'UTF8') FROM rondo_order.rondo_dead_letters UNION ALL SELECT content::text FROM orders`)
	for _, personal := range []string{"James", "2071234567", "LOVELACE"} {
		equal(t, personal+" is in "+stored, strings.Contains(stored, personal), false)
	}
	contains(t, s.rondo("report sales --json"), `"discount":"1.00"`)
}
