// Package api_test holds the exported Go API to its record, go.txt.
package api_test

import (
	"flag"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rondo/rondo/internal/lab/rig"
)

const module = "github.com/rondo/rondo/"

var update = flag.Bool("update", false, "write the present API to go.txt")

func TestNothingRecordedIsGone(t *testing.T) {
	var present []string
	for _, p := range publicPackages(t) {
		present = append(present, describe(p)...)
	}
	slices.Sort(present)
	if *update {
		check(t, os.WriteFile("go.txt", []byte(strings.Join(present, "\n")+"\n"), 0o644))
	}
	recorded, err := os.ReadFile("go.txt")
	check(t, err)
	for line := range strings.SplitSeq(strings.TrimSpace(string(recorded)), "\n") {
		if !slices.Contains(present, line) {
			t.Errorf("promised for good, and now gone or changed: %s", line)
		}
	}
}

func isPublic(path string) bool { return !strings.Contains(path, "/internal/") }

// publicPackages reads the compiler's own account of each package that users can import.
func publicPackages(t *testing.T) (all []*types.Package) {
	listed, err := rig.Output(exec.CommandContext(t.Context(), "go", "list", "-export", "-f",
		"{{if and .GoFiles (ne .Name `main`)}}{{.ImportPath}}\t{{.Dir}}\t{{.Export}}{{end}}", "../..."))
	check(t, err)
	for line := range strings.Lines(listed) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		_, err := os.ReadDir(fields[1]) // so that the test cache sees a change to its files
		if check(t, err); isPublic(fields[0]) {
			p, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(fields[2]) }).Import(fields[0])
			check(t, err)
			all = append(all, p)
		}
	}
	return all
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
