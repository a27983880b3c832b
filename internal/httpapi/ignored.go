package httpapi

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rondo/rondo/events"
)

const (
	mostIgnoredFields = 20
	longestFieldName  = 200
)

// ignoredFields names the first members of a valid body that its payload has no field for, as in "lines/0/price".
// The JSON library can refuse the first of them, but not list them.
func ignoredFields(body []byte, like events.Payload) []string {
	f := fieldFinder{decoder: jsontext.NewDecoder(bytes.NewBuffer(body))}
	_ = f.walk(reflect.TypeOf(like)) // the body has been decoded once already
	return f.ignored
}

type fieldFinder struct {
	decoder *jsontext.Decoder
	ignored []string
}

// walk reads the next value, which was decoded into a t.
func (f *fieldFinder) walk(t reflect.Type) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch next := f.decoder.PeekKind(); {
	case next == '{' && t.Kind() == reflect.Struct:
		return f.each('}', func() error { return f.member(t) })
	case next == '[' && t.Kind() == reflect.Slice && t != reflect.TypeFor[json.RawMessage]():
		return f.each(']', func() error { return f.walk(t.Elem()) })
	}
	return f.decoder.SkipValue()
}

// each reads an object or an array, and calls visit for all that is in it.
func (f *fieldFinder) each(end jsontext.Kind, visit func() error) error {
	_, err := f.decoder.ReadToken()
	for err == nil && f.decoder.PeekKind() != end {
		err = visit()
	}
	if err == nil {
		_, err = f.decoder.ReadToken()
	}
	return err
}

func (f *fieldFinder) member(of reflect.Type) error {
	name, err := f.decoder.ReadToken()
	if err != nil {
		return err
	}
	if t, known := fieldType(of, name.String()); known {
		return f.walk(t)
	}
	if len(f.ignored) < mostIgnoredFields {
		path := []rune(strings.TrimPrefix(string(f.decoder.StackPointer()), "/"))
		f.ignored = append(f.ignored, string(path[:min(len(path), longestFieldName)]))
	}
	return f.decoder.SkipValue()
}

func fieldType(of reflect.Type, name string) (_ reflect.Type, known bool) {
	for field := range of.Fields() {
		tagged, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous {
			if t, known := fieldType(field.Type, name); known {
				return t, true
			}
		} else if tagged == name {
			return field.Type, true
		}
	}
	return nil, false
}
