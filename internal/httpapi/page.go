package httpapi

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

const (
	defaultLimit = 50
	// MaxLimit is the most rows of one page.
	MaxLimit = 200
)

// Position is a place in a list. Its fields travel in a cursor, so they come back as a client's input.
type Position interface{ Validate() error }

// Page is what a request asks of a list.
type Page[P Position] struct {
	Limit int
	// After is the last row of the page before. It is nil for the first page.
	After   *P
	Filters url.Values
}

// ReadPage reads the parameters limit, cursor, and some filters. A filter that is written as "name..." may be repeated.
// It refuses any other parameter, since a mistyped filter would list what was not asked for.
func ReadPage[P Position](r *Request, filters ...string) (Page[P], error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return Page[P]{}, Errorf(http.StatusBadRequest, "the query is malformed: %v", err)
	}
	known := slices.Concat(filters, []string{"limit", "cursor"})
	for name, values := range query {
		switch {
		case slices.Contains(known, name+"..."):
		case !slices.Contains(known, name) || strings.HasSuffix(name, "..."):
			return Page[P]{}, Errorf(http.StatusBadRequest, "unknown parameter %.60q; use %s", name, strings.Join(known, ", "))
		case len(values) > 1:
			return Page[P]{}, Errorf(http.StatusBadRequest, "%s is given more than once", name)
		}
	}
	page := Page[P]{Limit: defaultLimit, Filters: query}
	if limit := query.Get("limit"); limit != "" {
		page.Limit, err = strconv.Atoi(limit)
		if err != nil || page.Limit < 1 || page.Limit > MaxLimit {
			return Page[P]{}, Errorf(http.StatusBadRequest, "limit must be a whole number from 1 to %d", MaxLimit)
		}
	}
	if cursor := query.Get("cursor"); cursor != "" {
		page.After, err = positionIn[P](cursor)
		if err != nil {
			return Page[P]{}, Errorf(http.StatusBadRequest, "cursor is not the next_cursor of a page of this list")
		}
	}
	return page, nil
}

// Cursor returns the next_cursor of a page that ends at a position.
func Cursor(last Position) *string {
	encoded, _ := json.Marshal(last, json.Deterministic(true)) // plain data always encodes
	return new(base64.RawURLEncoding.EncodeToString(encoded))
}

func positionIn[P Position](cursor string) (*P, error) {
	encoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil {
		return nil, err
	}
	var position P
	if err := json.Unmarshal(encoded, &position, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	return &position, position.Validate()
}
