//go:build deploy

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestDeployShuffleFindsAMissingGuard(t *testing.T) {
	for name, c := range map[string]struct{ file, guard, without, finding string }{
		"no tombstone": {
			file:    "supplier.go",
			guard:   "if done, err := booking(c.TripID).Undo(ctx, tx); err != nil || !done {",
			without: "if err := ctx.Err(); err != nil {",
			finding: "confirmed is false",
		},
		"no lock":   {file: "supplier.go", guard: " FOR UPDATE", finding: "has overbooked"},
		"no refund": {file: "trip.go", guard: "if mayHaveLanded {", without: "if mayHaveLanded && false {", finding: "the bank holds 1"},
		"a refund that passes its charge": {
			file: "trip.go", guard: "Call: b.call,", without: "Call: b.call, Unordered: []events.Payload{refund{}},", finding: "the bank holds 1",
		},
		"no idempotency key": {file: "bank.go", guard: "request.ID)", without: "time.Now().String())", finding: "the bank holds"},
		"a second ending":    {file: "trip.go", guard: " AND ending IS NULL", finding: "needs one ending"},
	} {
		t.Run(name, func(t *testing.T) {
			overlay := overlayWith(t, c.file, c.guard, c.without)
			test := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-overlay", overlay, "-run", "AllOrNothing", "-seeds", "30")
			said, _ := test.CombinedOutput() // it is meant to fail
			for _, want := range []string{"the invariant is broken", c.finding, "The story of seed"} {
				if !strings.Contains(string(said), want) {
					t.Fatalf("want %q in:\n%s", want, said)
				}
			}
		})
	}
}

// overlayWith returns a file for go's flag -overlay, under which a source file has some text replaced.
func overlayWith(t *testing.T, file, old, replacement string) string {
	source, err := os.ReadFile(file)
	if err != nil || !strings.Contains(string(source), old) {
		t.Fatalf("%s lacks %q: %v", file, old, err)
	}
	changed := write(t, []byte(strings.Replace(string(source), old, replacement, 1)))
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {file: changed}})
	return write(t, overlay)
}

func write(t *testing.T, content []byte) (path string) {
	path = filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
