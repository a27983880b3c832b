package console

import (
	"html/template"
	"strconv"
)

// paged is one page of a list.
type paged[Row any] struct {
	Rows []Row
	place
}

// place is where a page lies in its list.
type place struct {
	Number int
	More   bool
}

// rowsFor is how many rows, from the start of a list, tell a page and whether another follows.
func rowsFor(number int) int { return number*pageSize + 1 }

func pageOf[Row any](rows []Row, number int) paged[Row] {
	end := min(len(rows), number*pageSize)
	start := min(end, (number-1)*pageSize)
	return paged[Row]{Rows: rows[start:end], place: place{Number: number, More: len(rows) > end}}
}

// pager links to the pages on each side. A link is empty at that end of the list.
type pager struct {
	Number         int
	Previous, Next template.URL
}

// Pager keeps the page's number under a name in the query.
func (p place) Pager(f frame, name string) pager {
	links := pager{Number: p.Number}
	if p.Number > 1 {
		links.Previous = f.With(name, strconv.Itoa(p.Number-1))
	}
	if p.More {
		links.Next = f.With(name, strconv.Itoa(p.Number+1))
	}
	return links
}

// mapRows draws only the rows of the page.
func mapRows[From, To any](from paged[From], draw func(From) To) paged[To] {
	to := paged[To]{place: from.place}
	for _, row := range from.Rows {
		to.Rows = append(to.Rows, draw(row))
	}
	return to
}
