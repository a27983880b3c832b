package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// Release is a released version of Rondo, as the file release.json among its records describes it.
type Release struct {
	// Number counts from 1, and names the folder of its records.
	Number int    `json:"-"`
	Commit string `json:"commit"`
	// Recorded is when its database was dumped.
	Recorded time.Time `json:"recorded"`
}

// Releases returns every recorded release, oldest first. There is at least one.
func Releases() (all []Release, err error) {
	for {
		r := Release{Number: len(all) + 1}
		content, err := os.ReadFile(r.Path("release.json"))
		if errors.Is(err, fs.ErrNotExist) && len(all) > 0 {
			return all, nil
		}
		if err == nil {
			err = json.Unmarshal(content, &r)
		}
		if err != nil {
			return nil, fmt.Errorf("reading release %d: %w", r.Number, err)
		}
		all = append(all, r)
	}
}

// Path returns where one of its records is kept.
func (r Release) Path(file string) string {
	return filepath.Join(Root(), "internal", "e2e", "migrate", "testdata", "releases", strconv.Itoa(r.Number), file)
}

// Build unpacks the released commit into the folder source, and compiles its commands into bin.
// It needs a checkout with the git history.
func (r Release) Build(ctx context.Context, source, bin string) error {
	if err := os.MkdirAll(source, 0o755); err != nil {
		return err
	}
	archive := filepath.Join(source, "source.tar")
	if _, err := Git(ctx, "archive", "--output", archive, r.Commit); err != nil {
		return fmt.Errorf("taking release %d from the git history, which a shallow clone lacks: %w", r.Number, err)
	}
	if _, err := Output(exec.CommandContext(ctx, "tar", "-xf", archive, "-C", source)); err != nil {
		return fmt.Errorf("unpacking release %d: %w", r.Number, err)
	}
	return BuildFrom(ctx, source, "./cmd/...", bin)
}

// Git runs git in the checkout.
func Git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = Root()
	return Output(cmd)
}
