package saga

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/testkit"
)

func TestConsoleDoesNotOpenToTheAPIsToken(t *testing.T) {
	s := NewShop(t)
	_, err := testkit.Output(s.Deployment("RONDO_API_TOKEN=the-token-of-the-api").Command(t.Context(), "rondo", "console"))
	Contains(t, err.Error(), "RONDO_CONSOLE_TOKEN: required")
}

func TestTokenIsRevokedWithoutARestart(t *testing.T) {
	s := NewShop(t)
	file := filepath.Join(t.TempDir(), "tokens")
	Check(t, os.WriteFile(file, []byte("all=the-token-of-the-till\nall=the-token-of-the-depot\n"), 0o600))
	w := spawnAPI(s, "RONDO_API_TOKENS_FILE="+file)
	awaitStatus := func(token string, want int) {
		Until(t, token+" to get "+http.StatusText(want), func() (bool, string) {
			response, said := w.Request(http.MethodGet, "/v1/orders", "", "Authorization", "Bearer "+token)
			return response.StatusCode == want, said
		})
	}
	awaitStatus("the-token-of-the-till", http.StatusOK)
	Check(t, os.WriteFile(file, []byte("all=the-token-of-the-depot\n"), 0o600))
	awaitStatus("the-token-of-the-till", http.StatusUnauthorized)
	awaitStatus("the-token-of-the-depot", http.StatusOK)
	Check(t, os.WriteFile(file, nil, 0o600))
	awaitStatus("the-token-of-the-depot", http.StatusUnauthorized)
}

func TestWithoutATokenNothingIsServedThroughAProxy(t *testing.T) {
	s := NewShop(t)
	a := NewAPI(s.Start("order")["order"])
	forwarded := []string{"X-Forwarded-For", "203.0.113.9"}
	a.Call(403, "POST", "/v1/orders", Body(Purchase("A", "rich")), forwarded...)
	a.Call(403, "GET", "/v1/orders/A", "", forwarded...)
	a.Call(403, "POST", "/v1/orders/A/returns", `{"reference": "R", "amount": "1"}`, forwarded...)
	s.Console().Status(http.StatusForbidden, "/", forwarded...)
}

func TestStepBeyondLoopbackNeedsASecret(t *testing.T) {
	t.Parallel()
	err := (&step.Settings{Name: "fraud", URL: "https://fraud.example/check"}).Validate()
	Contains(t, err.Error(), "RONDO_STEP_SECRET: required")
}

func TestErasureLeavesNothingInUnknownFieldsOrKinds(t *testing.T) {
	s := NewShop(t)
	s.SQL(`CREATE PUBLICATION everything FOR ALL TABLES`)
	s.Start()
	s.Supply(5, "1000")
	s.Exit(0, "customer_id,amount,currency\nada-1815,100,GBP\nADA-1815,1,GBP\n", "account", "import", "-", "--wait")
	s.Rondo("order place --id A --customer ada-1815 --currency GBP --line B-201=1@10 --adjustment LOVELACE-BIRTHDAY=-1 --wait")
	refused := Encode(Place("B", "ada-1815"))
	refused.Value = []byte(strings.Replace(string(refused.Value), "{", `{"ship_to": {"street": "12 St James's Square", "phone": 2071234567},`, 1))
	s.Write(refused)
	s.Await(`SELECT count(*) FROM rondo_order.rondo_dead_letters`, "1")
	s.Rondo("dlq abandon --all --reason mistyped --execute")

	Contains(t, s.Rondo("customer erase ada-1815 --execute"), "other customers", "ADA-1815", "dead-letters: expires")
	stored := s.SQL(`SELECT convert_from(value, 'UTF8') FROM rondo_order.rondo_dead_letters UNION ALL SELECT content::text FROM orders`)
	for _, personal := range []string{"James", "2071234567", "LOVELACE"} {
		Equal(t, personal+" is in "+stored, strings.Contains(stored, personal), false)
	}
	Contains(t, s.Rondo("report sales --json"), `"discount":"1.00"`)
}
