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

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	anchors := func(page string) (all []string) {
		for _, heading := range found(string(must(os.ReadFile(page))), `(?m)^#+ (.*)`) {
			words := punctuation.ReplaceAllString(strings.ToLower(heading), "")
			all = append(all, strings.ReplaceAll(words, " ", "-"))
		}
		return all
	}
	docs := must(filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md")))
	for _, page := range append(docs, filepath.Join(testkit.Root(), "README.md")) {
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
	for _, page := range must(filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))) {
		contains(t, index, "(docs/"+filepath.Base(page)+")")
	}
}
