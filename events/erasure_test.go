package events

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

var sampleErasure = Erasure{CustomerID: "c-17", Pseudonym: "erased-0123456789abcdef0123456789abcdef"}

func TestEachMessageIsValidAndAnonymousOnceScrubbed(t *testing.T) {
	for _, data := range samples() {
		if _, erases := data.(interface{ Erases() Erasure }); erases {
			continue
		}
		scrubbed := sampleErasure.Scrub(must(New("test", data).Encode()).Value)
		for _, personal := range []string{"c-17", "cus_1", "pm_1", "pi_1", "gift", "score", "stolen card", "lost in the post"} {
			if bytes.Contains(scrubbed, []byte(personal)) {
				t.Errorf("%s still has %q: %s", data.Kind().Type, personal, scrubbed)
			}
		}
		read, err := Decode(scrubbed, zeroOf(data))
		if err != nil {
			t.Fatalf("%s: %v", data.Kind().Type, err)
		}
		type staked interface{ Held() (Money, int64) }
		if before, ok := data.(staked); ok {
			money, units := before.Held()
			if moneyAfter, unitsAfter := read.(staked).Held(); moneyAfter != money || unitsAfter != units {
				t.Errorf("%s is now about %s and %d units", data.Kind().Type, moneyAfter, unitsAfter)
			}
		}
	}
}

func TestScrubKeepsRondosOwnWordsAndOtherCustomers(t *testing.T) {
	for _, data := range []Payload{
		OrderCancelled{ForOrder: ForOrder{"c-17"}, Reason: TimedOut, CustomerID: "c-170"},
		PaymentDeclined{Charge{ForOrder: ForOrder{"A-1"}}, InsufficientFunds},
	} {
		scrubbed := sampleErasure.Scrub(must(New("test", data).Encode()).Value)
		if read := must(Decode(scrubbed, zeroOf(data))); !reflect.DeepEqual(read, data) {
			t.Errorf("got %+v, want %+v", read, data)
		}
	}
}

func TestRenameFindsAnIDOnlyAsAWord(t *testing.T) {
	for _, c := range []struct{ id, text, want string }{
		{"c-17", "c-17 c-17,c-170 abc-17 (c-17)", "P P,c-170 abc-17 (P)"},
		{"17", "17", "P"},
		{"17", "order 17", "order 17"},
		{"", "", ""},
	} {
		if got := (Erasure{CustomerID: CustomerID(c.id), Pseudonym: "P"}).Rename(c.text); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.id, c.text, got, c.want)
		}
	}
}

func FuzzScrub(f *testing.F) {
	f.Add(`{"customer_id":"c-17","card":{"number":4242},"lines":[{"metadata":{}}],"reference":1,"reason":[]}`)
	f.Add(`{"customer_id":{"card":"x"}} `)
	f.Add(strings.Repeat("[", 50))
	f.Fuzz(func(t *testing.T, document string) {
		once := sampleErasure.Scrub(json.RawMessage(document))
		if json.Valid(once) != json.Valid([]byte(document)) || !bytes.Equal(sampleErasure.Scrub(once), once) {
			t.Errorf("%q became %q", document, once)
		}
	})
}
