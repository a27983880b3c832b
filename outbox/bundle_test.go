package outbox

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rondo/rondo/events"
)

var bundled = []events.Record{
	{Topic: "orders", Key: []byte("A-1"), Value: []byte(`{}`), Headers: events.Headers{{Key: "ce_type", Value: []byte("placed")}}},
	{Topic: "/tombstones", Key: []byte("gone"), Headers: events.Headers{}},
	{Topic: "keyless", Value: []byte{}, Headers: events.Headers{}},
}

func TestBundleKeepsNullApartFromEmpty(t *testing.T) {
	got, err := unpack(pack(bundled))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(bundled, got); diff != "" {
		t.Error(diff)
	}
}

// Lanes are stored, so every version must give a key the same one.
func TestLaneIsStable(t *testing.T) {
	if lane := LaneOf("orders", []byte("abc")); lane != 0x44bc2cf5ad770999 {
		t.Errorf("the lane is %#x", lane)
	}
}

func FuzzBundle(f *testing.F) {
	plain, _ := decompressor.DecodeAll(pack(bundled), nil)
	f.Add(plain)
	f.Fuzz(func(t *testing.T, plain []byte) {
		records, err := unpack(compressor.EncodeAll(plain, nil))
		if err != nil {
			return
		}
		again, err := unpack(pack(records))
		if diff := cmp.Diff(records, again); err != nil || diff != "" {
			t.Error(err, diff)
		}
	})
}
