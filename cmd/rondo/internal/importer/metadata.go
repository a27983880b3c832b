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
	given, err := metadataIn(r)
	if err != nil {
		return err
	}
	all := map[string]jsontext.Value{}
	if order.Metadata != nil {
		_ = json.Unmarshal(order.Metadata, &all) // written below
	}
	for _, m := range given {
		_ = m.value.Format(jsontext.ReorderRawObjects(true)) // it is valid
		if earlier, found := all[m.key]; found && !bytes.Equal(earlier, m.value) {
			return fmt.Errorf("metadata %.40q is %.40s, but the order already has %.40s",
				m.key, []byte(m.value), []byte(earlier))
		}
		all[m.key] = m.value
	}
	if len(all) == 0 {
		return nil
	}
	merged, err := json.Marshal(all, json.Deterministic(true))
	if err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	grew := order.Metadata != nil && len(merged) > len(order.Metadata)
	order.Metadata = merged
	if !grew {
		return nil
	}
	// Checked now, or a long order would merge an ever larger object.
	probe := events.Order{OrderID: order.OrderID, CustomerID: order.CustomerID, Currency: order.Currency}
	probe.Lines = []events.Line{{SKU: "any", Quantity: 1, UnitPrice: "0"}}
	probe.Metadata = merged
	return probe.Validate()
}

// member is a key of the metadata, with its value.
type member struct {
	key   string
	value jsontext.Value
}

// metadataIn returns the members of a row's JSON object, and then those of its metadata.KEY columns.
func metadataIn(r row) (members []member, _ error) {
	var object map[string]jsontext.Value
	if cell := r.cells[orderMetadata]; cell != "" {
		if err := json.Unmarshal([]byte(cell), &object); err != nil {
			return nil, fmt.Errorf("metadata %.40q is not a JSON object in UTF-8 with each key once; "+
				"plain text goes in a column such as metadata.note", cell)
		}
	}
	for key, value := range object {
		members = append(members, member{key, value})
	}
	for key, cell := range r.metadata {
		value, err := jsontext.AppendQuote(nil, cell)
		if err != nil {
			return nil, fmt.Errorf("metadata %.40q is not UTF-8 text", key)
		}
		members = append(members, member{key, value})
	}
	return members, nil
}
