package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rondo/rondo/internal/text"
)

const (
	maxTitleLines   = 50
	maxHeadersNamed = 100
	maxColumns      = 16_384 // as in a spreadsheet
)

// header is the first row of a sheet that names every required column.
type header struct {
	separator rune
	line      int
	names     []string
}

// headerSearch looks for the header among a file's first rows, and keeps the nearest miss for its message.
type headerSearch struct {
	*mapping
	nearest header
	lacked  lacks
	// found is how to read the file, once a header is accepted.
	found *mapping
}

func (s *headerSearch) accepts(h header) bool {
	h.names = h.names[:min(len(h.names), maxColumns)]
	m, lacked := s.mapping, s.lackedBy(h.names)
	// A release knew no exports, but could be told their columns.
	if export := m.onPlatform(h.names); export != nil && (m.release == 0 || lacked.count() > 0) {
		if lacksThen := export.lackedBy(h.names); lacksThen.count() <= lacked.count() {
			m, lacked = export, lacksThen
		}
	}
	nearer := lacked.count() < s.lacked.count()
	wider := lacked.count() == s.lacked.count() && len(trimBlankCells(h.names)) > len(s.nearest.names)
	if s.nearest.line == 0 || nearer || wider {
		h.names = slices.Clone(trimBlankCells(h.names))
		s.nearest, s.lacked = h, lacked
	}
	if lacked.count() > 0 || !slices.ContainsFunc(h.names, m.means) {
		return false
	}
	s.found = m
	return true
}

func (m *mapping) means(name string) bool { return m.fieldsOf(name) != nil }

// failure says what the nearest miss lacks, what it has, and which flags would mend that.
func (s *headerSearch) failure() error {
	var message string
	switch {
	case len(s.lacked.headers) > 0:
		message = fmt.Sprintf("no column is headed %s, as --column says", quoteAll(s.lacked.headers))
	case len(s.lacked.fields) > 0:
		message = fmt.Sprintf("no header names the column %s. Say which column holds it with --column %s=HEADER, "+
			"or give all rows one value with --set %[3]s=VALUE",
			text.Join(s.lacked.fields), s.lacked.fields[0], s.lacked.fields[len(s.lacked.fields)-1])
	default:
		message = "no column of the file is read"
	}
	message += fmt.Sprintf(". Line %d has %s", max(s.nearest.line, 1), quoteAll(s.nearest.names))
	switch all := strings.Join(s.nearest.names, ""); {
	case !utf8.ValidString(all) || strings.Contains(all, "\x00"):
		message += ". That is not UTF-8 text: " + adviseEncoding
	case len(s.nearest.names) <= 1:
		message += fmt.Sprintf(". The header must be in the first %d lines, "+
			"separated by commas, semicolons, tabs or bars", maxTitleLines)
	}
	return errors.New(message)
}

func quoteAll(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), maxHeadersNamed)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > maxHeadersNamed {
		quoted = append(quoted, "…")
	}
	if quoted == nil {
		return "nothing"
	}
	return text.Join(quoted)
}
