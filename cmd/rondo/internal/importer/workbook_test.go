package importer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const firstSheet = "Sheet1"

func workbook(t testing.TB, rows [][]any, change func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	var err error
	for i, row := range rows {
		err = errors.Join(err, book.SetSheetRow(firstSheet, fmt.Sprint("A", i+1), &row))
	}
	if change != nil {
		err = errors.Join(err, change(book))
	}
	var file strings.Builder
	if err := errors.Join(err, book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestWorkbooks(t *testing.T) {
	// order has its sku in C3, its quantity in D3, its price in E3 and its discount in G3.
	order := func(sku, price, discount any, change func(*excelize.File) error) string {
		header := []any{"order_id", "customer_id", "sku", "quantity", "unit_price", "currency", "discount"}
		return workbook(t, [][]any{{"Orders"}, header, {7, "c", sku, 2, price, "KWD", discount}}, change)
	}
	format := func(cell, code string) func(*excelize.File) error {
		return func(book *excelize.File) error {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			return errors.Join(err, book.SetCellStyle(firstSheet, cell, cell, style))
		}
	}
	shortDate := func(book *excelize.File) error {
		style, err := book.NewStyle(&excelize.Style{NumFmt: 14})
		return errors.Join(err, book.SetCellStyle(firstSheet, "E3", "E3", style))
	}
	copied := func(book *excelize.File) error {
		second, err := book.NewSheet("June")
		return errors.Join(err, book.CopySheet(0, second), book.SetCellValue("June", "D3", 5))
	}
	notes := func(book *excelize.File) error {
		_, err := book.NewSheet("Notes")
		return errors.Join(err, book.MoveSheet("Notes", firstSheet))
	}
	formula := func(book *excelize.File) error { return book.SetCellFormula(firstSheet, "G3", "E3/2") }

	merged := func(book *excelize.File) error {
		next := []any{7, "c", "b", 1, 10, "KWD"}
		return errors.Join(book.SetSheetRow(firstSheet, "A4", &next), book.MergeCell(firstSheet, "D3", "D4"))
	}

	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: maxWorkbookBytes + 1})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}

	checkReadings(t, []reading{
		{order("007", 1.125, nil, nil), Options{}, "7 c KWD 2.250 [{007 2 "},
		{order("a", 0.30000000000000004, nil, nil), Options{}, "KWD 0.600"},
		{order("a", 1234.56, nil, format("E3", "#,##0")), Options{}, "KWD 2469.120"},
		{order("a", "1.125", nil, nil), Options{}, "is ambiguous"},
		{order("a", "1.000", 2.5, nil), Options{}, `unit_price "1.000" is ambiguous`},
		{order("a", "1.000", 2.5, nil), Options{Mark: ','}, "KWD 1997.500"},
		{order(42, 1, nil, format("C3", `"C"0000`)), Options{}, `is the number 42, but its format shows it as "C0042"`},
		{order(4200, 1, nil, format("C3", "#,##0")), Options{}, "[{4200 2 "},
		{order("a", 45352, nil, format("E3", "mmm d, yyyy")), Options{}, "unit_price in cell E3 has been turned into the date"},
		{order("a", 45352, nil, shortDate), Options{}, "unit_price in cell E3 has been turned into the date"},
		{order("a", 3, nil, format("E3", `[Red]0.00 "KWD";[$$-409]0.00`)), Options{}, "KWD 6.000"},
		{order(7, 1, nil, format("C3", "0000")), Options{}, "[{0007 2 "},
		{order(5012345678900, 1, nil, nil), Options{}, "[{5012345678900 2 "},
		{order(5.0123456789e18, 1, nil, nil), Options{}, "sku in cell C3 has been turned into the number"},
		{order(45000, 1, nil, format("C3", "d-mmm")), Options{}, "Line:3 Key:7 Cause:sku in cell C3 has been turned into the date"},
		{order("a", 45000, nil, format("E3", "dd.mm.yyyy")), Options{}, "unit_price in cell E3 has been turned into the date"},
		{order("a", 10, 0.15, format("G3", "0%")), Options{}, "but a rate; add --discounts percent"},
		{order("a", 10, 0.15, format("G3", "0%")), Options{Discounts: Percent}, "KWD 17.000"},
		{order("a", 10, nil, formula), Options{}, "discount in cell G3 is a formula that was never calculated"},
		{order("a", 1, nil, merged), Options{}, "quantity in cell D4 is merged"},
		{order("a", 1, nil, notes), Options{}, "KWD 2.000"},
		{order("a", 1, nil, copied), Options{}, `the sheets "Sheet1" and "June" both have the columns; choose one with --sheet`},
		{order("a", 1, nil, copied), Options{Sheet: "June"}, "KWD 5.000"},
		{order("a", 1, nil, copied), Options{Sheet: "May"}, `there is no sheet "May"; the workbook has "Sheet1", "June"`},
		{workbook(t, [][]any{{"Name", "Qty"}}, nil), Options{}, `Line 1 has "Name", "Qty"`},
		{bomb.String(), Options{}, "over the limit of 64 MiB unpacked"},
	})
}
