// Package importer reads orders, stock and deposits from CSV or JSON Lines,
// as people and spreadsheets save them. What is ambiguous it names and never guesses.
package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 1 << 30
	noColumn     = -1
)

// layout names the columns that a kind of file has. The first so many are required.
type layout struct {
	columns  []string
	required int
}

func allOf(columns ...string) layout { return layout{columns, len(columns)} }

// place returns the column that a header or a field names, or noColumn.
func (l layout) place(name string) int {
	name = columnName(name)
	return slices.IndexFunc(l.columns, func(c string) bool { return columnName(c) == name })
}

// metadataKey returns "gift" for "metadata.gift", if this kind of file has metadata.
func (l layout) metadataKey(name string) string {
	found := metadataColumn.FindStringSubmatch(strings.TrimSpace(name))
	if found == nil || !slices.Contains(l.columns, "metadata") {
		return ""
	}
	return found[1]
}

// table is a file's rows. They are parsed anew on each pass, as they would take many times the file's size to keep.
type table struct {
	rows iter.Seq[row]
	// lines is no less than the number of rows.
	lines int
	// ignored is complete after a pass.
	ignored []string
	// separator is 0 for JSON Lines.
	separator rune
}

// row is valid until the next one is read.
type row struct {
	line     int
	cells    []string          // in the order of the layout
	metadata map[string]string // the cells of metadata.KEY columns
	whole    []byte            // a JSON object with its own "lines"
	err      error
}

func readTable(in io.Reader, l layout) (*table, error) {
	decoded := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	start := bytes.TrimSpace(data)
	switch {
	case len(data) > maxFileBytes:
		return nil, errors.New("the file is over the limit of 1 GiB; split it")
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return nil, errors.New("this is a workbook or an archive; save the sheet as CSV")
	case start[0] == '[' && json.Valid(start):
		return nil, errors.New("this is a JSON array; write one object on each line")
	case start[0] == '{':
		return readJSONLines(data, l), nil
	}
	return readCSV(lineEnds.Replace(string(data)), l)
}

var (
	lineEnds       = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	notAlnum       = regexp.MustCompile(`[^\pL\pN]+`)
	metadataColumn = regexp.MustCompile(`(?i)^metadata[._: ]+(.+)$`)
	// How shops' exports head an adjustment: "Taxes", "Discount Amount", "shipping_total", "total_tax".
	adjustmentColumn = regexp.MustCompile(`^(?:(line)|order|total)?(shipping|tax|discount)(?:e?s)?(?:amount|total|cost)?$`)
)

// columnName makes "Order ID", "orderId" and "order_id" alike.
func columnName(name string) string {
	return adjustmentColumn.ReplaceAllString(strings.ToLower(notAlnum.ReplaceAllString(name, "")), "$1$2")
}

func isID(column string) bool { return column == "sku" || strings.HasSuffix(column, "_id") }
