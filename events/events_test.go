package events

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const sample = `{"order_id": "A-1", "customer_id": "c", "currency": "GBP", "lines": [{"sku": "s", "quantity": 6, "unit_price": "2.55"}]}`

func decodeOrder(text string) (PlaceOrder, error) {
	data, err := Decode([]byte(text), PlaceOrder{})
	order, _ := data.(PlaceOrder)
	return order, err
}

func TestAmountsAreExact(t *testing.T) {
	for _, c := range []struct {
		currency Currency
		amount   Decimal
		want     string
	}{
		{"GBP", "2.55", "GBP 2.55"}, {"GBP", "0.1", "GBP 0.10"}, {"GBP", "-0.05", "GBP -0.05"}, {"GBP", "2.5500", "GBP 2.55"},
		{"JPY", "100.0", "JPY 100"}, {"KWD", "1.234", "KWD 1.234"}, {"GBP", "9999999999999.99", "GBP 9999999999999.99"},
		{"GBP", "2.555", "finer"}, {"JPY", "0.5", "finer"}, {"GBP", "10000000000000", "over the limit"}, {"GBP", "99999999999999999999", "over the limit"},
		{"GBP", Decimal("1." + strings.Repeat("0", 99)), "not a decimal"}, {"GBP", "1e2", "not a decimal"}, {"GBP", "", "not a decimal"}, {"GBP", "1.", "not a decimal"}, {"GBP", "--1", "not a decimal"}, {"gbp", "1", "ISO 4217"},
	} {
		minor, err := c.currency.Parse(c.amount)
		got := Money{minor, c.currency}.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s %q gave %q, want %q", c.currency, c.amount, got, c.want)
		}
	}
}

