package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
	"github.com/twmb/franz-go/pkg/kbin"
)

// Java frames a snappy batch as small blocks. Other clients send one block, however large, and the
// libraries can unpack a block only whole. So a large one is streamed here.
const (
	maxWholeBlockBytes = 1 << 20
	pageBytes          = 4 << 10
	// maxHeldPages bounds the output that a block may refer back to at any one time.
	maxHeldPages = (64 << 20) / pageBytes
)

var framingMagic = []byte("\x82SNAPPY\x00")

const framingHeaderBytes = 16

var errReachesTooFar = fmt.Errorf("snappy: a block refers back to over %d MiB", maxHeldPages*pageBytes>>20)

// snappyReader reads the blocks of a batch in turn.
type snappyReader struct {
	packed  []byte
	framed  bool
	block   io.Reader
	scratch []byte
}

func newSnappyReader(packed []byte) *snappyReader {
	if len(packed) >= framingHeaderBytes && bytes.HasPrefix(packed, framingMagic) {
		return &snappyReader{packed: packed[framingHeaderBytes:], framed: true}
	}
	return &snappyReader{packed: packed}
}

func (r *snappyReader) Read(p []byte) (int, error) {
	for {
		if r.block != nil {
			n, err := r.block.Read(p)
			if err != io.EOF {
				return n, err
			}
		}
		if len(r.packed) == 0 {
			return 0, io.EOF
		}
		if err := r.openBlock(); err != nil {
			return 0, err
		}
	}
}

func (r *snappyReader) openBlock() error {
	block := r.packed
	r.packed = nil
	if r.framed {
		frames := kbin.Reader{Src: block}
		block = frames.Bytes()
		r.packed = frames.Src
	}
	size, err := snappy.DecodedLen(block)
	if err != nil {
		return err
	}
	if size > maxWholeBlockBytes {
		r.block, err = newBlockStream(block)
		return err
	}
	r.scratch, err = snappy.Decode(r.scratch[:cap(r.scratch)], block)
	r.block = bytes.NewReader(r.scratch)
	return err
}

// element is one step of a block: bytes as they are, or a copy of earlier output.
// See https://github.com/google/snappy/blob/main/format_description.txt
type element struct {
	literal  []byte
	length   int
	distance int // back from the end of the output; 0 for a literal
}

func cutElement(data []byte) (e element, rest []byte, ok bool) {
	r := kbin.Reader{Src: data}
	littleEndian := func(size int) int {
		var number [8]byte
		copy(number[:], r.Span(size))
		return int(binary.LittleEndian.Uint64(number[:]))
	}
	const literal, nearCopy, middleCopy, farCopy = 0, 1, 2, 3
	const longLiteral = 60 // from here on, the tag only says how many bytes hold the length
	tag := littleEndian(1)
	switch kind, upper := tag&3, tag>>2; kind {
	case literal:
		if upper >= longLiteral {
			upper = littleEndian(upper - longLiteral + 1)
		}
		e = element{length: upper + 1, literal: r.Span(upper + 1)}
	case nearCopy:
		e = element{length: upper&7 + 4, distance: upper>>3<<8 | littleEndian(1)}
	case middleCopy:
		e = element{length: upper + 1, distance: littleEndian(2)}
	case farCopy:
		e = element{length: upper + 1, distance: littleEndian(4)}
	}
	return e, r.Src, r.Ok() && (e.literal != nil || e.distance > 0)
}

// blockStream unpacks a block a page at a time, and holds only the pages that are still to be copied from.
type blockStream struct {
	elements      []byte
	current       element // what is left of it
	size, written int
	pages         [][]byte // by number; nil once let go
	neededUntil   []int    // for each page, the output's size after the last copy from it
	held          []int
	unread        []byte
}

// newBlockStream checks the whole block, and notes how long each page is needed.
func newBlockStream(block []byte) (io.Reader, error) {
	_, prefix := binary.Uvarint(block)
	s := &blockStream{elements: block[prefix:]}
	for data := s.elements; len(data) > 0; {
		e, rest, ok := cutElement(data)
		if !ok || e.distance > s.size {
			return nil, snappy.ErrCorrupt
		}
		from := s.size - e.distance
		s.size += e.length
		for len(s.neededUntil)*pageBytes < s.size {
			s.neededUntil = append(s.neededUntil, 0)
		}
		if e.distance > 0 { // a copy is shorter than a page
			s.neededUntil[from/pageBytes] = s.size
			s.neededUntil[(from+e.length-1)/pageBytes] = s.size
		}
		data = rest
	}
	s.pages = make([][]byte, len(s.neededUntil))
	return s, nil
}

func (s *blockStream) Read(p []byte) (int, error) {
	if len(s.unread) == 0 {
		if s.written == s.size {
			return 0, io.EOF
		}
		s.dropPages()
		if len(s.held) == maxHeldPages {
			return 0, errReachesTooFar
		}
		s.unread = s.writePage()
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *blockStream) dropPages() {
	done := func(page int) bool { return s.neededUntil[page] <= s.written }
	for _, page := range s.held {
		if done(page) {
			s.pages[page] = nil
		}
	}
	s.held = slices.DeleteFunc(s.held, done)
}

func (s *blockStream) writePage() []byte {
	number := s.written / pageBytes
	s.held = append(s.held, number)
	s.pages[number] = make([]byte, 0, pageBytes)
	for end := min(s.written+pageBytes, s.size); s.written < end; {
		if s.current.length == 0 {
			s.current, s.elements, _ = cutElement(s.elements)
		}
		var piece []byte
		if s.current.distance == 0 {
			piece = s.current.literal[len(s.current.literal)-s.current.length:]
		} else {
			from := s.written - s.current.distance
			piece = s.pages[from/pageBytes][from%pageBytes:]
		}
		piece = piece[:min(len(piece), s.current.length, end-s.written)]
		s.pages[number] = append(s.pages[number], piece...)
		s.current.length -= len(piece)
		s.written += len(piece)
	}
	return s.pages[number]
}
