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

// jsonLines is a file with one object on each line.
type jsonLines struct {
	layout layout
	data   []byte
	table  *table
	fields map[string]field // by name, as they are met
}

// field is what a name means: a column of the layout, a key of the metadata, or nothing.
type field struct {
	column      int
	metadataKey string
}

func readJSONLines(data []byte, l layout) *table {
	t := &table{lines: bytes.Count(data, []byte("\n")) + 1}
	file := &jsonLines{layout: l, data: data, table: t, fields: map[string]field{}}
	t.rows = file.scan
	return t
}

func (j *jsonLines) scan(yield func(row) bool) {
	cells, metadata := make([]string, len(j.layout.columns)), map[string]string{}
	number := 0
	for line := range bytes.Lines(j.data) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		clear(cells)
		clear(metadata)
		r := row{line: number, cells: cells, metadata: metadata}
		r.err = j.fill(&r, line)
		if !yield(r) {
			return
		}
	}
}

// fill reads every field, even after a bad one, so that the problem can name its order.
func (j *jsonLines) fill(r *row, line []byte) (problem error) {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(line, &object); err != nil {
		return fmt.Errorf("not one JSON object on one line: %w", err)
	}
	for name := range object {
		if strings.EqualFold(name, "lines") {
			r.whole = line
		}
	}
	for name, value := range object {
		err := j.fillField(r, name, value)
		problem = cmp.Or(problem, err)
	}
	return problem
}

func (j *jsonLines) fillField(r *row, name string, value json.RawMessage) (err error) {
	f := j.field(name, r.whole != nil)
	nested := value[0] == '{' || value[0] == '['
	switch {
	case nested && r.whole != nil: // decoded with the order
	case nested && (name == "adjustments" || name == "card"):
		err = fmt.Errorf(`%s belongs in a whole order, with "lines"; `+
			`a row takes fields such as shipping and card_payment_intent`, name)
	case f.metadataKey != "":
		r.metadata[f.metadataKey], err = textOf("metadata."+text.Safe(f.metadataKey, 40), value)
	case f.column == noColumn:
	case r.cells[f.column] != "":
		err = fmt.Errorf("two fields are named %s", j.layout.columns[f.column])
	case nested && j.layout.columns[f.column] == "metadata":
		r.cells[f.column] = string(value)
	default:
		r.cells[f.column], err = textOf(j.layout.columns[f.column], value)
	}
	return err
}

// field looks a name up, and lists it as ignored if it means nothing in a row.
func (j *jsonLines) field(name string, inWholeOrder bool) field {
	f, known := j.fields[name]
	if known {
		return f
	}
	f = field{column: j.layout.place(name), metadataKey: j.layout.metadataKey(name)}
	j.fields[name] = f
	ignored := f.column == noColumn && f.metadataKey == "" && !inWholeOrder
	if ignored && len(j.table.ignored) < maxIgnoredNamed {
		j.table.ignored = append(j.table.ignored, text.Safe(name, 40))
		slices.Sort(j.table.ignored)
	}
	return f
}

// textOf returns a string, or a number by its digits. Null is an empty cell.
func textOf(column string, value json.RawMessage) (string, error) {
	isNumber := value[0] == '-' || '0' <= value[0] && value[0] <= '9'
	switch {
	case isNumber && isID(column) && bytes.ContainsAny(value, ".eE"):
		return string(value), fmt.Errorf("%s is the number %.40s; write it as text", column, value)
	case isNumber:
		return string(value), nil
	}
	var cell string
	if err := json.Unmarshal(value, &cell); err != nil {
		return "", fmt.Errorf("%s is neither text nor a number", column)
	}
	return cell, nil
}
