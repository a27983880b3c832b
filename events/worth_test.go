package events

import (
	"strings"
	"testing"
)

// orderOf reads an order in pounds from the JSON of its lines and adjustments.
func orderOf(lines, adjustments string) (Order, error) {
	place, err := decodeOrder(`{"order_id": "A", "customer_id": "c", "currency": "GBP",
		"lines": [` + lines + `], "adjustments": [` + adjustments + `]}`)
	return place.Order, err
}

// lampAndRug returns two lines of GBP 60, with further fields for the lamp.
func lampAndRug(fields string) string {
	return `{"sku": "lamp", "quantity": 1, "unit_price": 60` + fields + `},
		{"sku": "rug", "quantity": 1, "unit_price": 60}`
}

func adjustments(kindsAndAmounts ...string) string {
	var all []string
	for _, pair := range kindsAndAmounts {
		kind, amount, _ := strings.Cut(pair, "=")
		all = append(all, `{"kind": "`+kind+`", "amount": `+amount+`}`)
	}
	return strings.Join(all, ",")
}

func TestLinesAreWorthWhatTheyCost(t *testing.T) {
	for name, c := range map[string]struct {
		lampFields, adjustments string
		lamp, rug               int64
	}{
		"shipping hides no discount":  {"", adjustments("discount=-24", "shipping=24"), 4800, 4800},
		"tax hides no discount":       {"", adjustments("coupon=-24", "tax=30"), 4800, 4800},
		"a surcharge hides none":      {"", adjustments("coupon=-24", "gift wrap=30"), 4800, 4800},
		"free shipping is none":       {"", adjustments("shipping=5", "Free Shipping=-5"), 6000, 6000},
		"no more than was paid":       {"", adjustments("shipping=-12"), 5400, 5400},
		"a discount above the prices": {"", adjustments("discount=-125", "shipping=10"), 0, 0},
		"a line's own discount":       {`, "discount_share": 20`, adjustments("discount=-20"), 4000, 6000},
		"and a tenth off the rest":    {`, "discount_share": 20`, adjustments("discount=-30"), 3600, 5400},
		"a free line":                 {`, "discount_share": 60`, adjustments("discount=-60"), 0, 6000},
		"a line's own tax":            {`, "tax_share": 12`, adjustments("tax=12"), 6000, 6000},
	} {
		order := must(orderOf(lampAndRug(c.lampFields), c.adjustments))
		lamp, rug := order.Worth([]Item{{"lamp", 1}}), order.Worth([]Item{{"rug", 1}})
		if lamp != c.lamp || rug != c.rug {
			t.Errorf("%s: worth %d and %d, want %d and %d", name, lamp, rug, c.lamp, c.rug)
		}
	}
}

func TestSharesChangeNeitherTheTotalNorTheDigest(t *testing.T) {
	sums := adjustments("discount=-20", "tax=8")
	plain := must(orderOf(lampAndRug(""), sums))
	shared := must(orderOf(lampAndRug(`, "discount_share": 20, "tax_share": 8`), sums))
	if plain.Total() != shared.Total() || plain.Digest() != shared.Digest() {
		t.Errorf("%s and %s became %s and %s", plain.Total(), plain.Digest(), shared.Total(), shared.Digest())
	}
}

func TestSharesMustFitTheAdjustments(t *testing.T) {
	for fields, want := range map[string]string{
		`, "discount_share": 21`:    "discount_share comes to GBP 21.00, but the adjustments take off GBP 20.00",
		`, "discount_share": -20`:   "lines[0]: discount_share -20 is not between zero and the line's GBP 60.00",
		`, "discount_share": 61`:    "not between zero and",
		`, "discount_share": "10%"`: "not a decimal amount",
		`, "tax_share": 9`:          "tax_share comes to GBP 9.00",
		`, "tax_share": -1`:         "tax_share comes to GBP -1.00",
		`, "tax_share": 0.001`:      "finer than GBP allows",
	} {
		_, err := orderOf(lampAndRug(fields), adjustments("discount=-20", "tax=8"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func TestSharesLeaveTheLargestOrderValid(t *testing.T) {
	line := `{"sku":"` + strings.Repeat("s", 85) + `","quantity":1,"unit_price":"10.00"`
	lines := strings.Repeat(line+`,"discount_share":"1.00","tax_share":"1.80"},`, MaxLines)
	order := must(orderOf(strings.TrimSuffix(lines, ","), adjustments("discount=-5000", "tax=9000")))
	record := must(New("order", OrderConfirmed{Order: order, Paid: order.Total()}).Encode())
	if len(record.Value) <= MaxOrderBytes {
		t.Errorf("the order is only %d bytes", len(record.Value))
	}
}

func TestTaxFallsOnTheLinesThatBoreIt(t *testing.T) {
	const bothNamed = `{"sku": "lamp", "quantity": 1, "unit_price": 60, "tax_share": 12},
		{"sku": "rug", "quantity": 1, "unit_price": 60, "tax_share": 0}`
	for name, c := range map[string]struct {
		lines, adjustments  string
		lamp, rug, shipping int64
	}{
		"by price":               {lampAndRug(""), adjustments("tax=24", "shipping=10"), 1200, 1200, 0},
		"after its own discount": {lampAndRug(`, "discount_share": 30`), adjustments("tax=18", "discount=-30"), 600, 1200, 0},
		"a line's own":           {lampAndRug(`, "tax_share": 12`), adjustments("tax=12"), 1200, 0, 0},
		"the rest on the others": {lampAndRug(`, "tax_share": 3`), adjustments("tax=15"), 300, 1200, 0},
		"or on the shipping":     {bothNamed, adjustments("tax=14", "shipping=10"), 1200, 0, 200},
		"or on all":              {bothNamed, adjustments("tax=14"), 1300, 100, 0},
		"a tax credit is no tax": {lampAndRug(""), adjustments("tax=-5"), 0, 0, 0},
		"no more than was paid":  {lampAndRug(""), adjustments("tax=24", "shipping=-4"), 1000, 1000, 0},
	} {
		order := must(orderOf(c.lines, c.adjustments))
		lamp, rug := order.TaxOn([]Item{{"lamp", 1}}, false), order.TaxOn([]Item{{"rug", 1}}, false)
		if shipping := order.TaxOn(nil, true); lamp != c.lamp || rug != c.rug || shipping != c.shipping {
			t.Errorf("%s: tax of %d, %d and %d, want %d, %d and %d", name, lamp, rug, shipping, c.lamp, c.rug, c.shipping)
		}
	}
}

func TestBreakdownCountsOnlyForItsOwnTotal(t *testing.T) {
	order := must(orderOf(lampAndRug(""), adjustments("coupon=-20", "Tax=8", "express shipping=5", "gift wrap=2")))
	if got, want := order.Breakdown().Parts(order.Total()), (Parts{12000, 2000, 800, 500, 200}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := order.Breakdown().Parts(Money{12000, "GBP"}); got != (Parts{}) {
		t.Errorf("another total has the parts %+v", got)
	}
}
