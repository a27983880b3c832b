package importer

import (
	"fmt"
	"strings"
	"testing"
)

func assign(flags ...string) (all []Assignment) {
	for _, flag := range flags {
		field, value, _ := strings.Cut(flag, "=")
		all = append(all, Assignment{field, value})
	}
	return all
}

// readAs writes each order of a file, or else what is wrong with it.
func readAs(file string, o Options) (all string) {
	result, err := Orders(strings.NewReader(file), o)
	if result.Doubt != nil {
		return "doubt: " + result.Doubt.Error()
	}
	if err != nil || result.Problems != nil {
		return summary(result, err)
	}
	for _, order := range result.Entries {
		all += fmt.Sprintf("%s %s %s %v %v %s%v\n", order.OrderID, order.CustomerID, order.Total(),
			order.Lines, adjustmentsOf(order), order.Metadata, order.Locations)
	}
	return all
}

type reading struct {
	file    string
	options Options
	want    string
}

func checkReadings(t *testing.T, all []reading) {
	t.Helper()
	for _, c := range all {
		if got := readAs(c.file, c.options); !strings.Contains(got, c.want) {
			t.Errorf("%.300q %+v\ngot  %s\nwant %s", c.file, c.options, got, c.want)
		}
	}
}

func TestColumnsAndConstants(t *testing.T) {
	const foreign = "Orders of May\nOrder ID,Buyer,Article,Qty,Unit Price,Gift\n1,c,a,3,10.00,yes\n"
	columns := assign("customer_id=buyer", "sku=Article", "quantity=Qty")
	pounds := assign("currency=GBP")
	with := func(more ...string) Options {
		return Options{Columns: append(assign(more...), columns...), Constants: pounds}
	}
	checkReadings(t, []reading{
		{foreign, Options{}, `no header names the column customer_id, sku, quantity, currency. Say which column holds it ` +
			`with --column customer_id=HEADER, or give all rows one value with --set currency=VALUE. ` +
			`Line 2 has "Order ID", "Buyer", "Article", "Qty", "Unit Price", "Gift"`},
		{foreign, with(), "1 c GBP 30.00 [{a 3 10.00   false}]"},
		{foreign + foreign[14:], with(), "1 c GBP 60.00"},
		{foreign, with("metadata.gift=Gift", "metadata.buyer=Buyer"), `{"buyer":"c","gift":"yes"}`},
		{foreign, with("line_total=Unit Price"), "1 c GBP 10.00 [{a 2 3.33   false} {a 1 3.34   false}]"},
		{foreign, with("tax=VAT"), `no column is headed "VAT", as --column says. Line 2 has "Order ID"`},
		{foreign, with("colour=Gift"), `--column: there is no field "colour"; choose one of order_id,`},
		{foreign, with("sku=Gift"), "--column: sku is given twice"},
		{clean, Options{Constants: assign("currency=gbp", "metadata.from=file")}, `{"from":"file"}`},
		{clean, Options{Constants: assign("currency=EUR")}, `currency is "GBP", and --set says "EUR"`},
		{clean, Options{Columns: assign("currency="), Constants: assign("currency=EUR")}, "007 c 1 EUR 1239.60"},
		{withColumns("tax", "2"), Options{Columns: assign("tax=")}, "GBP 10.00"},
		{withColumns("tax,Tax Amount", "20,2"), Options{Columns: assign("tax=Tax Amount")}, "GBP 12.00"},
		{withColumns("a,b", "1,0.5", ",2"), Options{Columns: assign("line_tax=a", "line_tax=b")},
			"GBP 23.50 [{a 1 10  1.50 false} {a 1 10  2.00 false}] [{tax 3.50}]"},
		{"order_id,customer_id,sku,quantity,sum,currency,shipping,line_discount\nA,c,a,3,10,GBP,4,8.00\nA,c,b,1,1,GBP,4,\n",
			Options{Columns: assign("line_total=sum")}, "GBP 7.00 [{a 2 3.33 6.66  false} {a 1 3.34 1.34  false} {b 1 1.00   false}]"},
		{`{"order_id":1,"Buyer":"c","Article":"a","Qty":3,"unit_price":1}`, with(), "1 c GBP 3.00"},
		{`{"order_id":1,"Buyer":"c","Article":"a","Qty":3,"unit_price":1}`, with("tax=VAT"), `no field is named "VAT"`},
		{jsonRow(`"lines":[]`), Options{Constants: pounds}, "this is a whole order"},
	})
}

