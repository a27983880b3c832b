package erase

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
)

// archivedOrder is what an erasure reads of a line of an archive file.
type archivedOrder struct {
	Order struct {
		CustomerID events.CustomerID `json:"customer_id"`
	} `json:"order"`
	History []struct {
		CauseID string `json:"cause_id"`
	} `json:"history"`
}

// archivesNaming returns the files with an order of the customer's, among some files and in some directories.
func archivesNaming(e events.Erasure, paths []string) (naming []string, _ error) {
	for _, path := range paths {
		files, err := archiveFiles(path)
		if err != nil {
			return nil, admin.Usagef("--archive: %w", err)
		}
		for _, file := range files {
			_, changed, err := scrubArchive(e, file)
			if err != nil {
				return nil, err
			}
			if changed && !slices.Contains(naming, file) {
				naming = append(naming, file)
			}
		}
	}
	return naming, nil
}

// archiveFiles follows links, since replacing one would leave the file behind it as it was.
func archiveFiles(path string) (files []string, _ error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	files = []string{path}
	if info.IsDir() {
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		files = nil
		for _, entry := range entries {
			if isArchive, _ := filepath.Match("orders-*.jsonl.gz", entry.Name()); isArchive {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no file called orders-*.jsonl.gz", path)
	}
	for i, file := range files {
		if files[i], err = filepath.EvalSymlinks(file); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// scrubArchive returns a file's lines without the customer. Those of other customers stay byte for byte.
func scrubArchive(e events.Erasure, file string) (scrubbed []byte, changed bool, _ error) {
	lines, err := unpackArchive(file)
	if err != nil {
		return nil, false, fmt.Errorf("read the archive file %s: %w", file, err)
	}
	for line := range bytes.Lines(lines) {
		var o archivedOrder
		if err := json.Unmarshal(line, &o); err != nil {
			return nil, false, fmt.Errorf("%s was not written by `rondo archive`: %w", file, err)
		}
		if o.Order.CustomerID == e.CustomerID {
			line = append(o.renameCauses(e, e.Scrub(line)), '\n')
			changed = true
		}
		scrubbed = append(scrubbed, line...)
	}
	return scrubbed, changed, nil
}

// renameCauses is for a producer that made its message ids from the customer's.
func (o archivedOrder) renameCauses(e events.Erasure, line []byte) []byte {
	field := func(id string) []byte {
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false) // as Scrub writes it
		_ = encoder.Encode(id)       // a string always encodes
		return append([]byte(`"cause_id":`), bytes.TrimSpace(encoded.Bytes())...)
	}
	for _, entry := range o.History {
		line = bytes.ReplaceAll(line, field(entry.CauseID), field(e.Rename(entry.CauseID)))
	}
	return line
}

func unpackArchive(file string) ([]byte, error) {
	const limit = 16 * archiveBytes // which counts only the orders' content
	packed, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	zip, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	lines, err := io.ReadAll(io.LimitReader(zip, limit+1))
	if len(lines) > limit {
		return nil, fmt.Errorf("it unpacks to over %d MiB", limit>>20)
	}
	return lines, err
}

// eraseFromArchive replaces a file at once, under its old name, so that an interruption neither loses nor doubles an order.
func eraseFromArchive(e events.Erasure, file string) error {
	lines, _, err := scrubArchive(e, file)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, err = zip.Write(lines)
	if err := errors.Join(err, zip.Close()); err != nil {
		return err
	}
	return storeArchive(file, packed.Bytes())
}
