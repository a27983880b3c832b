package erased

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
)

var erasure = events.Erasure{
	CustomerID: "17850", Pseudonym: "erased-0123456789abcdef0123456789abcdef", Orders: []events.OrderID{"A-1"}, At: time.Unix(1000, 0),
}

func TestARecordIsAboutACustomerOnlyIfItIsTheirs(t *testing.T) {
	for _, c := range []struct {
		key, value string
		about      bool
	}{
		{"A-1", `{"order_id":"A-1"}`, true},
		{"A-2", `{"customer_id":"17850"`, true},
		{"A-2", `{"customer_id": 17850}`, true},
		{"A-2", `{"customer_id":"1785\u0030"}`, true},
		{"A-2", `{"customer":"17850"}`, true},
		{"17850", `{"amount":"1"}`, true},
		{"", `A-2,17850,mug`, true},
		{"A-1", `{"order_id":"A-1","customer_id":"another"}`, false},
		{"17850", `{"order_id":"17850"}`, false},
		{"17850", `{"sku":"17850","quantity":17850}`, false},
		{"", `A-2,178501,mug`, false},
	} {
		record := events.Record{Value: []byte(c.value)}
		if got := IsAbout(erasure, c.key, record); got != c.about {
			t.Errorf("%s under %q: got %t", c.value, c.key, got)
		}
		if left := string(Scrub(erasure, record).Value); c.about && strings.Contains(left, "1785") {
			t.Errorf("%s became %s", c.value, left)
		}
	}
	later := events.Record{Value: []byte(`{"customer_id":"17850"}`), Time: erasure.At.Add(time.Second)}
	if IsAbout(erasure, "A-2", later) {
		t.Error("a customer who came back is taken for the erased one")
	}
}

func TestScrubReachesIntoAStructuredEvent(t *testing.T) {
	data := base64.StdEncoding.EncodeToString([]byte(`{"customer_id":"17850","metadata":{"name":"Ada"}}`))
	record := events.Record{
		Value:   []byte(`{"specversion":"1.0","id":"pay-17850","source":"s","type":"t","data_base64":"` + data + `"}`),
		Headers: events.Headers{{Key: "Content-Type", Value: []byte("application/cloudevents+json")}, {Key: "user", Value: []byte("Ada")}},
	}
	if !IsAbout(erasure, "", record) {
		t.Error("it is not found")
	}
	scrubbed := Scrub(erasure, record)
	envelope, err := events.Open(scrubbed)
	pseudonym := string(erasure.Pseudonym)
	if err != nil || envelope.ID != "pay-"+pseudonym || string(envelope.Raw) != `{"customer_id":"`+pseudonym+`"}` || len(scrubbed.Headers) != 1 {
		t.Errorf("got %s with %s, %v", scrubbed.Value, scrubbed.Headers, err)
	}
}

func FuzzScrubbedRecordNamesTheCustomerNoMore(f *testing.F) {
	f.Add(`{"customer_id":"17850","customer_id":"17850","data_base64":"e30="}`)
	f.Add(`"customer_id":17850`)
	f.Fuzz(func(t *testing.T, value string) {
		for _, id := range CustomersIn(Scrub(erasure, events.Record{Value: []byte(value)}).Value) {
			if id == erasure.CustomerID {
				t.Errorf("%q still names them", value)
			}
		}
	})
}
