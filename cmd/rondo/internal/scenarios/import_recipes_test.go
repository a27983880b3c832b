package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rondo/rondo/internal/testkit"
)

// recipe returns the file and the flags under a heading of the manual's page on imports.
func recipe(heading string) (file string, flags []string) {
	page := string(must(os.ReadFile(filepath.Join(testkit.Root(), "docs", "imports.md"))))
	_, section, _ := strings.Cut(page, "## "+heading+"\n")
	blocks := found(section, "(?s)```\\w+\n(.*?)```")
	for _, word := range found(blocks[1], `("[^"]*"|[^\s\\]+)`)[4:] {
		flags = append(flags, strings.Trim(word, `"`))
	}
	return blocks[0], flags
}

func TestImportsOfTheManualsRecipes(t *testing.T) {
	s := newShop(t)
	s.start("order")
	for _, heading := range []string{"A Shopify order export", "An Amazon order report"} {
		file, flags := recipe(heading)
		contains(t, s.exit(1, file, "order", "import", "-"), "--column ", "Line 1 has ")
		contains(t, s.exit(0, file, append([]string{"order", "import", "-"}, flags...)...), "Sent 2 orders")
	}
	s.await(`SELECT order_id, currency, total FROM orders ORDER BY 1`,
		"#1001 EUR 5938, #1002 EUR 1488, 111-0000001-0000001 USD 22032, 111-0000002-0000002 USD 594")
	contains(t, s.exit(2, orderHeader, "order", "import", "-", "--set", "colour=red"), `there is no field "colour"`)
}

func TestImportsOfEqualDeliveriesToTwoLocationsBothCount(t *testing.T) {
	s := newShop(t)
	s.start("order", "inventory")
	s.exit(0, "sku,quantity\na,5\n", "stock", "import", "-", "--ref", "truck", "--wait")
	s.rondo("location add leeds")
	s.rondo("location add york")
	const leeds = "sku,quantity,location\na,5,leeds\n"
	s.exit(0, leeds, "stock", "import", "-", "--ref", "truck", "--wait")
	contains(t, s.exit(0, leeds+"a,5,york\n", "stock", "import", "-", "--ref", "truck", "--wait"), "1 already imported")
	s.want(`SELECT location, available FROM located_stock ORDER BY 1`, "default 5, leeds 5, york 5")

	const order = "order_id,customer_id,sku,quantity,unit_price,currency,locations\nA,c,a,6,1,GBP,york;"
	contains(t, s.exit(1, order+"leds\n", "order", "import", "-"), `"leds"`)
	s.exit(0, order+"leeds\n", "order", "import", "-")
	s.await(`SELECT location, reserved FROM located_stock ORDER BY 1`, "default 0, leeds 1, york 5")
}

func TestImportsOfRelease1AreRecognised(t *testing.T) {
	s := newShop(t)
	s.start("order")
	const rated = "order_id,customer_id,sku,quantity,unit_price,currency,discount\nR,c,a,1,10,GBP,0.15\n"
	contains(t, s.exit(1, rated, "order", "import", "-"), "--discounts rates")
	s.exit(0, rated, "order", "import", "-", "--discounts", "amounts")
	const whole = `{"order_id":"S ","customer_id":"c","currency":"GBP","lines":[{"sku":"a","quantity":1,"unit_price":1}]}`
	s.exit(0, whole, "order", "import", "-")
	s.await(`SELECT count(*) FROM orders`, "2")

	contains(t, s.exit(0, rated, "order", "import", "-"), "Nothing changed")
	const padded = `{"order_id":"S ","customer_id":"c","currency":"GBP","sku":"a","quantity":1,"unit_price":1}`
	contains(t, s.exit(0, padded, "order", "import", "-"), "Nothing changed")
}
