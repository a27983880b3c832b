package config

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Kubernetes sets variables such as RONDO_ORDER_PORT for each service.
var kubernetesName = regexp.MustCompile(`_(PORT|SERVICE)(_|$)`)

// Misspelt reports each variable in the environment that is nearly one of the specs', while that one is not set.
func Misspelt(specs ...Spec) (problems error) {
	const mostEdits = 2
	var known []string
	for _, v := range Variables(specs...) {
		if known = append(known, v.Name); v.Secret {
			known = append(known, v.Name+"_FILE")
		}
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if value == "" || slices.Contains(known, name) || overridePattern.MatchString(entry) || kubernetesName.MatchString(name) {
			continue
		}
		meant := slices.IndexFunc(known, func(candidate string) bool {
			return strings.HasPrefix(candidate, "RONDO_") && os.Getenv(candidate) == "" &&
				levenshtein.ComputeDistance(strings.ToUpper(name), candidate) <= mostEdits
		})
		if meant >= 0 {
			problems = errors.Join(problems, fmt.Errorf("%s: no such setting; rename it to %s, or unset it", name, known[meant]))
		}
	}
	return problems
}