func TestAnOrdersOwnFieldsNeedOnlyOneRow(t *testing.T) {
	const header = "order_id,customer_id,Currency,Shipping,sku,quantity,unit_price\n"
	const first, later = "#1,c1,EUR,4.00,A,1,10.00\n", "#1,,,,B,1,€5.00\n"
	checkReadings(t, []reading{
		{header + first + later, Options{}, "#1 c1 EUR 19.00"},
		{header + later + first, Options{}, "#1 c1 EUR 19.00"},
		{header + first + "#2,c1,,,B,1,5\n", Options{}, "Line:3 Key:#2"},
		{header + first + "#1,,USD,,B,1,5\n", Options{}, "currency is USD, but an earlier row"},
		{withColumns("locations", "york; leeds", "", "york|leeds"), Options{}, "[york leeds]"},
		{withColumns("locations", "york", "leeds"), Options{}, "an earlier row of the order has other locations"},
		{jsonRow(`"locations":["York, north"]`), Options{}, "[York, north]"},
		{jsonOrder(`"locations":["york"]`), Options{}, "[york]"},
	})
}

func TestRatesAreNeverTakenForAmounts(t *testing.T) {
	const file = "order_id,customer_id,sku,quantity,unit_price,currency,discount\nN,c,A,10,40.00,USD,0.15\nN,c,B,5,80.00,USD,0.05\n"
	rates, percent, amounts := Options{Discounts: Rates}, Options{Discounts: Percent}, Options{Discounts: Amounts}
	const off = "USD 720.00 [{A 10 40.00 60.00  false} {B 5 80.00 20.00  false}] [{discount -80.00}]"
	checkReadings(t, []reading{
		{file, Options{}, "If the column holds rates, add --discounts rates"},
		{strings.Replace(file, "discount", "line_discount", 1), Options{}, `doubt: line 2: line_discount "0.15" is ambiguous`},
		{file, rates, off},
		{strings.NewReplacer("0.15", "15", "0.05", "5").Replace(file), percent, off},
		{strings.NewReplacer("0.15", "15%", "0.05", "5 %").Replace(file), rates, off},
		{withColumns("discount", "0.15"), Options{}, "doubt: "},
		{withColumns("discount", "0.15"), amounts, "GBP 9.85"},
		{withColumns("discount", "£0.15"), Options{}, "GBP 9.85"},
		{withColumns("Discount Amount", "0.15"), Options{}, "GBP 9.85"},
		{withColumns("line_discount", "0.15", "2"), Options{}, "GBP 17.85"},
		{withColumns("Discount %", "5"), Options{}, "doubt: "},
		{withColumns("Tax (%)", "20"), Options{}, `doubt: line 2: the column "Tax (%)" holds rates`},
		{withColumns("discount", "0.0125"), rates, "GBP 9.87"},
		{withColumns("discount", "15"), rates, "is not between 0 and 100%"},
		{withColumns("discount", "0.1", "0"), rates, "GBP 19.00"},
		{withColumns("discount", "0.1", ""), rates, "is on 1 of the 2 rows"},
		{withColumns("line_discount", "0.1", ""), rates, "GBP 19.00"},
		{withColumns("discount,line_discount", "10,10"), percent, "has both discount and line_discount"},
		{withColumns("discount,line_discount", "0,10"), percent, "GBP 9.00"},
	})
}

