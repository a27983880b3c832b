package events

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestARouteReadsAsItIsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "inventory,payment",
		"inventory,payment": "inventory,payment",
		"inventory, fraud, payment, dispatch:72h": "inventory,fraud:5m0s,payment,dispatch:72h0m0s",
	} {
		if got := must(ParseRoute(text, 5*time.Minute)).String(); got != want {
			t.Errorf("%q reads as %q, not %q", text, got, want)
		}
	}
}

func TestABadRouteIsRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		"fraud,inventory,payment":             `begin with inventory, not "fraud"`,
		"inventory,fraud":                     "lacks payment",
		"inventory,fraud,payment,fraud":       `"fraud" is on the route twice`,
		"inventory,,payment":                  "no name",
		"inventory,Fraud,payment":             `"Fraud" must be`,
		"inventory,payment,notify":            `"notify" has a name that is Rondo's own`,
		"inventory,fraud:3d,payment":          `"fraud" is "3d"`,
		"inventory,fraud:0s,payment":          `"fraud" is "0s"`,
		"inventory,fraud:9000h,payment":       `"fraud" must be between`,
		"inventory,payment:1m":                "payment takes no limit",
		"inventory,payment,a,b,c,d,e,f,g,h,i": "9 steps are over",
	} {
		err := RouteSetting{text}.Validate()
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), RouteVariable) {
			t.Errorf("%q gives %v, not %q", text, err, want)
		}
	}
}

func FuzzRoute(f *testing.F) {
	f.Add("inventory,fraud:20s:continue:no-undo,payment,dispatch:72h")
	f.Add(" inventory , a ,payment")
	f.Fuzz(func(t *testing.T, written string) {
		route, err := ParseRoute(written, time.Minute)
		if err != nil {
			return
		}
		if again, err := ParseRoute(route.String(), time.Hour); err != nil || !slices.Equal(again, route) {
			t.Errorf("%q is read as %v, written as %q, and read again as %v (%v)", written, route, route.String(), again, err)
		}
	})
}
