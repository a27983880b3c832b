package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// choice is a flag with a fixed set of values, taken in any case.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func oneOf[T ~string](value *T, allowed ...T) choice[T] {
	return choice[T]{value: value, allowed: allowed}
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return strings.ReplaceAll(text.Join(c.allowed), ", ", "|") }

func (c choice[T]) choices() []string { return pg.Strings(c.allowed) }

func (c choice[T]) Set(given string) error {
	for _, value := range c.allowed {
		if plain := strings.NewReplacer("-", "_", " ", "_"); strings.EqualFold(plain.Replace(string(value)), plain.Replace(given)) {
			*c.value = value
			return nil
		}
	}
	return errors.New("choose one of " + text.Join(c.allowed))
}

// period is a duration flag that also takes days, and Kafka's ISO 8601 spelling.
type period time.Duration

var periodPattern = regexp.MustCompile(`^p?(?:(\d{1,5})d)?t?(.*)$`)

func (p *period) String() string { return "" }
func (p *period) Type() string   { return "duration" }

func (p *period) Set(given string) error {
	given = strings.ToLower(given)
	parts := periodPattern.FindStringSubmatch(given)
	if parts == nil || parts[1]+parts[2] == "" {
		return errNoPeriod
	}
	days, _ := strconv.Atoi(parts[1]) // none are 0
	rest, err := time.ParseDuration(cmp.Or(parts[2], "0"))
	isMonths := given[0] == 'p' && parts[2] != "" && !strings.Contains(given, "t") // as P1M is
	if err != nil || rest < 0 || isMonths {
		return errNoPeriod
	}
	*p = period(time.Duration(days)*24*time.Hour + rest)
	return nil
}

var errNoPeriod = errors.New("write a duration such as 90m, 2d or PT1H")

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
}

// moment is a time flag. Without a zone it is UTC, as in Kafka's own tool.
type moment time.Time

func (m *moment) String() string { return "" }
func (m *moment) Type() string   { return "time" }

func (m *moment) Set(given string) error {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.Replace(given, " ", "T", 1)); err == nil {
			*m = moment(t)
			return nil
		}
	}
	var ago period
	if ago.Set(given) == nil {
		*m = moment(time.Now().Add(-time.Duration(ago)))
		return nil
	}
	return fmt.Errorf("write a time such as %s, a date such as %s, or a while ago such as 90m or 2d",
		time.Now().UTC().Format(time.RFC3339), time.Now().UTC().Format(time.DateOnly))
}
