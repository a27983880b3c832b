package text

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// NearMiss reports whether a name is likely to be a misspelling of another.
func NearMiss(name, of string) bool {
	slips := 1
	if len(of) >= 8 {
		slips = 2
	}
	return name != of && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(of)) <= slips
}
