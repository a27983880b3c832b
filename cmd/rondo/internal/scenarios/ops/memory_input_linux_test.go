//go:build long

package ops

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

const refusalPromise = 200_000_000

// importUnderCap runs the shipped command with 4 GiB of address space, and returns its output, its peak and its processor time.
func importUnderCap(s *Shop, path string) (said string, peak int64, took time.Duration) {
	cmd := s.Deployment().Command(s.Context(), "rondo", "order", "import", "--dry-run", path)
	cmd.Args = append([]string{"sh", "-c", `ulimit -v 4194304 && exec /usr/bin/env "$@"`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	Check(s.T, cmd.Start())
	for process := (&testkit.Process{Cmd: cmd}); PeakMemory(process) > 0; time.Sleep(2 * time.Millisecond) {
		peak = max(peak, int64(PeakMemory(process)))
	}
	_ = cmd.Wait() // the caller judges what it said
	return complaint.String(), peak, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

const ordersHeading = "order_id,customer_id,sku,quantity,unit_price,currency\n"

// workbookWith returns a workbook whose sheet holds some XML.
func workbookWith(rows string) []byte {
	plain := Must(excelize.NewFile().WriteToBuffer())
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	for _, part := range Must(zip.NewReader(bytes.NewReader(plain.Bytes()), int64(plain.Len()))).File {
		var content io.Reader = Must(part.Open())
		if strings.HasSuffix(part.Name, "sheet1.xml") {
			content = strings.NewReader(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` + rows + `</sheetData></worksheet>`)
		}
		Must(io.Copy(Must(packed.Create(part.Name)), content))
	}
	Must(0, packed.Close())
	return out.Bytes()
}

func TestFilesPastTheLimitsAreRefusedInLittleMemory(t *testing.T) {
	s := BareShop(t)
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
		Check(t, os.WriteFile(path, file.content, 0o600))
		Check(t, os.Truncate(path, max(file.size, int64(len(file.content)))))
		said, peak, took := importUnderCap(s, path)
		t.Logf("%s: %d MB, %s", name, peak/1e6, took)
		Contains(t, said, file.cause)
		Equal(t, fmt.Sprintf("%s took %d MB, which is within the promise", name, peak/1e6), peak < refusalPromise, true)
	}
}

func TestMemoryOfAnImportGrowsNoFasterThanItsFile(t *testing.T) {
	s := BareShop(t)
	peakFor := func(rows int) int64 {
		file := bytes.NewBufferString(ordersHeading)
		for i := range rows {
			fmt.Fprintf(file, "order-%d,customer-%d,sku-%d,2,2.55,GBP\n", i/5, i/5%999, i%997)
		}
		path := filepath.Join(t.TempDir(), "orders.csv")
		Check(t, os.WriteFile(path, file.Bytes(), 0o600))
		said, peak, took := importUnderCap(s, path)
		t.Logf("%d rows in %d MB: %d MB, %s", rows, file.Len()/1e6, peak/1e6, took)
		Equal(t, "its complaint", said, "")
		return peak
	}
	usual, tenfold := peakFor(100_000), peakFor(1_000_000)
	Equal(t, fmt.Sprintf("%d MB is within ten times %d MB", tenfold/1e6, usual/1e6), tenfold <= 10*usual, true)
}

func TestBodiesOfEmptyLinesAreRefusedInLittleMemory(t *testing.T) {
	s := NewShop(t)
	process := s.Spawn("order")
	Check(t, process.Ready(t.Context()))
	w := &Worker{T: t, Addr: process.Addr}
	empty := `{"order_id": "A", "lines": [` + strings.Repeat("{},", 690_000) + "{}]}"
	var requests sync.WaitGroup
	for range 16 {
		requests.Go(func() {
			if response, said := w.Request(http.MethodPost, "/v1/orders", empty); response.StatusCode != http.StatusBadRequest {
				t.Errorf("got %d, want 400: %s", response.StatusCode, said)
			}
		})
	}
	requests.Wait()
	peak := PeakMemory(process)
	process.End(syscall.SIGTERM)
	t.Logf("%d MB", peak/1e6)
	Equal(t, fmt.Sprintf("%d MB is within the promise", peak/1e6), peak < refusalPromise, true)
}
