package localstack

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	embedded "github.com/fergusstrange/embedded-postgres"
)

// Home is where the stack keeps downloads and the data of `rondo dev`.
// Root's is outside its home directory, which the user that runs PostgreSQL cannot enter.
func Home() (string, error) {
	if os.Geteuid() == 0 {
		return "/var/cache/rondo", nil
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "rondo"), err
}

// binaries returns the directory of the machine's own PostgreSQL, or of a downloaded one.
func binaries(ctx context.Context) (string, error) {
	var candidates []string
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, _ = filepath.EvalSymlinks(initdb)
		candidates = append(candidates, filepath.Dir(initdb))
	}
	if dir, err := exec.CommandContext(ctx, "pg_config", "--bindir").Output(); err == nil { // Debian keeps them off the PATH
		candidates = append(candidates, strings.TrimSpace(string(dir)))
	}
	for _, dir := range candidates {
		if hasServer(dir) {
			return dir, nil
		}
	}
	home, err := Home()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "postgresql-"+string(embedded.V18))
	if bin := filepath.Join(dir, "bin"); !hasServer(bin) {
		err = download(home, dir)
	}
	return filepath.Join(dir, "bin"), err
}

func hasServer(bin string) bool {
	_, err := os.Stat(filepath.Join(bin, "postgres"))
	return err == nil
}

func download(home, dir string) error {
	fmt.Fprintf(os.Stderr, "PostgreSQL is not installed; downloading it once, to %s\n", dir)
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(home, "download")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// The library downloads only as part of a start, which fails as root. An unknown encoding
	// makes it fail alike for everyone, once the programs are unpacked.
	unpacked := filepath.Join(scratch, "unpacked")
	err = embedded.NewDatabase(embedded.DefaultConfig().Version(embedded.V18).Encoding("none").Port(uint32(FreePort(0))).Logger(io.Discard).
		CachePath(scratch).RuntimePath(filepath.Join(scratch, "run")).BinariesPath(unpacked)).Start()
	if !hasServer(filepath.Join(unpacked, "bin")) {
		return fmt.Errorf("download PostgreSQL (or install it, with initdb or pg_config on the PATH): %w", err)
	}
	if err := os.Rename(unpacked, dir); err != nil && !hasServer(filepath.Join(dir, "bin")) { // another process may have been quicker
		return err
	}
	return nil
}
