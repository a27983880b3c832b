package importer

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rondo/rondo/events"
)

// addMetadata merges a row's metadata into the order's. Rows may repeat a key, with the same value.
func addMetadata(order *events.Order, r row) error {
	if r.cells[orderMetadata] == "" && len(r.metadata) == 0 {
		return nil
	}
	var given map[string]jsontext.Value
	if cell := r.cells[orderMetadata]; cell != "" && json.Unmarshal([]byte(cell), &given) != nil {
		return fmt.Errorf("metadata %.40q is not a JSON object in UTF-8 with each key once; plain text goes in a column such as metadata.note", cell)
	}
	all := map[string]jsontext.Value{}
	if order.Metadata != nil {
		_ = json.Unmarshal(order.Metadata, &all) // written below
	}
	merge := func(key string, value jsontext.Value) error {
		_ = value.Format(jsontext.ReorderRawObjects(true)) // it is valid
		if earlier, found := all[key]; found && !bytes.Equal(earlier, value) {
			return fmt.Errorf("metadata %.40q is %.40s, but the order already has %.40s", key, []byte(value), []byte(earlier))
		}
		all[key] = value
		return nil
	}
	for key, value := range given {
		if err := merge(key, value); err != nil {
			return err
		}
	}
	for key, cell := range r.metadata {
		if cell == "" {
			continue
		}
		value, err := jsontext.AppendQuote(nil, cell)
		if err != nil {
			return fmt.Errorf("metadata %.40q is not UTF-8 text", key)
		}
		if err := merge(key, value); err != nil {
			return err
		}
	}
	if len(all) == 0 {
		return nil
	}
	merged, err := json.Marshal(all, json.Deterministic(true))
	if err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	grew := order.Metadata != nil && len(merged) > len(order.Metadata)
	if order.Metadata = merged; grew { // checked now, or a long order would merge an ever larger object
		return events.Order{OrderID: order.OrderID, CustomerID: order.CustomerID, Currency: order.Currency, Lines: order.Lines[:1], Metadata: merged}.Validate()
	}
	return nil
}
