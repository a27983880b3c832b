package deploy

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

func manualPages() []string {
	return Must(filepath.Glob(filepath.Join(testkit.Root(), "docs", "*", "*.md")))
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	anchors := func(page string) (all []string) {
		for _, heading := range Found(string(Must(os.ReadFile(page))), `(?m)^#+ (.*)`) {
			words := punctuation.ReplaceAllString(strings.ToLower(heading), "")
			all = append(all, strings.ReplaceAll(words, " ", "-"))
		}
		return all
	}
	for _, page := range append(manualPages(), Must(filepath.Glob(filepath.Join(testkit.Root(), "*.md")))...) {
		for _, link := range Found(string(Must(os.ReadFile(page))), `\]\(([^): ]*[.#][^): ]*)\)`) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(target), anchor) {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page), link)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	_, index, _ := strings.Cut(ProjectFile("README.md"), "\n## Manual\n")
	for _, page := range manualPages() {
		Contains(t, index, "("+Must(filepath.Rel(testkit.Root(), page))+")")
	}
}
