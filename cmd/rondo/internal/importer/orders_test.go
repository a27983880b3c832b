package importer

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
)

// withColumns is a file of one order, with a line of GBP 10 for each row of further cells.
func withColumns(names string, rows ...string) string {
	file := "order_id,customer_id,sku,quantity,unit_price,currency," + names + "\n"
	for _, cells := range rows {
		file += "A,c,a,1,10,GBP," + cells + "\n"
	}
	return file
}

func jsonOrder(fields string) string {
	return `{"order_id":"A","customer_id":"c","currency":"GBP","lines":[{"sku":"a","quantity":1,"unit_price":1}],` + fields + "}\n"
}

func jsonRow(fields string) string {
	return `{"order_id":"A","customer_id":"c","sku":"a","quantity":1,"unit_price":10,"currency":"GBP",` + fields + "}\n"
}

// extras writes what the optional columns gave the first order, or else the first problem.
func extras(file string) string {
	result, err := Orders(strings.NewReader(file), Options{})
	if err != nil {
		return "stopped: " + err.Error()
	} else if result.Problems != nil {
		return summary(result, nil)
	}
	o := result.Entries[0]
	if _, err := events.New("test", events.PlaceOrder{Order: o}).Encode(); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s %v %s %v %v", o.Total(), adjustmentsOf(o), o.Metadata, o.Card, result.IgnoredColumns)
}

