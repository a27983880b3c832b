package localstack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
)

// StartStandby starts a server that keeps its data in the empty directory dir, and follows this one.
// It restarts this one to copy its files, since a downloaded PostgreSQL has no pg_basebackup.
func (p *Postgres) StartStandby(ctx context.Context, dir string) (*Postgres, error) {
	p.Stop()
	copyErr := p.copyForStandby(dir)
	if err := errors.Join(copyErr, p.Start(ctx)); err != nil {
		return nil, fmt.Errorf("copy PostgreSQL for a standby: %w", err)
	}
	return StartPostgres(ctx, dir, 0, p.settings...)
}

func (p *Postgres) copyForStandby(dir string) error {
	if err := os.CopyFS(dir, os.DirFS(p.dir)); err != nil {
		return err
	}
	data := filepath.Join(dir, "data")
	follow := fmt.Sprintf("primary_conninfo = '%s'\n", p.URL)
	err := errors.Join(
		os.WriteFile(filepath.Join(data, "postgresql.auto.conf"), []byte(follow), 0o600),
		os.WriteFile(filepath.Join(data, "standby.signal"), nil, 0o600),
		os.Chmod(data, 0o700),
	)
	if err != nil || p.owner == nil {
		return err
	}
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(p.owner.Uid), int(p.owner.Gid))
	})
}

// Promote makes a running standby a primary, and waits until it takes writes.
func (p *Postgres) Promote(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, p.URL)
	if err != nil {
		return fmt.Errorf("connect to the standby: %w", err)
	}
	defer conn.Close(ctx)
	var promoted bool
	if err := conn.QueryRow(ctx, `SELECT pg_promote()`).Scan(&promoted); err != nil {
		return fmt.Errorf("promote the standby: %w", err)
	}
	if !promoted {
		return errors.New("the standby was not promoted within a minute")
	}
	return nil
}
