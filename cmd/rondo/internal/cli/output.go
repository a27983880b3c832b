package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// format is how a listing is printed.
type format struct {
	json, csv bool
	limit     uint
	quiet     bool // about having no rows
}

func (f *format) flags(cmd *cobra.Command, limit uint) *cobra.Command {
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object a line")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print CSV for a spreadsheet")
	cmd.Flags().UintVar(&f.limit, "limit", limit, "most rows to print; 0 for all")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

// fetch is how many rows to ask for: one over the limit shows whether there are more.
func (f format) fetch() int {
	if f.limit == 0 {
		return 0
	}
	return int(min(f.limit, 1<<40)) + 1
}

// brief shortens a cell to fit a terminal. A spreadsheet gets it whole.
func (f format) brief(cell string) string {
	if f.csv {
		return cell
	}
	return text.Safe(cell, 120)
}

// summary returns where a closing line goes: beside the rows, unless a program reads those.
func (f format) summary(a *app) func(format string, args ...any) {
	if f.json || f.csv {
		return a.notef
	}
	return a.sayf
}

// writeJSON also escapes what JSON allows and a terminal would act on.
func writeJSON[T any](out io.Writer, value T) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var line strings.Builder
	for _, r := range string(encoded) {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	_, err = fmt.Fprintln(out, line.String())
	return err
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func itoa[N ~int | ~int32 | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func optional(n *int64) string {
	if n == nil {
		return "-"
	}
	return itoa(*n)
}

// held writes what some letters hold up.
func held(units int64, money ...events.Money) string {
	var parts []string
	for _, m := range money {
		if m.Minor > 0 {
			parts = append(parts, m.String())
		}
	}
	if units > 0 {
		parts = append(parts, text.Count(units, "unit"))
	}
	return text.Join(parts)
}
