package events

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Scrub returns a JSON document about the customer without what is personal, at any depth:
//
//   - a customer_id that is theirs becomes the pseudonym;
//   - metadata and the steps' results go;
//   - an adjustment is named by what it counts as, since its kind may be a coupon's code or a name;
//   - a card's ids and people's free text give way to [ErasedText] and [ErasedIntent], so a card's order stays a card's.
//
// It returns the same bytes if there is nothing to change, or if they are not JSON.
func (e Erasure) Scrub(document json.RawMessage) json.RawMessage {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if !json.Valid(document) || decoder.Decode(&tree) != nil {
		return document
	}
	s := scrubber{Erasure: e}
	s.walk(tree)
	if !s.changed {
		return document
	}
	var scrubbed bytes.Buffer
	encoder := json.NewEncoder(&scrubbed)
	encoder.SetEscapeHTML(false) // which could take an order past its limit
	_ = encoder.Encode(tree)     // it was just decoded
	return bytes.TrimSpace(scrubbed.Bytes())
}

type scrubber struct {
	Erasure
	changed bool
}

func (s *scrubber) walk(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, element := range node {
			s.walk(element)
		}
	case map[string]any:
		s.scrubFields(node)
		for _, value := range node {
			s.walk(value)
		}
	}
}

func (s *scrubber) scrubFields(object map[string]any) {
	if id := object["customer_id"]; id == string(s.CustomerID) || id == json.Number(s.CustomerID) {
		s.replace(object, "customer_id", string(s.Pseudonym))
	}
	for _, name := range []string{"metadata", "result", "results", "late_result"} {
		if object[name] != nil {
			delete(object, name)
			s.changed = true
		}
	}
	adjustments, _ := object["adjustments"].([]any)
	for _, element := range adjustments {
		if fields, ok := element.(map[string]any); ok {
			kind, _ := fields["kind"].(string)
			as, _ := fields["as"].(string)
			adjustment := Adjustment{Kind: kind, Amount: Decimal(fmt.Sprint(fields["amount"])), As: Part(as), Included: fields["included"] == true}
			s.replace(fields, "kind", string(adjustment.part()))
		}
	}
	s.replace(object, "payment_intent", ErasedIntent)
	s.replace(object, "card_reference", ErasedText)
	if card, ok := object["card"].(map[string]any); ok {
		for name := range card {
			if name != "payment_intent" {
				s.replace(card, name, ErasedText)
			}
		}
	} else {
		s.replace(object, "card", ErasedText)
	}

	// Elsewhere these names hold a word of Rondo's own, such as timed_out.
	if object["as"] != nil {
		s.replace(object, "note", ErasedText)
	}
	if object["reference"] != nil {
		s.replace(object, "reason", ErasedText)
	}
	if object["step"] != nil || object["caused_by"] != nil {
		s.replace(object, "cause", ErasedText)
	}
}

// replace changes a field that has a value.
func (s *scrubber) replace(object map[string]any, name, with string) {
	if value := object[name]; value != nil && value != "" && value != with {
		object[name] = with
		s.changed = true
	}
}
