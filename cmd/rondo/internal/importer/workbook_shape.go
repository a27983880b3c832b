package importer

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

const (
	maxNesting = 100
	// maxEmptyCells bounds those before a row's last cell, beyond three for each that is there. The library holds them all.
	maxEmptyCells = 500_000
)

// checkShape refuses a small workbook that would take a great deal of memory. What is malformed it leaves to the library.
func checkShape(file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil //nolint:nilerr // the library says why
	}
	var unpacked uint64
	for _, part := range archive.File {
		if unpacked += part.UncompressedSize64; part.UncompressedSize64 > maxWorkbookBytes || unpacked > maxWorkbookBytes {
			return errors.New("the workbook is over the limit of 64 MiB unpacked")
		}
	}
	for _, part := range archive.File {
		if content, err := part.Open(); err == nil {
			if err := errors.Join(checkPart(content), content.Close()); err != nil {
				return fmt.Errorf("%.80q in the workbook %w", part.Name, err)
			}
		}
	}
	return nil
}

func checkPart(content io.Reader) error {
	tokens := xml.NewDecoder(content)
	tokens.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // only the markup matters
	var depth int
	var g grid
	for {
		token, err := tokens.RawToken()
		if err != nil {
			return nil //nolint:nilerr // its end, or a part that is no XML
		}
		switch element := token.(type) {
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if depth++; depth > maxNesting {
				return fmt.Errorf("is nested over the limit of %d deep", maxNesting)
			}
			if err := g.add(element); err != nil {
				return err
			}
		}
	}
}

// grid counts a sheet's cells, and the empty ones that it leaves out.
type grid struct{ row, column, cells, empty int }

func (g *grid) add(element xml.StartElement) error {
	var address string
	for _, attribute := range element.Attr {
		if attribute.Name.Local == "r" {
			address = attribute.Value
		}
	}
	switch element.Name.Local {
	case "row":
		row, _ := strconv.Atoi(address) // without one it is the next
		g.empty += max(0, min(row, excelize.TotalRows)-g.row-1)
		g.row, g.column = max(row, g.row+1), 0
	case "c":
		column, _, _ := excelize.CellNameToCoordinates(address) // likewise
		g.empty += max(0, column-g.column-1)
		g.column = max(column, g.column+1)
		g.cells++
	}
	if g.column > maxColumns && g.row > 0 || g.empty > maxEmptyCells+3*g.cells && g.row > 0 {
		return fmt.Errorf("has cells as far out as column %d of row %d, and is mostly empty between: delete the stray cells", g.column, g.row)
	}
	return nil
}
