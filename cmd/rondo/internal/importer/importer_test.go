package importer

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/rondo/rondo/events"
)

const clean = "order_id,customer_id,sku,quantity,unit_price,currency\n007,c 1,a,2,2.55,GBP\n8,c 1,A,1200,0.1,GBP\n007,c 1,a,1,1234.5,GBP\n"

// summary writes a result as its entries, or else as its first problem.
func summary[Entry any](result Result[Entry], err error) string {
	switch {
	case err != nil:
		return err.Error()
	case result.Problems != nil:
		return fmt.Sprintf("%+v", result.Problems[0])
	}
	return fmt.Sprint(result.Entries)
}

func digests(t *testing.T, file string) (all string) {
	t.Helper()
	result, err := Orders(strings.NewReader(file), Options{})
	if err != nil || result.Problems != nil {
		t.Errorf("%q: %s", file, summary(result, err))
	}
	for _, order := range result.Entries {
		all += fmt.Sprintln(order.OrderID, order.Total(), order.Digest())
	}
	return all
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := digests(t, clean)
	if !strings.HasPrefix(want, "007 GBP 1239.60") {
		t.Fatal(want)
	}
	european := strings.NewReplacer(",", ";", "1234.5", "1.234,50", "1200", "1.200", ".", ",").Replace(clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, file := range map[string]string{
		"byte-order mark":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":           strings.ReplaceAll(clean, "\n", "\r"),
		"decimal commas":    "sep=;\n" + european,
		"UTF-16 with tabs":  utf16,
		"header spelling":   strings.Replace(clean, "order_id,customer_id,sku", " Order ID ,customerId,SKU", 1),
		"title, empty rows": "Orders, \"week\" 1\n\n" + strings.ReplaceAll(clean, "\n", "\n,,,,,\n\n"),
		"more columns":      strings.ReplaceAll(strings.Replace(clean, "currency", "currency,note", 1), "GBP", "gbp,\"a,\nb\","),
		"formatted cells":   strings.NewReplacer("1234.5", `"£1,234.50"`, "1200", `"1,200"`, ",2,", ", 2.0 ,", "007", `"=""007"""`).Replace(clean),
		"header repeated":   strings.Replace(clean, "8,", "order_id,customer_id,sku,quantity,unit_price,currency\n8,", 1),
		"JSON Lines": `{"order_id":"007","customer_id":"c 1","currency":"GBP","lines":[{"sku":"a","quantity":1,"unit_price":"1234.50"},{"sku":"a","quantity":2,"unit_price":2.55}]}

			{"Order ID":8,"customer_id":"c 1","sku":"A","quantity":"1200","unit_price":0.100,"currency":"GBP"}`,
	} {
		if got := digests(t, file); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

func TestDoubtIsNamedNotGuessed(t *testing.T) {
	order := func(old, bad string) string {
		return summary(Orders(strings.NewReader(strings.Replace(clean, old, bad, 1)), Options{}))
	}
	stock := func(rows string, mark Mark) string {
		return summary(Stock(strings.NewReader("sku;quantity\n"+rows), Options{Mark: mark}))
	}
	funds := func(rows string) string {
		return summary(Accounts(strings.NewReader("customer_id;amount;currency\n"+rows), Options{}))
	}
	for _, c := range [][2]string{
		{order("2.55", "2,55"), "Line:2 Key:007 Cause:7 cells where the header has 6"},
		{order("2.55", "2.555"), "finer than GBP allows"},
		{order("2.55", "€2.55"), "is not a number"},
		{order("1200", "1.5"), "Line:3 Key:8 Cause:quantity \"1.5\" is not a whole number"},
		{order("1200", "99999999999999999999"), "over the limit"},
		{order("007,c 1,a,1", "007,c 2,a,1"), "Line:4 Key:007 Cause:customer_id is \"c 2\", but an earlier row"},
		{order("007,c 1,a,1", ",c 1,a,1"), "order_id is missing Fatal:true"},
		{order("8,", "5.36E+11,"), "turned into a number"},
		{order("c 1", "caf\xe9"), "not UTF-8"},
		{stock("cafe\u0301;1", 0), `sku "cafe\u0301" has decomposed characters`},
		{stock("caf\u00e9;1", 0), "[{import café 1 }]"},
		{order("c 1", `"c`), "line 2: extraneous or missing \""},
		{order("sku", "article"), "no header names the column sku"},
		{order("currency", "currency,Currency"), "two columns are named currency"},
		{order(clean, "[]"), "JSON array"},
		{order(clean, ""), "empty"},
		{stock("a;1.000", 0), "ambiguous: 1.000 or 1000"},
		{stock("a;1.000", ','), "a 1000 }"},
		{stock("a;1.000", '.'), "a 1 }"},
		{stock("a;1\nb;2\na;3", 0), "[{import a 4 } {import b 2 }]"},
		{stock("a;1\nTotal;1", 0), "row of totals"},
		{funds("c;1,250;KWD"), "ambiguous"},
		{funds("c;1,250;KWD\nd;0,5;KWD"), "c KWD 1.250}"},
		{funds("c;1,250;GBP\nd;0.5;GBP"), "c GBP 1250.00}"},
		{funds("c;1,250;GBP\nd;0.5;GBP\ne;0,5;GBP"), "ambiguous"},
		{funds("17850.0;1;GBP\n12.0;1;GBP"), "line 2: every customer_id has zero decimals"},
		{funds("17850.0;1;GBP\nc;1;GBP"), "17850.0 GBP 1.00}"},
		{funds("c;1.23E+05;GBP"), "scientific notation"},
		{summary(Stock(strings.NewReader("sku,quantity,note\nA,1,000,"), Options{})), "4 cells where the header has 3"},
		{summary(Stock(strings.NewReader(`{"sku": "a", "quantity": "1.000"}`), Options{Mark: ','})), "takes a decimal point"},
		{funds("c;-1;GBP"), "negative"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAnyDialectOfAFileGivesItsOwnAmountsOrAProblem(t *testing.T) {
	read := 0
	for seed := range 1000 {
		var want []int64
		file := rapid.Custom(func(t *rapid.T) string {
			var out strings.Builder
			sheet, marks := csv.NewWriter(&out), rapid.SampledFrom([][2]string{{".", ""}, {".", ","}, {",", ""}, {",", "."}, {",", "\u00a0"}}).Draw(t, "marks")
			sheet.Comma, sheet.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "CRLF")
			rows := [][]string{{"customer_id", "amount", "currency"}}
			want = rapid.SliceOfN(rapid.Int64Range(0, 99_999_999), 1, 3).Draw(t, "fils")
			for i, fils := range want {
				amount := fmt.Sprint(fils / 1000)
				if fils >= 1_000_000 {
					amount = fmt.Sprintf("%d%s%03d", fils/1_000_000, marks[1], fils/1000%1000)
				}
				if fraction := strings.TrimRight(fmt.Sprintf("%03d", fils%1000), "0"); fraction != "" {
					amount += marks[0] + fraction
				}
				rows = append(rows, []string{fmt.Sprint(i), amount, "KWD"})
			}
			_ = sheet.WriteAll(rows) // to memory
			return out.String()
		}).Example(seed)
		result, err := Accounts(strings.NewReader(file), Options{})
		if err != nil || len(result.Entries)+result.Skipped != len(want) {
			t.Fatalf("%q: %s", file, summary(result, err))
		}
		for i, funds := range result.Entries {
			if read++; funds.Money().Minor != want[result.Lines[i]-2] {
				t.Fatalf("%q: read %v, want %v", file, result.Entries, want)
			}
		}
	}
	if read < 1000 {
		t.Errorf("only %d amounts were read", read)
	}
}

func FuzzImports(f *testing.F) {
	f.Add(clean)
	f.Add(withColumns("shipping,line_tax,discount,metadata,metadata.a,card_payment_intent", "4,1,2,{},x,pi_1", "4,2,,,,"))
	f.Add("sku\tquantity\tlocation\n\"a\t1\t27\" b\n")
	f.Add(workbook(f, [][]any{{"sku", "quantity"}, {"a", 1}}, nil))
	f.Add("Title\nSKU;Quantity;customer_id;amount;currency\na;1.000;c;2,5;eur\n")
	f.Add(`{"order_id":"A","customer_id":"c","currency":"GBP","lines":[{"sku":"a","quantity":1,"unit_price":1}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		var entries []events.Payload
		orders, _ := Orders(strings.NewReader(file), Options{})
		mapped := Options{Columns: assign("line_total=unit_price"), Discounts: Percent}
		rated, _ := Orders(strings.NewReader(file), mapped)
		orders.Entries = append(orders.Entries, rated.Entries...)
		stock, _ := Stock(strings.NewReader(file), Options{})
		funds, _ := Accounts(strings.NewReader(file), Options{})
		for _, e := range orders.Entries {
			entries = append(entries, events.PlaceOrder{Order: e})
		}
		for _, e := range stock.Entries {
			entries = append(entries, events.ReceiveStock{Delivery: e})
		}
		for _, e := range funds.Entries {
			entries = append(entries, events.Deposit{Funds: e})
		}
		for _, entry := range entries {
			if _, err := events.New("test", entry).Encode(); err != nil {
				t.Fatalf("%q gave an entry that cannot be sent: %v", file, err)
			}
		}
	})
}
