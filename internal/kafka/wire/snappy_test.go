package wire

import (
	"bytes"
	"io"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
)

func FuzzSnappyStreamAgreesWithTheLibrary(f *testing.F) {
	f.Add(s2.EncodeSnappy(nil, bytes.Repeat([]byte(`{"sku":"85123A","quantity":6,"unit_price":"2.55"},`), 180)))
	f.Add(s2.EncodeSnappy(nil, make([]byte, 9000)))
	f.Fuzz(func(t *testing.T, block []byte) {
		if size, err := snappy.DecodedLen(block); err != nil || size > 1<<20 {
			return
		}
		var got []byte
		stream, err := newBlockStream(block)
		if err == nil {
			got, err = io.ReadAll(stream)
		}
		if want, invalid := snappy.DecodeStrict(nil, block); invalid == nil && (err != nil || !bytes.Equal(got, want)) {
			t.Fatalf("got %d bytes and %v, want the library's %d", len(got), err, len(want))
		}
	})
}
