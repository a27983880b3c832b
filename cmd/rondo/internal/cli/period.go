package cli

import (
	"strings"
	"time"
	_ "time/tzdata" // the image has no zone files

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
)

// dates is the flags that choose a period, as they were typed.
type dates struct{ from, to, month, zone string }

func (d *dates) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&d.from, "from", "", "the first day, as in 2026-11-01, or a time")
	cmd.Flags().StringVar(&d.to, "to", "", "the last day, which is included; or a time, which is not")
	cmd.Flags().StringVar(&d.month, "month", "", "one month, as in 2026-11")
	cmd.Flags().StringVar(&d.zone, "time-zone", "UTC", "where the days begin and end, as in Europe/London")
	cmd.MarkFlagsMutuallyExclusive("month", "from")
	cmd.MarkFlagsMutuallyExclusive("month", "to")
}

func (d dates) period() (p shop.Period, err error) {
	p.Zone, err = time.LoadLocation(d.zone)
	if err != nil {
		return p, admin.Usagef("--time-zone %.60q is not a zone such as Europe/London or UTC", d.zone)
	}
	if d.month != "" {
		first, err := time.Parse("2006-01", d.month)
		if err != nil {
			return p, admin.Usagef("--month %.40q is not a month such as 2026-11", d.month)
		}
		d.from = first.Format(time.DateOnly)
		d.to = first.AddDate(0, 1, -1).Format(time.DateOnly)
	}
	if p.From, err = boundary("from", d.from, 0, p.Zone); err != nil {
		return p, err
	}
	if p.Before, err = boundary("to", d.to, 1, p.Zone); err != nil {
		return p, err
	}
	if d.to != "" && !p.From.Before(p.Before) {
		return p, admin.Usagef("the period ends before it begins")
	}
	return p, nil
}

// boundary reads a time, or a date as the start of the day that is some days later.
func boundary(flag, given string, daysLater int, zone *time.Location) (time.Time, error) {
	if given == "" {
		return time.Time{}, nil
	}
	if date, err := time.Parse(time.DateOnly, given); err == nil {
		return startOfDay(date.AddDate(0, 0, daysLater), zone), nil
	}
	for _, layout := range timeLayouts {
		if t, err := time.ParseInLocation(layout, strings.Replace(given, " ", "T", 1), zone); err == nil {
			return t, nil
		}
	}
	return time.Time{}, admin.Usagef("--%s %.40q is not a date such as 2026-11-30, or a time such as 2026-11-30T18:00", flag, given)
}

// startOfDay searches for it, since where the clocks change at midnight, a day can have no 00:00, or two.
func startOfDay(date time.Time, zone *time.Location) time.Time {
	const furthestAhead = 16 * time.Hour
	t := date.Add(-furthestAhead)
	for {
		year, month, day := t.In(zone).Date()
		if !time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Before(date) {
			return t
		}
		t = t.Add(15 * time.Minute)
	}
}
