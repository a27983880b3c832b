package events

import (
	"cmp"
	"slices"
)

// Item is a quantity of one SKU.
type Item struct {
	SKU      SKU   `json:"sku"`
	Quantity int64 `json:"quantity"`
}

// Merge adds up the units of each SKU in some lists, and sorts them by SKU.
func Merge(lists ...[]Item) []Item {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b Item) int { return cmp.Compare(a.SKU, b.SKU) })
	merged := all[:0]
	for _, item := range all {
		if n := len(merged); n > 0 && merged[n-1].SKU == item.SKU {
			merged[n-1].Quantity += item.Quantity
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}

// Without returns the items but for those of some sorted SKUs.
func Without(items []Item, skus []SKU) []Item {
	if len(skus) == 0 {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		_, found := slices.BinarySearch(skus, item.SKU)
		return found
	})
}

// Excess returns the first SKU of which some lists together have more units than all, if there is one.
func Excess(all []Item, lists ...[]Item) (Shortage, bool) {
	have := map[SKU]int64{}
	for _, item := range all {
		have[item.SKU] += item.Quantity
	}
	for _, item := range Merge(lists...) {
		if item.Quantity > have[item.SKU] {
			return Shortage{item.SKU, item.Quantity, have[item.SKU]}, true
		}
	}
	return Shortage{}, false
}

func units(items []Item) (n int64) {
	for _, item := range items {
		n += item.Quantity
	}
	return n
}
