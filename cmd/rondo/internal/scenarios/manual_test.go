package scenarios

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rondo/rondo/internal/testkit"
)

func manualPages() []string {
	return must(filepath.Glob(filepath.Join(testkit.Root(), "docs", "*", "*.md")))
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	anchors := func(page string) (all []string) {
		for _, heading := range found(string(must(os.ReadFile(page))), `(?m)^#+ (.*)`) {
			words := punctuation.ReplaceAllString(strings.ToLower(heading), "")
			all = append(all, strings.ReplaceAll(words, " ", "-"))
		}
		return all
	}
	for _, page := range append(manualPages(), must(filepath.Glob(filepath.Join(testkit.Root(), "*.md")))...) {
		for _, link := range found(string(must(os.ReadFile(page))), `\]\(([^): ]*[.#][^): ]*)\)`) {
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
	_, index, _ := strings.Cut(projectFile("README.md"), "\n## Manual\n")
	for _, page := range manualPages() {
		contains(t, index, "("+must(filepath.Rel(testkit.Root(), page))+")")
	}
}
