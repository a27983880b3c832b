package ops

import (
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

func TestExportsAreImportedOnceThoughAReleaseNeededFlags(t *testing.T) {
	s := NewShop(t)
	s.Start()
	const products = "Handle,Variant SKU,Variant Inventory Qty\nmug,'0071,7\nmug,,\n"
	s.Exit(0, `{"sku": "'0071", "quantity": 7}`, "stock", "import", "-", "--wait") // as a release read it
	Contains(t, s.Exit(0, products, "stock", "import", "-"), "read as Shopify products", "Nothing changed")
	for _, figure := range []string{"5", "3"} {
		s.Exit(0, "Handle,Variant SKU,Variant Inventory Qty\nlamp,LAMP,"+figure+"\n", "stock", "import", "-", "--wait")
	}
	s.Want(`SELECT sku, available FROM stock ORDER BY 1`, "'0071 7, LAMP 3")

	const orders = "Name,Email,Currency,Taxes,Total,Lineitem quantity,Lineitem price,Lineitem sku\n#1,c,EUR,19.00,119.00,1,119.00,LAMP\n"
	s.Rondo("order place --id #1 --customer c --currency EUR --line LAMP=1@119 --wait") // a release could not state the tax
	Contains(t, s.Exit(0, orders, "order", "import", "-"), "read as Shopify orders", "Nothing changed")

	const odoo = "Order Reference,Customer,Order Lines/Product,Order Lines/Quantity,Order Lines/Unit Price\nS1,rich,LAMP,1,10.0\n"
	Contains(t, s.Exit(1, odoo, "order", "import", "-"), "--set currency=")
	s.Exit(0, "customer_id,amount,currency\nrich,10,GBP\n", "account", "import", "-", "--wait")
	Contains(t, s.Exit(0, odoo, "order", "import", "-", "--wait"), "is read as GBP", "1 confirmed")

	const payouts = "Type,Order number,Item ID,Quantity,Item subtotal\nPayout,--,--,--,--\n"
	Contains(t, s.Exit(1, payouts, "order", "import", "-", "--skip-invalid"), "left out 1 row (no sale)", "nothing to import")
	Contains(t, s.Exit(1, "sku,quantity\na,1\n,2\n,3\n", "stock", "import", "-"), "2 rows with no SKU")
	Contains(t, s.Exit(2, OrderHeader, "order", "import", "-", "--set", "colour=red"), `there is no field "colour"`)
}

func TestImportsOfEqualDeliveriesToTwoLocationsBothCount(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "inventory")
	s.Exit(0, "sku,quantity\na,5\n", "stock", "import", "-", "--ref", "truck", "--wait")
	s.Rondo("location add leeds")
	s.Rondo("location add york")
	const leeds = "sku,quantity,location\na,5,leeds\n"
	s.Exit(0, leeds, "stock", "import", "-", "--ref", "truck", "--wait")
	Contains(t, s.Exit(0, leeds+"a,5,york\n", "stock", "import", "-", "--ref", "truck", "--wait"), "1 already imported")
	s.Want(`SELECT location, available FROM located_stock ORDER BY 1`, "default 5, leeds 5, york 5")

	const order = "order_id,customer_id,sku,quantity,unit_price,currency,locations\nA,c,a,6,1,GBP,york;"
	Contains(t, s.Exit(1, order+"leds\n", "order", "import", "-"), `"leds"`)
	s.Exit(0, order+"leeds\n", "order", "import", "-")
	s.Await(`SELECT location, reserved FROM located_stock ORDER BY 1`, "default 0, leeds 1, york 5")
}

func TestImportsOfRelease1AreRecognised(t *testing.T) {
	s := NewShop(t)
	s.Start("order")
	const rated = "order_id,customer_id,sku,quantity,unit_price,currency,discount\nR,c,a,1,10,GBP,0.15\n"
	Contains(t, s.Exit(1, rated, "order", "import", "-"), "--discounts rates")
	s.Exit(0, rated, "order", "import", "-", "--discounts", "amounts")
	const whole = `{"order_id":"S ","customer_id":"c","currency":"GBP","lines":[{"sku":"a","quantity":1,"unit_price":1}]}`
	s.Exit(0, whole, "order", "import", "-")
	s.Await(`SELECT count(*) FROM orders`, "2")

	Contains(t, s.Exit(0, rated, "order", "import", "-"), "Nothing changed")
	const padded = `{"order_id":"S ","customer_id":"c","currency":"GBP","sku":"a","quantity":1,"unit_price":1}`
	Contains(t, s.Exit(0, padded, "order", "import", "-"), "Nothing changed")
}
