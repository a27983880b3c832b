package erased

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/rondo/rondo/events"
)

// These read a message that may not be JSON any more, and is then on its way to the dead letters.
var (
	customerField  = regexp.MustCompile(`"customer_id"\s*:\s*("(?:[^"\\]|\\.)*"|\d+)`)
	referenceField = regexp.MustCompile(`"reference"\s*:\s*("(?:[^"\\]|\\.)*")`)
	otherKeyField  = regexp.MustCompile(`"(?:order_id|sku)"\s*:`)
)

// CustomersIn returns the values of a message's fields called customer_id, at any depth.
func CustomersIn(data []byte) []events.CustomerID {
	return valuesIn[events.CustomerID](data, customerField)
}

// ReferencesIn does the same for those called reference.
func ReferencesIn(data []byte) []events.Reference {
	return valuesIn[events.Reference](data, referenceField)
}

func valuesIn[Value ~string](data []byte, field *regexp.Regexp) (values []Value) {
	const most = 1000 // more than fit in an order's metadata
	for _, found := range field.FindAllSubmatch(data, most) {
		var value Value
		if json.Unmarshal(found[1], &value) != nil {
			value = Value(found[1])
		}
		if value != "" {
			values = append(values, value)
		}
	}
	return values
}

// MayBeTheirs is false for a message that names customers, and none of them this one.
// Another customer's order can be sent under the id of an erased one.
func MayBeTheirs(e events.Erasure, named []events.CustomerID) bool {
	return len(named) == 0 || slices.Contains(named, e.CustomerID) || slices.Contains(named, e.Pseudonym)
}

// IsAbout reports whether a record, stored under a key, is one that an erasure covers. It need not be a valid message.
func IsAbout(e events.Erasure, key string, r events.Record) bool {
	data := r.Value
	if envelope, _ := events.Open(r); len(envelope.Raw) > 0 {
		data = envelope.Raw
	}
	named := CustomersIn(data)
	switch {
	case !MayBeTheirs(e, named):
		return false
	case key == e.Key() || slices.Contains(e.Orders, events.OrderID(key)):
		return true
	case r.Time.After(e.At): // they have come back
		return false
	case len(named) > 0:
		return true
	case key == string(e.CustomerID) && !otherKeyField.Match(data):
		return true
	}
	return bytes.Contains(renameIn(e, data), []byte(e.Pseudonym))
}

// Scrub returns a record without the customer. It keeps the headers of CloudEvents, and no value that is not JSON.
func Scrub(e events.Erasure, r events.Record) events.Record {
	if r.Key != nil {
		r.Key = []byte(e.Rename(string(r.Key)))
	}
	r.Value = scrubValue(e, r.Value)
	kept := events.Headers{}
	for _, h := range r.Headers {
		attribute, isAttribute := strings.CutPrefix(strings.ToLower(h.Key), "ce_")
		if notAName[attribute] {
			kept = append(kept, h)
		} else if isAttribute {
			kept = append(kept, events.Header{Key: h.Key, Value: []byte(e.Rename(string(h.Value)))})
		}
	}
	r.Headers = kept
	return r
}

// Blank is Scrub for the record of a closed letter, which nothing will handle any more.
// A field that Rondo does not know may hold anything, such as an address, so only its name stays.
func Blank(e events.Erasure, r events.Record) events.Record {
	r = Scrub(e, r)
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(r.Value))
	decoder.UseNumber()
	if decoder.Decode(&tree) == nil {
		r.Value, _ = json.Marshal(blankTree(e, "", tree)) // it was just decoded
	}
	return r
}

// impersonal holds the fields, beside those of notAName, that Scrub leaves with nothing of a person's.
var impersonal = map[string]bool{
	"quantity": true, "units": true, "discount_share": true, "tax_share": true, "kind": true, "as": true,
	"step": true, "location": true, "payment_intent": true, "deadline": true,
}

func blankTree(e events.Erasure, field string, tree any) any {
	switch node := tree.(type) {
	case string, json.Number:
		if !notAName[field] && !impersonal[field] && node != string(e.Pseudonym) {
			return events.ErasedText
		}
	case []any:
		for i, element := range node {
			node[i] = blankTree(e, field, element)
		}
	case map[string]any:
		for name, value := range node {
			node[name] = blankTree(e, name, value)
		}
	}
	return tree
}

func scrubValue(e events.Erasure, value []byte) []byte {
	switch {
	case len(value) == 0:
		return value
	case !json.Valid(value):
		return []byte(events.ErasedText)
	}
	return renameIn(e, e.Scrub(value))
}

// notAName holds the fields and headers that can be spelled like a customer's id without being one.
var notAName = map[string]bool{
	"order_id": true, "sku": true, "reference": true, "amount": true, "unit_price": true, "currency": true,
	"specversion": true, "type": true, "source": true, "time": true, "content-type": true,
}

// renameIn replaces the id in the strings of a JSON document, or else in plain bytes.
func renameIn(e events.Erasure, data []byte) []byte {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if !json.Valid(data) || decoder.Decode(&tree) != nil {
		return []byte(e.Rename(string(data)))
	}
	renamed, _ := json.Marshal(renameInTree(e, "", tree)) // it was just decoded
	return renamed
}

func renameInTree(e events.Erasure, field string, tree any) any {
	switch node := tree.(type) {
	case string:
		if field == "data_base64" {
			data, _ := base64.StdEncoding.DecodeString(node)
			return scrubValue(e, data)
		}
		if !notAName[field] {
			return e.Rename(node)
		}
	case []any:
		for i, element := range node {
			node[i] = renameInTree(e, field, element)
		}
	case map[string]any:
		for name, value := range node {
			node[name] = renameInTree(e, name, value)
		}
	}
	return tree
}
