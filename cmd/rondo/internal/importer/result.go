package importer

import (
	"cmp"
	"fmt"
	"slices"
)

// Problem is a bad row.
type Problem struct {
	Line int
	// Key is the order, SKU or customer that the problem spoils, if the row names one.
	Key   string
	Cause string
	// Fatal says that the row cannot be skipped, since it may belong to any order.
	Fatal bool
}

// Result is a file's valid entries, in the order of their first rows, and what is wrong with the rest.
type Result[Entry any] struct {
	Entries []Entry
	// Lines holds the first line of each entry.
	Lines    []int
	Problems []Problem
	// Skipped counts the entries that the problems spoil.
	Skipped int
	// Keyless counts the bad rows that name no SKU or customer, and so spoil no entry.
	Keyless int
	// Layout names the export that the file is, if it is one. Guests counts its orders with no customer.
	Layout string
	Guests int
	// LeftOut counts what is no sale or no stock.
	LeftOut        map[Omission]int
	IgnoredColumns []string
	Warning        string
	// Doubt, if set, says why the entries may be misread. They are good only for recognising a file
	// that was imported before.
	Doubt error
	// Former is the file as each release read it, if that differs. Had that release imported it,
	// these entries would count a second time.
	Former  []Result[Entry]
	Release int
}

// Omission is a kind of row or order that is left out.
type Omission struct{ Noun, Why string }

// Refuse counts an entry as skipped, for a cause that lies outside the file.
func (r *Result[Entry]) Refuse(i int, key, cause string) {
	r.Problems = append(r.Problems, Problem{Line: r.Lines[i], Key: key, Cause: cause})
	r.Skipped++
}

// drafts gathers rows into entries by key, wherever they are in the file.
type drafts[Entry any] struct {
	Result[Entry]
	byKey            map[string]int
	spoiled, dropped map[int]bool
}

func newDrafts[Entry any](t *table) *drafts[Entry] {
	room := min(t.lines, 1<<17) // growing would hold the entries twice over
	return &drafts[Entry]{
		Result:  Result[Entry]{Entries: make([]Entry, 0, room), LeftOut: map[Omission]int{}},
		dropped: map[int]bool{},
		byKey:   map[string]int{},
		spoiled: map[int]bool{},
	}
}

// at returns the index of a key's entry.
func (ds *drafts[Entry]) at(key string, line int) int {
	i, found := ds.byKey[key]
	if !found {
		var empty Entry
		i = len(ds.Entries)
		ds.byKey[key] = i
		ds.Entries = append(ds.Entries, empty)
		ds.Lines = append(ds.Lines, line)
	}
	return i
}

// spoil records a bad row, which leaves its whole entry out.
func (ds *drafts[Entry]) spoil(i, line int, key string, err error) {
	ds.spoiled[i] = true
	ds.Problems = append(ds.Problems, Problem{Line: line, Key: key, Cause: err.Error()})
}

// drop leaves an entry out, though nothing is wrong with it.
func (ds *drafts[Entry]) drop(i int) {
	delete(ds.spoiled, i)
	ds.dropped[i] = true
}

func (ds *drafts[Entry]) leaveOut(noun, why string) { ds.LeftOut[Omission{noun, why}]++ }

// add takes a row of stock or of deposits into the entry of a key.
func (ds *drafts[Entry]) add(r row, key string, addTo func(*Entry) error) error {
	switch name := r.cells[receiptKey]; {
	case r.leftOut != nil:
		ds.leaveOut("row", r.leftOut.As)
	case name == "":
		ds.Keyless++
		ds.Problems = append(ds.Problems, Problem{Line: r.line, Cause: addTo(new(Entry)).Error()})
	default:
		entry := ds.at(name+"\n"+key, r.line)
		if err := addTo(&ds.Entries[entry]); err != nil {
			ds.spoil(entry, r.line, name, err)
		}
	}
	return ds.checkProblems()
}

// checkProblems gives up on a file that is all wrong, whose problems would take many times its size.
func (ds *drafts[Entry]) checkProblems() error {
	const most = 100_000
	if len(ds.Problems) > most {
		return fmt.Errorf("line %d: %s; over %d rows are bad, so nothing was sent", ds.Problems[0].Line, ds.Problems[0].Cause, most)
	}
	return nil
}

func (ds *drafts[Entry]) result(t *table) Result[Entry] {
	kept := 0
	for i := range ds.Entries {
		if !ds.spoiled[i] && !ds.dropped[i] {
			ds.Entries[kept], ds.Lines[kept] = ds.Entries[i], ds.Lines[i]
			kept++
		}
	}
	slices.SortStableFunc(ds.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	result := ds.Result
	result.Entries, result.Lines, result.Skipped = ds.Entries[:kept], ds.Lines[:kept], len(ds.spoiled)
	result.IgnoredColumns, result.Warning, result.Release = t.ignored, t.warning, t.release
	if t.platform != nil {
		result.Layout, result.IgnoredColumns = t.platform.Name, nil
	}
	return result
}
