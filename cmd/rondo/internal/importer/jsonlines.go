package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/internal/text"
)

const maxIgnoredNamed = 50

func readJSONLines(data []byte, l layout) *table {
	t := &table{lines: bytes.Count(data, []byte("\n")) + 1}
	type meaning struct {
		at  int
		key string
	}
	meanings := map[string]meaning{}
	t.rows = func(yield func(row) bool) {
		number, cells, metadata := 0, make([]string, len(l.columns)), map[string]string{}
		for line := range bytes.Lines(data) {
			if number++; len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			clear(cells)
			clear(metadata)
			r := row{line: number, cells: cells, metadata: metadata}
			var fields map[string]json.RawMessage
			if err := json.Unmarshal(line, &fields); err != nil {
				r.err = fmt.Errorf("not one JSON object on one line: %w", err)
			}
			for name := range fields {
				if strings.EqualFold(name, "lines") {
					r.whole = line
				}
			}
			for name, raw := range fields {
				m, known := meanings[name]
				if !known {
					m = meaning{l.place(name), l.metadataKey(name)}
					if meanings[name] = m; m.at < 0 && m.key == "" && r.whole == nil && len(t.ignored) < maxIgnoredNamed {
						t.ignored = append(t.ignored, text.Safe(name, 40))
						slices.Sort(t.ignored)
					}
				}
				var err error
				switch nested := raw[0] == '{' || raw[0] == '['; {
				case nested && r.whole != nil: // decoded with the order
				case nested && (name == "adjustments" || name == "card"):
					err = fmt.Errorf(`%s belongs in a whole order, with "lines"; a row takes fields such as shipping and card_payment_intent`, name)
				case m.key != "":
					metadata[m.key], err = textOf("metadata."+text.Safe(m.key, 40), raw)
				case m.at < 0:
				case cells[m.at] != "":
					err = fmt.Errorf("two fields are named %s", l.columns[m.at])
				case nested && l.columns[m.at] == "metadata":
					cells[m.at] = string(raw)
				default:
					cells[m.at], err = textOf(l.columns[m.at], raw)
				}
				r.err = cmp.Or(r.err, err)
			}
			if !yield(r) {
				return
			}
		}
	}
	return t
}

// textOf returns a string, or a number by its digits. Null is an empty cell.
func textOf(column string, raw json.RawMessage) (cell string, _ error) {
	switch isNumber := raw[0] == '-' || '0' <= raw[0] && raw[0] <= '9'; {
	case isNumber && isID(column) && bytes.ContainsAny(raw, ".eE"):
		return string(raw), fmt.Errorf("%s is the number %.40s; write it as text", column, raw)
	case isNumber:
		return string(raw), nil
	case json.Unmarshal(raw, &cell) != nil:
		return "", fmt.Errorf("%s is neither text nor a number", column)
	}
	return cell, nil
}
