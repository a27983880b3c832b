package cli

import (
	"strings"
	"testing"
	"time"
)

func TestPeriodsBeginAndEndWithTheZonesDays(t *testing.T) {
	for given, want := range map[dates]string{
		{month: "2028-02", zone: "UTC"}:                                        "2028-02-01T00:00 2028-03-01T00:00",
		{month: "2026-03", zone: "Europe/London"}:                              "2026-03-01T00:00 2026-03-31T23:00",
		{from: "2026-01-01", to: "2026-01-01", zone: "Asia/Kathmandu"}:         "2025-12-31T18:15 2026-01-01T18:15",
		{from: "2026-01-01", to: "2026-01-01", zone: "Pacific/Kiritimati"}:     "2025-12-31T10:00 2026-01-01T10:00",
		{from: "2024-09-08", to: "2024-09-08", zone: "America/Santiago"}:       "2024-09-08T04:00 2024-09-09T03:00", // no midnight
		{from: "2024-11-03", to: "2024-11-03", zone: "America/Havana"}:         "2024-11-03T04:00 2024-11-04T05:00", // two
		{from: "2026-07-01 09:30", to: "2026-07-01T18:00Z", zone: "Etc/GMT-2"}: "2026-07-01T07:30 2026-07-01T18:00",
	} {
		p, err := given.period()
		stamp := func(t time.Time) string { return t.UTC().Format("2006-01-02T15:04") }
		if got := stamp(p.From) + " " + stamp(p.Before); err != nil || got != want {
			t.Errorf("%v: got %s, %v; want %s", given, got, err, want)
		}
	}
}

func TestBadPeriodsAreRefused(t *testing.T) {
	for given, want := range map[dates]string{
		{zone: "London"}:                       "not a zone",
		{month: "2026-13"}:                     "not a month",
		{from: "01/11/2026"}:                   "--from",
		{to: "2026-11-31"}:                     "--to",
		{from: "2026-11-02", to: "2026-11-01"}: "ends before it begins",
	} {
		if _, err := given.period(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", given, err, want)
		}
	}
}
