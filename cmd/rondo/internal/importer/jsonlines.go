package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rondo/rondo/internal/text"
)

const maxIgnoredNamed = 50

// jsonLines is a file with one object on each line.
type jsonLines struct {
	*table
	data []byte
	// Both are by name, as they are met.
	fields   map[string][]field
	watchers map[string]watcher
}

func readJSONLines(data []byte, m *mapping) (*table, error) {
	t := &table{mapping: m, lines: bytes.Count(data, []byte("\n")) + 1, headers: map[int]string{}}
	file := &jsonLines{table: t, data: data, fields: map[string][]field{}, watchers: map[string]watcher{}}
	t.rows = file.scan
	return t, file.checkNamed()
}

// checkNamed refuses a name that the options give and no object has, whose values would go unread.
func (j *jsonLines) checkNamed() error {
	if len(j.named) == 0 {
		return nil
	}
	for range j.rows {
	}
	names := slices.Sorted(maps.Keys(j.fields))
	if missing := j.lackedBy(names).headers; missing != nil {
		return fmt.Errorf("no field is named %s, as --column says. The file has %s", quoteAll(missing), quoteAll(names))
	}
	return nil
}

func (j *jsonLines) scan(yield func(row) bool) {
	r := j.newRow()
	number := 0
	for line := range bytes.Lines(j.data) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		r.reset(number)
		r.err = cmp.Or(j.fill(&r, line), j.addConstants(&r))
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
	if r.whole != nil && len(j.taken)+len(j.constants) > 0 {
		problem = errors.New(`--column and --set are for rows, and this is a whole order, with "lines"`)
	}
	for name, value := range object {
		nested := value[0] == '{' || value[0] == '['
		fields := j.lookUp(name, r.whole != nil)
		switch {
		case nested && r.whole != nil: // decoded with the order
		case nested && (name == "adjustments" || name == "card"):
			problem = cmp.Or(problem, fmt.Errorf(`%s belongs in a whole order, with "lines"; `+
				`a row takes fields such as shipping and card_payment_intent`, name))
		default:
			if watch := j.watchers[name]; watch != nil && r.whole == nil && string(value) != "null" {
				watch(r, strings.Trim(string(value), `" `))
			}
			for _, f := range fields {
				problem = cmp.Or(problem, j.fillField(r, f, value))
			}
		}
	}
	return problem
}

func (j *jsonLines) fillField(r *row, f field, value json.RawMessage) error {
	name := j.nameOf(f)
	switch {
	case !utf8.Valid(value):
		return notUTF8(name)
	case f.metadataKey != "":
		cell, err := textOf(name, value)
		r.put(f, cell)
		return err
	case r.cells[f.column] != "" && !j.taken[f]:
		return fmt.Errorf("two fields are named %s", name)
	case (name == "metadata" || name == "locations") && (value[0] == '{' || value[0] == '['):
		r.put(f, string(value))
		return nil
	}
	cell, err := textOf(name, value)
	if trimmed := strings.TrimSpace(cell); trimmed != cell && r.whole == nil && j.isNewerThan(1) {
		cell = trimmed
	}
	if j.warning == "" && isID(name) && !norm.NFC.IsNormalString(cell) {
		j.warning = fmt.Sprintf("line %d: %s", r.line, decomposed(name, cell))
	}
	r.put(f, cell)
	return err
}

// lookUp returns what a name stands for, and lists it as ignored if it means nothing in a row.
func (j *jsonLines) lookUp(name string, inWholeOrder bool) []field {
	fields, known := j.fields[name]
	if known {
		return fields
	}
	fields = j.fieldsOf(name)
	j.fields[name], j.watchers[name] = fields, j.watcherOf(name, fields != nil)
	for _, f := range fields {
		j.headers[f.column] = name
	}
	if fields == nil && !inWholeOrder && len(j.ignored) < maxIgnoredNamed {
		j.ignored = append(j.ignored, text.Safe(name, 40))
		slices.Sort(j.ignored)
	}
	return fields
}

// textOf returns a string, or a number by its digits. Null is an empty cell.
func textOf(column string, value json.RawMessage) (string, error) {
	isNumber := value[0] == '-' || '0' <= value[0] && value[0] <= '9'
	switch {
	case isNumber && isID(column) && bytes.ContainsAny(value, ".eE"):
		return string(value), fmt.Errorf("%s is the number %.40s; write it as text", column, value)
	case isNumber, column == "no_stock" && (string(value) == "true" || string(value) == "false"):
		return string(value), nil
	}
	var cell string
	if err := json.Unmarshal(value, &cell); err != nil {
		return "", fmt.Errorf("%s is neither text nor a number", column)
	}
	return cell, nil
}
