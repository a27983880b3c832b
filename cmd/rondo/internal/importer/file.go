package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 1 << 30
	maxRowBytes  = 1 << 20
)

var errFileTooLarge = errors.New("the file is over the limit of 1 GiB; split it")

func readTable(file *io.SectionReader, m *mapping, o Options) (*table, error) {
	magic := make([]byte, 4)
	_, _ = file.ReadAt(magic, 0) // a shorter file has none
	switch {
	case file.Size() > maxFileBytes:
		return nil, errFileTooLarge
	case string(magic) == "PK\x03\x04":
		return readWorkbook(file, m, o)
	case string(magic) == "\xd0\xcf\x11\xe0":
		return nil, errors.New("this is an .xls workbook, or one with a password; save it as .xlsx without one, or as CSV")
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return nil, errors.New("the file is compressed; unpack it with gunzip")
	case o.Sheet != "":
		return nil, errors.New("--sheet is for .xlsx, and this file is no workbook")
	}
	data, err := decode(file, o.Encoding)
	if err != nil {
		return nil, err
	}
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case start[0] == '[' && json.Valid(start):
		return nil, errors.New("this is a JSON array; write one object on each line")
	case start[0] == '{':
		return readJSONLines(data, m)
	}
	content := string(data)
	if strings.Contains(content, "\r") {
		content = lineEnds.Replace(content)
	}
	return readCSV(content, m)
}

// seekable lets the input be measured before it is held in memory. A long stream goes to a file that has no name.
func seekable(in io.Reader) (_ *io.SectionReader, done func(), _ error) {
	const mostInMemory = 32 << 20
	if file, isFile := in.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(file, 0, info.Size()), func() {}, nil
		}
	}
	start, err := io.ReadAll(io.LimitReader(in, mostInMemory))
	if err != nil || len(start) < mostInMemory {
		return io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), func() {}, err
	}
	spool, err := os.CreateTemp("", "rondo-import-")
	if err != nil {
		return nil, nil, fmt.Errorf("keep so long a stream in a temporary file: %w", err)
	}
	done = func() { _ = spool.Close() }
	removed := os.Remove(spool.Name())
	size, err := io.Copy(spool, io.LimitReader(io.MultiReader(bytes.NewReader(start), in), maxFileBytes+1))
	if err = errors.Join(removed, err); err != nil {
		done()
	}
	return io.NewSectionReader(spool, 0, size), done, err
}

// decode leaves what is not UTF-8 as it is, since it does no harm in a column that is not read.
func decode(file *io.SectionReader, encoding string) ([]byte, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, OptionError{fmt.Errorf(
				"--encoding: %q is unknown; try a name such as windows-1252, shift_jis or utf-16le", encoding)}
		}
		decoder = named.NewDecoder()
	}
	decoded := func() io.Reader {
		return transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(decoder))
	}
	size, err := io.Copy(&lineMeter{}, decoded())
	if err != nil {
		return nil, err
	} else if size > maxFileBytes {
		return nil, errFileTooLarge
	}
	data := make([]byte, size)
	_, err = io.ReadFull(decoded(), data)
	return data, err
}

// lineMeter fails at a line that is too long.
type lineMeter struct{ ended, length int }

func (m *lineMeter) Write(text []byte) (int, error) {
	m.ended += bytes.Count(text, []byte("\n"))
	if end := bytes.LastIndexAny(text, "\r\n"); end >= 0 {
		m.length = len(text) - end - 1
	} else if m.length += len(text); m.length > maxRowBytes {
		return 0, fmt.Errorf("line %d is over the limit of 1 MiB; a file has one row, or one JSON object, on each line", m.ended+1)
	}
	return len(text), nil
}
