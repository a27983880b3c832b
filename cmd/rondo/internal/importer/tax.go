package importer

import (
	"fmt"
	"strings"
)

// taxEvidence is what a file's rows tell of a column of tax, where no total checks it.
type taxEvidence struct {
	// goodsAt has the first goods that each figure stood beside.
	goodsAt map[int64]int64
	// A figure stood beside goods of very different worth, as only a rate does.
	isFlat bool
	// equalAt is the line of a row that repeats its order's tax beside equal goods, as a line's own tax would.
	equalAt int
	// isWhole says that an order repeats its tax beside other goods, so the column has the whole order's.
	isWhole bool
}

// A rate is at most 100, in a currency of up to three decimals.
const largestRate = 100_000

func (e *taxEvidence) noteSale(tax, goods int64) {
	if tax <= 0 || tax > largestRate || goods == 0 {
		return
	}
	if e.goodsAt == nil {
		e.goodsAt = map[int64]int64{}
	}
	if first, seen := e.goodsAt[tax]; seen {
		e.isFlat = e.isFlat || max(first, goods) > 2*min(first, goods)
	} else {
		e.goodsAt[tax] = goods
	}
}

func (e *taxEvidence) noteRepeat(line int, equalGoods bool) {
	if !equalGoods {
		e.isWhole = true
	} else if e.equalAt == 0 {
		e.equalAt = line
	}
}

// doubtOfTax names a column that may hold rates, or each line's own tax.
func (a *amounts) doubtOfTax(t *table) error {
	if a.platform != nil || t.headers[orderTotal] != "" {
		return nil
	}
	for _, column := range []int{orderTax, lineTax} {
		seen, header := a.seen[column], t.headers[column]
		saysMoney := strings.Contains(strings.ToLower(header), "amount")
		saysWhole := strings.Contains(strings.ToLower(header), "total")
		switch {
		case seen.tax.isFlat && (!seen.noPercent || !seen.hasAmount) && !saysMoney && !saysWhole:
			return fmt.Errorf("line %d: %s %.40q is ambiguous, as the column may hold rates, and tax must be an amount. "+
				"If it is money, add a column order_total to check it by", seen.line, header, seen.cell)
		case seen.tax.equalAt > 0 && !seen.tax.isWhole && !saysWhole:
			return fmt.Errorf("line %d: %.40q is ambiguous, as it may be the order's tax repeated or each line's own. "+
				"Give an order's tax on one of its rows, or add --column line_tax=HEADER", seen.tax.equalAt, header)
		}
	}
	return nil
}