func TestOptionalColumnsOfAnOrder(t *testing.T) {
	for _, c := range [][2]string{
		{withColumns("shipping", "4", "4.00"), "GBP 24.00 [{shipping 4.00}]"},
		{withColumns("shipping", "", "4", "0.00"), "GBP 34.00 [{shipping 4.00}]"},
		{withColumns("shipping,tax,discount", "0,,0.00"), "GBP 10.00 []"},
		{withColumns("Discount Amount,Taxes,shipping_total", "1,2,-3"), "GBP 8.00 [{shipping -3.00} {tax 2.00} {discount -1.00}]"},
		{withColumns("discount", "-£1.50", "(£1.50)"), "GBP 18.50 [{discount -1.50}]"},
		{withColumns("line_tax,Line Discount", "2,1", "2,", "0.5,3"), "GBP 30.50 [{tax 4.50} {discount -4.00}]"},
		{withColumns("tax,order_total", "2,22", "2,"), "GBP 22.00"},
		{withColumns("total,payment_method,tax_rate", "1,PayPal,20"), "GBP 10.00 []  <nil> [total payment_method tax_rate]"},
		{strings.NewReplacer(",", ";", "#", ",").Replace(withColumns("tax,shipping", "1.000,0#5")), "GBP 1010.50"},
		{withColumns("metadata.Gift note,metadata", `007,"{""a"": {""y"":1,""x"":2}}"`, `,"{""a"":{""x"":2,""y"":1}}"`), `{"Gift note":"007","a":{"x":2,"y":1}}`},
		{withColumns("metadata.note,card_customer", ","), "GBP 10.00 []  <nil> []"},
		{withColumns("card_customer,card.payment_method", "cus_1,pm_1", ","), "&{cus_1 pm_1  }"},
		{withColumns("Card Payment Intent", "pi_1", "pi_1"), "&{  pi_1 }"},
		{jsonRow(`"shipping":4.5,"metadata":{"gift":true},"colour":"red"`) + jsonRow(`"shipping":null,"discount":"-1","metadata.n":7,"card_payment_intent":"pi_1"`),
			`GBP 23.50 [{shipping 4.50} {discount -1.00}] {"gift":true,"n":"7"} &{  pi_1 } [colour]`},
		{jsonOrder(`"metadata":{"city":"York"}`), `GBP 1.00 [] {"city":"York"}`},
		{jsonOrder(`"ship_to":{"city":"York"}`), `unknown field "ship_to"`},

		{withColumns("tax", "2", "1"), `stopped: line 3: tax is 1, but an earlier row of order "A" has another`},
		{withColumns("tax", "2", "2", "0"), `stopped: line 2: tax is on 2 of the 3 rows`},
		{withColumns("tax,line_tax", "2,2"), "stopped: line 2: order \"A\" has both tax and line_tax"},
		{withColumns("discount", "2") + "B,c,a,1,10,GBP,-2\n", "stopped: line 3: discount -2 is ambiguous, as line 2 has the other sign"},
		{withColumns("tax,Tax Amount", "1,1"), "two columns are named tax"},
		{withColumns("metadata.a,metadata_a", "1,1"), "two columns are named metadata.a"},
		{withColumns("discount", "10.01"), "Line:2 Key:A Cause:the total, GBP -0.01, is negative"},
		{withColumns("discount", "15", "15"), "GBP 5.00"},
		{withColumns("discount", "10%"), "is not a number"},
		{withColumns("tax", "0.005"), "tax \"0.005\" is finer than GBP allows"},
		{withColumns("shipping,tax", "4,50,"), "9 cells where the header has 8"},
		{withColumns("tax,order_total", "2,24", "2,24"), "order_total is GBP 24.00, but the lines and adjustments come to GBP 22.00"},
		{withColumns("order_total", "20", "10"), "Line:3 Key:A Cause:order_total is 10, but"},
		{withColumns("metadata.a", "x", "y"), `Line:3 Key:A Cause:metadata "a" is "y", but the order already has "x"`},
		{withColumns("metadata", "gift"), "not a JSON object"},
		{withColumns("metadata.a", "caf\xe9"), "not UTF-8"},
		{withColumns("metadata.a", strings.Repeat("x", 9000)), "metadata is over the limit"},
		{withColumns("card_customer", "cus_1"), "card must hold"},
		{withColumns("card_payment_intent", "pi_1", "pi_2"), "Line:3 Key:A Cause:an earlier row of the order has another card_payment_intent"},
		{jsonRow(`"card":{"payment_intent":"pi_1"}`), "card belongs in a whole order"},
		{jsonRow(`"tax":1,"lines":[{"sku":"a","quantity":1,"unit_price":1}]`), "tax is a field of rows"},
	} {
		if got := extras(c[0]); !strings.Contains(got, c[1]) {
			t.Errorf("%.300s\ngot  %.300s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestLinesKeepTheirOwnDiscountAndTax(t *testing.T) {
	result, err := Orders(strings.NewReader(withColumns("line_discount,line_tax", "4,1.20", ",", "-0,-0.5", "12,")), Options{})
	if err != nil || result.Problems != nil {
		t.Fatal(summary(result, err))
	}
	order := result.Entries[0]
	var shares []string
	for _, line := range order.Lines {
		shares = append(shares, fmt.Sprintf("%s/%s", line.DiscountShare, line.TaxShare))
	}
	if got, want := strings.Join(shares, " "), "4.00/1.20 / /-0.50 10.00/"; got != want {
		t.Errorf("the shares are %s, want %s", got, want)
	}

	// Version 1 kept only the sums, and a file that it imported must stay the same order.
	summed := digests(t, withColumns("discount,tax", "16,0.70", ",", ",", ","))
	if got := fmt.Sprintln(order.OrderID, order.Total(), order.Digest()); got != summed {
		t.Errorf("the order is %s, and with only its sums %s", got, summed)
	}
}

func TestTheManualsOrderFile(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/shop/imports.md")
	if err != nil {
		t.Fatal(err)
	}
	_, file, _ := strings.Cut(string(manual), "```csv\n")
	file, _, _ = strings.Cut(file, "```")
	if got, want := extras(file), `GBP 21.43 [{shipping 4.00} {tax 3.74} {discount -5.00}] {"channel":"web"} <nil> []`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func adjustmentsOf(o events.Order) (all []struct{ kind, amount string }) {
	for _, a := range o.Adjustments {
		all = append(all, struct{ kind, amount string }{a.Kind, string(a.Amount)})
	}
	return all
}
