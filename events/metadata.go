package events

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

const (
	maxMetadataBytes = 8 << 10
	maxMetadataDepth = 8
)

func checkMetadata(raw json.RawMessage) error {
	switch {
	case len(raw) == 0 || string(raw) == "null":
		return nil
	case raw[0] != '{' || !json.Valid(raw):
		return errors.New("metadata is not a JSON object")
	}
	// Measured as it will be written, or a valid order could grow into an invalid event.
	encoded, _ := json.Marshal(raw)
	if len(encoded) > maxMetadataBytes {
		return fmt.Errorf("metadata is over the limit of %d bytes", maxMetadataBytes)
	}
	tokens := json.NewDecoder(bytes.NewReader(raw))
	tokens.UseNumber()
	for depth := 0; depth <= maxMetadataDepth; {
		token, _ := tokens.Token() // it is valid
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
			if depth == 0 {
				return nil
			}
		}
	}
	return fmt.Errorf("metadata is nested over %d deep", maxMetadataDepth)
}

// sortedJSON spells an object in one way. An empty one is like none.
func sortedJSON(object json.RawMessage) string {
	if len(object) == 0 {
		return ""
	}
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	if decoder.Decode(&fields) != nil || len(fields) == 0 {
		return ""
	}
	sorted, _ := json.Marshal(fields)
	return string(sorted)
}