func TestATaxInDoubtIsNamed(t *testing.T) {
	const header = "order_id,customer_id,sku,quantity,unit_price,currency,"
	const flat, equal = "\nN,c,A,1,50.00,GBP,20\nM,c,A,9,50.00,GBP,20\n", "\nN,c,A,1,10.00,GBP,2.00\nN,c,B,1,10.00,GBP,2.00\n"
	checkReadings(t, []reading{
		{header + "tax" + flat, Options{}, "the column may hold rates"},
		{header + "line_tax" + flat, Options{}, "the column may hold rates"},
		{header + "tax" + strings.ReplaceAll(flat, "GBP,20", "GBP,0.2"), Options{}, "the column may hold rates"},
		{header + "total_tax" + flat, Options{}, "GBP 70.00"},
		{header + "tax\nN,c,A,1,50.00,GBP,10\nM,c,A,2,50.00,GBP,20\n", Options{}, "GBP 60.00"},
		{header + "tax" + equal, Options{}, "each line's own"},
		{header + "total_tax" + equal, Options{}, "GBP 22.00"},
		{header + "line_tax" + equal, Options{}, "GBP 24.00"},
		{header + "tax" + equal + "M,c,A,1,5.00,GBP,3.00\nM,c,B,1,10.00,GBP,3.00\n", Options{}, "GBP 22.00"},
	})
}

func TestQuotesThatAreOnlyCharacters(t *testing.T) {
	tabs := func(rows ...string) string { return strings.ReplaceAll(withColumns("name", rows...), ",", "\t") }
	checkReadings(t, []reading{
		{tabs(`Monitor 27" black`, "Lamp"), Options{}, "GBP 20.00"},
		{tabs(`"Big" lamp`, `Monitor 27"`), Options{}, "GBP 20.00"},
		{withColumns(`name,width"`, `Monitor 27" black,"a,b"`, "Lamp"), Options{}, "GBP 20.00"},
		{strings.ReplaceAll(clean, ",a,", `,27",`), Options{}, `{27" 2 2.55   false}`},
		{tabs(`"Big lamp`, `Monitor 27"`, "Rug"), Options{}, `line 2: a cell that starts with " runs on`},
		{tabs(`"Big lamp`, "Rug"), Options{}, "line 2: extraneous or missing"},
		{withColumns("name,note", `27","open`, "Lamp"), Options{}, "line 2: bare"},
	})
}

func TestEncodingsAreToldAndNotGuessed(t *testing.T) {
	const file = "order_id;customer_id;sku;quantity;unit_price;currency\r\nW2;c;A;1;2,50 \x80;EUR\r\nW1;M\xfcller;A;1;\xa32,50;GBP\r\n"
	checkReadings(t, []reading{
		{file, Options{}, "unit_price is not UTF-8 text; name the file's encoding, as in --encoding windows-1252"},
		{file, Options{Encoding: "cp1252"}, "W2 c EUR 2.50 [{A 1 2.50   false}] [] []\nW1 Müller GBP 2.50"},
		{file, Options{Encoding: "ansi"}, `--encoding: "ansi" is unknown`},
		{withColumns("name", "caf\xe9"), Options{}, "GBP 10.00"},
		{jsonRow("\"metadata.a\":\"caf\xe9\""), Options{}, "--encoding"},
		{"o\x00r\x00d\x00", Options{}, "--encoding"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", Options{}, "this is an .xls workbook"},
	})
}

func TestADecomposedIDInJSONLinesIsKeptWithAWarning(t *testing.T) {
	result, err := Stock(strings.NewReader(`{"sku":"cafe\u0301","quantity":3}`), Options{})
	if err != nil || len(result.Entries) != 1 || !strings.Contains(result.Warning, `line 1: sku "cafe\u0301" has decomposed`) {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestWhatVersion1ReadOtherwise(t *testing.T) {
	for _, c := range [][3]string{
		{`{"sku":"WS ","quantity":3}`, "[{import WS 3 }]", "[{import WS  3 }]"},
		{"sku,quantity,location\na,5,york\na,5,leeds\na,1,york\n", "[{import a 6 york} {import a 5 leeds}]", "[{import a 11 }]"},
		{"sku,quantity,location\na,5,\n", "[{import a 5 }]", ""},
	} {
		result, err := Stock(strings.NewReader(c[0]), Options{})
		var former string
		if result.Former != nil {
			former = summary(result.Former[0], nil)
		}
		if now := summary(result, err); now != c[1] || former != c[2] {
			t.Errorf("%q is %s, and was %s; want %s and %s", c[0], now, former, c[1], c[2])
		}
	}
}