func TestBadOrdersNameTheirCause(t *testing.T) {
	metadata := func(value string) [2]string { return [2]string{`"lines"`, `"metadata": ` + value + `, "lines"`} }
	for change, want := range map[[2]string]string{
		{`"A-1"`, `" "`}:                              "order_id is missing",
		{`"A-1"`, `7`}:                                "order_id cannot be a JSON number",
		{`"A-1"`, `"a\u0000"`}:                        "control character",
		{`"A-1"`, `"\ud800"`}:                         "bad JSON",
		{`"A-1"`, "\"\xff\""}:                         "bad JSON",
		{`"c"`, `"` + strings.Repeat("c", 201) + `"`}: "longer than 200 bytes",
		{`6`, `6, "quantity": 7`}:                     "duplicate",
		{`6`, `6.5`}:                                  "lines/0/quantity must be a whole number",
		{`6`, `0`}:                                    "lines[0]: quantity 0 is below 1",
		{`"2.55"`, `"-1"`}:                            "is negative",
		{`"2.55"`, `true`}:                            "must be decimal text",
		{`"2.55"`, `null`}:                            "must be decimal text",
		{`"2.55"`, `"9999999999999"`}:                 "over the limit",
		{`"lines"`, `"adjustments": [{"kind": "discount", "amount": "-16"}], "lines"`}: "the total, GBP -0.70, is negative",
		metadata(`[]`):                                         "not a JSON object",
		metadata(`{"a": [[[[[[[[1]]]]]]]]}`):                   "nested over 8 deep",
		metadata(`{"a": "` + strings.Repeat("x", 9000) + `"}`): "over the limit of 8192",
		{sample, `[]`}:                                         "data cannot be a JSON array",
		{sample, strings.Repeat(`{"metadata":`, 20000)}:        "bad JSON",
	} {
		if _, err := decodeOrder(strings.Replace(sample, change[0], change[1], 1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", change[1], err, want)
		}
	}
}

// Stored inbox rows depend on these, so they may never change.
func TestIDsAreFixedForGood(t *testing.T) {
	order, _ := decodeOrder(sample)
	got := []string{New("cli", order).ID, New("order", OrderPlaced{Order: order.Order}).ID}
	if diff := cmp.Diff([]string{"9588e2e4-61f1-5190-a37b-6f757929c194", "1c3c7c01-9297-53ae-9e6f-b75c2895d6f1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDigestIgnoresSpellingButNotContent(t *testing.T) {
	digest := func(lines, metadata string) string {
		order, err := decodeOrder(`{"order_id": "A", "customer_id": "c", "currency": "GBP", "metadata": ` + metadata + `, "lines": [` + lines + `]}`)
		if err != nil {
			t.Fatal(err)
		}
		return order.Digest().String()
	}
	const a, b = `{"sku": "a", "quantity": 1, "unit_price": "2.50"}`, `{"sku": "b", "quantity": 1, "unit_price": "1"}`
	want := digest(a+","+b, `{"x": 1, "y": 2}`)
	if digest(b+","+strings.Replace(a, `"2.50"`, `2.5`, 1), `{"y":2,"x":1}`) != want {
		t.Error("another spelling changed the digest")
	}
	if slices.Contains([]string{digest(a+","+a+","+b, `{"x": 1, "y": 2}`), digest(a+","+b, `{"x": 1}`), digest(a, `{"x": 1, "y": 2}`)}, want) {
		t.Error("other content kept the digest")
	}
}

func FuzzMoney(f *testing.F) {
	f.Add("2.55")
	f.Add("-000.100")
	f.Fuzz(checkAmount)
}

// checkAmount compares an accepted amount with what exact arithmetic makes of it.
func checkAmount(t *testing.T, amount string) {
	for currency, scale := range map[Currency]int64{"JPY": 1, "GBP": 100, "KWD": 1000} {
		minor, err := currency.Parse(Decimal(amount))
		if err != nil {
			continue
		}
		again, _ := currency.Parse(Money{minor, currency}.Decimal())
		if exact, ok := new(big.Rat).SetString(amount); !ok || exact.Cmp(big.NewRat(minor, scale)) != 0 || again != minor {
			t.Fatalf("%s %q was read as %d, and then as %d", currency, amount, minor, again)
		}
	}
}

func FuzzOrder(f *testing.F) {
	f.Add(sample)
	f.Add(strings.Replace(sample, `"lines"`, `"metadata": {"a": [1e999, "<"]}, "adjustments": [{"kind": "tax", "amount": -1}], "lines"`, 1))
	f.Fuzz(checkOrder)
}

// checkOrder requires that an accepted order can be passed on, and arrives as the same order.
func checkOrder(t *testing.T, text string) {
	order, err := decodeOrder(text)
	if err != nil {
		return
	}
	record, err := New("order", OrderConfirmed{Order: order.Order, Paid: order.Total()}).Encode()
	if err != nil {
		t.Fatalf("%q cannot be passed on: %v", text, err)
	}
	data, err := Decode(record.Value, OrderConfirmed{})
	if again, _ := data.(OrderConfirmed); err != nil || again.Digest() != order.Digest() || again.Paid != order.Total() || !json.Valid(record.Value) {
		t.Fatalf("%q came back as %s: %v", text, record.Value, err)
	}
}

const structured = `{"specversion": "1.0", "id": "1", "source": "s", "type": "t", "time": "2026-01-01T00:00:00Z", "data_base64": "e30="}`

func FuzzEnvelope(f *testing.F) {
	f.Add("application/cloudevents+json", "", structured)
	f.Add("application/json", "1", sample)
	f.Fuzz(checkEnvelope)
}

// checkEnvelope requires that an accepted envelope has an identity, and that any headers survive storage.
func checkEnvelope(t *testing.T, contentType, id, value string) {
	r := Record{Value: []byte(value), Headers: Headers{
		{"content-type", []byte(contentType)}, {"ce_specversion", []byte("1.0")}, {"ce_id", []byte(id)}, {"ce_source", []byte("s")}, {"ce_type", []byte("t")}, {id, []byte(value)},
	}}
	if e, err := Open(r); err == nil && (e.ID == "" || e.Source == "" || e.Type == "" || strings.Contains(e.ID+e.Source+string(e.Type), "\x00")) {
		t.Fatalf("accepted %+v", e)
	}
	var stored Headers
	packed, _ := r.Headers.BytesValue()
	if err := stored.ScanBytes(packed); err != nil || !cmp.Equal(stored, r.Headers) {
		t.Fatalf("%q came back as %q: %v", r.Headers, stored, err)
	}
	_ = stored.ScanBytes([]byte(value)) // must not panic
}

// damaged returns valid text with up to three pieces replaced.
func damaged(valid string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		text := valid
		for range rapid.IntRange(0, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(text)).Draw(t, "at")
			piece := rapid.SampledFrom([]string{"", "0", "99999999", "-", ".", ",", `"`, `\u0000`, "\xff", "é", "{", "]", "e5"}).Draw(t, "piece")
			text = text[:at] + piece + text[min(len(text), at+rapid.IntRange(0, 2).Draw(t, "cut")):]
		}
		return text
	})
}

func TestParsersOnDamagedInput(t *testing.T) {
	amounts, orders, envelopes := damaged("1234.50"), damaged(sample), damaged(structured)
	for seed := range 1000 {
		checkAmount(t, amounts.Example(seed))
		checkOrder(t, orders.Example(seed))
		checkEnvelope(t, "application/cloudevents", amounts.Example(seed), envelopes.Example(seed))
	}
}
