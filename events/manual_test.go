package events

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestManualGivesEachTypeItsTopicAndFields(t *testing.T) {
	manual := string(must(os.ReadFile("../docs/shop/messages.md")))
	for _, data := range samples() {
		kind := data.Kind()
		row := "| `" + strings.TrimPrefix(string(kind.Type), "rondo.") + "` | " + strings.Split(string(kind.Topic), ".")[1] + " |"
		documented, actual := fieldsAfter(manual, row), fieldsOf(reflect.TypeOf(data))
		slices.Sort(documented)
		slices.Sort(actual)
		if diff := cmp.Diff(documented, actual); diff != "" {
			t.Errorf("the row %s (-documented +actual):\n%s", row, diff)
		}
	}
}

var fieldOrShape = regexp.MustCompile("`(\\w+)`|\\*\\w+\\*")

// fieldsAfter returns the names in the next cell of a table, and in the *shapes* that it refers to.
func fieldsAfter(manual, cells string) (names []string) {
	_, rest, _ := strings.Cut(manual, "\n"+cells)
	cell, _, _ := strings.Cut(rest, "|")
	for _, found := range fieldOrShape.FindAllStringSubmatch(cell, -1) {
		if found[1] != "" {
			names = append(names, found[1])
		} else {
			names = append(names, fieldsAfter(manual, "| "+found[0]+" |")...)
		}
	}
	return names
}

func fieldsOf(t reflect.Type) (names []string) {
	switch {
	case t == reflect.TypeFor[Money]():
		return fieldsOf(reflect.TypeFor[wireMoney]())
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice:
		return fieldsOf(t.Elem())
	case t.Kind() != reflect.Struct || t.PkgPath() == "time":
		return nil
	}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
		names = append(names, fieldsOf(field.Type)...)
	}
	return names
}
