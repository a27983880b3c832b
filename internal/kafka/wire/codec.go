package wire

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/segmentio/kafka-go/compress"
)

// source is the bytes of a batch's records, unpacked as they are read.
type source struct {
	byteStream
	close func()
	taken int64
}

type byteStream interface {
	io.Reader
	io.ByteReader
}

func (b Batch) open() (*source, error) {
	packed := bytes.NewReader(b.packed)
	switch codec := compress.Compression(b.attributes & codecBits); codec {
	case compress.None:
		return &source{byteStream: packed, close: func() {}}, nil
	case compress.Gzip, compress.Lz4:
		r := codec.Codec().NewReader(packed)
		return &source{byteStream: bufio.NewReader(r), close: func() { _ = r.Close() }}, nil
	case compress.Snappy:
		return &source{byteStream: bufio.NewReader(newSnappyReader(b.packed)), close: func() {}}, nil
	case compress.Zstd:
		return openZstd(packed)
	default:
		return nil, fmt.Errorf("the batch has the unknown codec %d", codec)
	}
}

// maxZstdWindow is what the highest level of compression asks for. Levels up to 19 ask for 8 MiB at most.
const maxZstdWindow = 128 << 20

var zstdDecoders sync.Pool

// openZstd does not use the library's reader, which grants a batch whatever window it asks for.
func openZstd(packed io.Reader) (*source, error) {
	decoder, pooled := zstdDecoders.Get().(*zstd.Decoder)
	var err error
	if pooled {
		err = decoder.Reset(packed)
	} else {
		decoder, err = zstd.NewReader(packed,
			zstd.WithDecoderConcurrency(1), // starts no goroutine
			zstd.WithDecoderMaxWindow(maxZstdWindow),
			zstd.WithDecoderMaxMemory(maxZstdWindow))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	release := func() {
		_ = decoder.Reset(nil) // lets go of the reply
		zstdDecoders.Put(decoder)
	}
	return &source{byteStream: bufio.NewReader(decoder), close: release}, nil
}
