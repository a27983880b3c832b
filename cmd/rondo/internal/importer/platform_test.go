package importer

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rondo/rondo/events"
)

func describe[Entry any](result Result[Entry], err error, line func(Entry) string) string {
	if err != nil {
		return fmt.Sprintln("error:", err)
	} else if result.Doubt != nil {
		return fmt.Sprintln("doubt:", result.Doubt)
	}
	all := fmt.Sprintf("layout %q, left out %v\n", result.Layout, result.LeftOut)
	for _, entry := range result.Entries {
		all += line(entry) + "\n"
	}
	for _, p := range result.Problems {
		all += fmt.Sprintf("bad line %d: %s\n", p.Line, p.Cause)
	}
	return all
}

func describeOrder(o events.Order) string {
	var parts []string
	for _, l := range o.Lines {
		part := fmt.Sprintf("%d %s at %s", l.Quantity, l.SKU, l.UnitPrice)
		if l.DiscountShare != "" {
			part += " less " + string(l.DiscountShare)
		}
		if l.NoStock {
			part += " with no stock"
		}
		parts = append(parts, part)
	}
	for _, a := range o.Adjustments {
		parts = append(parts, fmt.Sprintf("%s %s%s", a.Kind, a.Amount, map[bool]string{true: " included"}[a.Included]))
	}
	return fmt.Sprintf("%s for %s is %s: %s", o.OrderID, o.CustomerID, o.Total(), strings.Join(parts, ", "))
}

// Each file in testdata is an export with made-up contents, a line of dashes, and what it must be read as.
func TestExportsAreReadWithNoFlag(t *testing.T) {
	files, _ := fs.Glob(os.DirFS("testdata"), "*/*.txt")
	covered := map[string]bool{}
	for _, file := range files {
		content, _ := os.ReadFile(path.Join("testdata", file))
		export, want, _ := strings.Cut(string(content), "-----\n")
		var got string
		if in := strings.NewReader(export); path.Dir(file) == "orders" {
			result, err := Orders(in, Options{Currency: func() events.Currency { return "EUR" }})
			got, covered[result.Layout] = describe(result, err, describeOrder), true
		} else {
			result, err := Stock(in, Options{})
			got = describe(result, err, func(d events.Delivery) string {
				return fmt.Sprintf("%d %s at %s", d.Quantity, d.SKU, d.Location.OrDefault())
			})
			covered[result.Layout] = true
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file, diff)
		}
	}
	for _, p := range platforms() {
		if !covered[p.Name] {
			t.Errorf("no file is of the layout %q", p.Name)
		}
	}
}

func TestColumnsThatAreNotReadStillCount(t *testing.T) {
	const header = "order_id,customer_id,sku,quantity,unit_price,currency,"
	checkReadings(t, []reading{
		{header + "coupon_amount\n1,c,a,1,10,GBP,2.50\n", Options{}, `the column "coupon_amount" has "2.50", which looks like money`},
		{header + "coupon_amount\n1,c,a,1,10,GBP,2.50\n", Options{Columns: assign("discount=coupon_amount")}, "GBP 7.50"},
		{header + "coupon_amount\n1,c,a,1,10,GBP,2.50\n", Options{Ignore: []string{"coupon_amount"}}, "GBP 10.00"},
		{header + "coupon_amount,order_total\n1,c,a,1,10,GBP,2.50,10\n", Options{}, "GBP 10.00"},
		{header + "coupon_amount,Shipping Zip\n1,c,a,1,10,GBP,0.00,10115\n", Options{}, "GBP 10.00"},
		{`{"order_id":"1","customer_id":"c","sku":"a","quantity":1,"unit_price":10,"currency":"GBP","voucherValue":2}`, Options{}, "looks like money"},
		{header + "discount\n1,c,a,1,100,GBP,15\n", Options{}, "may hold rates"},
		{header + "status\n1,c,a,1,10,GBP,paid\n1,c,b,1,10,GBP,refunded\n", Options{}, "only some of its rows are refunded"},
		{header + "note\n1,Ann\u00a0Lee,'40117,1,10,GBP,\n", Options{}, "1 Ann Lee GBP 10.00 [{40117 "},
	})
}

func FuzzImport(f *testing.F) {
	files, _ := fs.Glob(os.DirFS("testdata"), "*/*.txt")
	for _, file := range files {
		content, _ := os.ReadFile(path.Join("testdata", file))
		export, _, _ := strings.Cut(string(content), "-----\n")
		f.Add(export)
	}
	f.Fuzz(func(t *testing.T, file string) {
		orders, _ := Orders(strings.NewReader(file), Options{Currency: func() events.Currency { return "EUR" }})
		for _, order := range orders.Entries {
			if err := (events.PlaceOrder{Order: order}).Validate(); err != nil {
				t.Errorf("%+v was taken, and is invalid: %v", order, err)
			}
		}
		stock, _ := Stock(strings.NewReader(file), Options{})
		for _, delivery := range stock.Entries {
			if err := delivery.Validate(); err != nil {
				t.Errorf("%+v was taken, and is invalid: %v", delivery, err)
			}
		}
	})
}
