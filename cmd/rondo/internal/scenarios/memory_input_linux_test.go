//go:build long

package scenarios

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/rondo/rondo/internal/testkit"
)

const refusalPromise = 200_000_000

// importUnderCap runs the shipped command with 4 GiB of address space, and returns its output, its peak and its processor time.
func (s *shop) importUnderCap(path string) (said string, peak int64, took time.Duration) {
	cmd := s.deployment().Command(s.Context(), "rondo", "order", "import", "--dry-run", path)
	cmd.Args = append([]string{"sh", "-c", `ulimit -v 4194304 && exec /usr/bin/env "$@"`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	check(s.T, cmd.Start())
	for process := (&testkit.Process{Cmd: cmd}); peakMemory(process) > 0; time.Sleep(2 * time.Millisecond) {
		peak = max(peak, int64(peakMemory(process)))
	}
	_ = cmd.Wait() // the caller judges what it said
	return complaint.String(), peak, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

const ordersHeading = "order_id,customer_id,sku,quantity,unit_price,currency\n"

// workbookWith returns a workbook whose sheet holds some XML.
func workbookWith(rows string) []byte {
	plain := must(excelize.NewFile().WriteToBuffer())
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	for _, part := range must(zip.NewReader(bytes.NewReader(plain.Bytes()), int64(plain.Len()))).File {
		var content io.Reader = must(part.Open())
		if strings.HasSuffix(part.Name, "sheet1.xml") {
			content = strings.NewReader(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` + rows + `</sheetData></worksheet>`)
		}
		must(io.Copy(must(packed.Create(part.Name)), content))
	}
	must(0, packed.Close())
	return out.Bytes()
}

func TestFilesPastTheLimitsAreRefusedInLittleMemory(t *testing.T) {
	s := bareShop(t)
	var wide strings.Builder
	for row := 1; row <= 5000; row++ {
		fmt.Fprintf(&wide, `<row r="%d"><c r="XFD%[1]d"><v>1</v></c></row>`, row)
	}
	for name, file := range map[string]struct {
		content []byte
		size    int64
		cause   string
	}{
		"2 GiB":                 {content: []byte(ordersHeading), size: 2 << 30, cause: "over the limit of 1 GiB"},
		"a line of commas":      {content: []byte(ordersHeading + strings.Repeat(",", 50e6)), cause: "line 2 is over the limit of 1 MiB"},
		"a row of many lines":   {content: []byte(ordersHeading + strings.Repeat("\"\n\",", 5e6)), cause: "the row is over the limit"},
		"nothing but bad rows":  {content: []byte(ordersHeading + strings.Repeat(",x\n", 5e6)), cause: "rows are bad"},
		"nested XML":            {content: workbookWith(strings.Repeat("<a>", 8e6)), cause: "nested over the limit"},
		"cells in column XFD":   {content: workbookWith(wide.String()), cause: "as far out as column 16384"},
		"empty lines, as JSONL": {content: []byte(`{"order_id": "A", "lines": [` + strings.Repeat("{},", 300_000) + "{}]}"), cause: "over the limit of 5000"},
	} {
		path := filepath.Join(t.TempDir(), "input")
		check(t, os.WriteFile(path, file.content, 0o600))
		check(t, os.Truncate(path, max(file.size, int64(len(file.content)))))
		said, peak, took := s.importUnderCap(path)
		t.Logf("%s: %d MB, %s", name, peak/1e6, took)
		contains(t, said, file.cause)
		equal(t, fmt.Sprintf("%s took %d MB, which is within the promise", name, peak/1e6), peak < refusalPromise, true)
	}
}

func TestMemoryOfAnImportGrowsNoFasterThanItsFile(t *testing.T) {
	s := bareShop(t)
	peakFor := func(rows int) int64 {
		file := bytes.NewBufferString(ordersHeading)
		for i := range rows {
			fmt.Fprintf(file, "order-%d,customer-%d,sku-%d,2,2.55,GBP\n", i/5, i/5%999, i%997)
		}
		path := filepath.Join(t.TempDir(), "orders.csv")
		check(t, os.WriteFile(path, file.Bytes(), 0o600))
		said, peak, took := s.importUnderCap(path)
		t.Logf("%d rows in %d MB: %d MB, %s", rows, file.Len()/1e6, peak/1e6, took)
		equal(t, "its complaint", said, "")
		return peak
	}
	usual, tenfold := peakFor(100_000), peakFor(1_000_000)
	equal(t, fmt.Sprintf("%d MB is within ten times %d MB", tenfold/1e6, usual/1e6), tenfold <= 10*usual, true)
}

func TestBodiesOfEmptyLinesAreRefusedInLittleMemory(t *testing.T) {
	s := newShop(t)
	process := s.spawn("order")
	check(t, process.Ready(t.Context()))
	w := &worker{T: t, addr: process.Addr}
	empty := `{"order_id": "A", "lines": [` + strings.Repeat("{},", 690_000) + "{}]}"
	var requests sync.WaitGroup
	for range 16 {
		requests.Go(func() {
			if response, said := w.request(http.MethodPost, "/v1/orders", empty); response.StatusCode != http.StatusBadRequest {
				t.Errorf("got %d, want 400: %s", response.StatusCode, said)
			}
		})
	}
	requests.Wait()
	peak := peakMemory(process)
	process.End(syscall.SIGTERM)
	t.Logf("%d MB", peak/1e6)
	equal(t, fmt.Sprintf("%d MB is within the promise", peak/1e6), peak < refusalPromise, true)
}
