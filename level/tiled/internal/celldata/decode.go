// Package celldata reads and writes the texts in which Tiled stores a layer's cells.
package celldata

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/internal/report"
)

// Size is the bytes of one gid.
const Size = 4

// IDBits are those of a gid that number its tile. The others flip it.
const IDBits = 1<<28 - 1

// ErrTooMany is the error of cells beyond a [Decoder]'s Limit.
var ErrTooMany = errors.New("its cells take more than the limit")

// Decoder turns the texts of one layer into gids.
type Decoder struct {
	Encoding, Compression string
	// Limit is the most bytes of all texts together, and used counts them.
	Limit, used int64
	// zstd is made at its first use, and serves all chunks.
	zstd *zstd.Decoder
}

// Close frees what the decoder holds.
func (d *Decoder) Close() {
	if d.zstd != nil {
		d.zstd.Close()
	}
}

// Decode returns exactly count gids, little-endian. Memory grows with the data that is really there,
// and never beyond what count allows.
func (d *Decoder) Decode(text string, count int64) (gids []byte, err error) {
	if count > (d.Limit-d.used)/Size {
		return nil, fmt.Errorf("%w of %d bytes", ErrTooMany, d.Limit)
	}
	size := count * Size
	d.used += size
	switch cmp.Or(d.Encoding, "csv") {
	case "csv":
		gids, err = decodeCSV(text, size)
	case "base64":
		gids, err = d.decodeBase64(text, size)
	default:
		err = fmt.Errorf("the encoding %s is neither csv nor base64", report.Quote(d.Encoding))
	}
	switch found := int64(len(gids)); {
	case err != nil:
		return nil, err
	case found > size:
		return nil, fmt.Errorf("the data has more cells than the %d of its width and height", count)
	case found < size:
		return nil, fmt.Errorf("the data has %d cells, but its width and height make %d", found/Size, count)
	}
	return gids, nil
}

// decodeCSV stops once it has more than size bytes.
func decodeCSV(text string, size int64) ([]byte, error) {
	text = strings.TrimRight(text, ", \t\r\n")
	if text == "" {
		return nil, nil
	}
	gids := make([]byte, 0, min(size, int64(len(text)+1)/2*Size))
	for field := range strings.SplitSeq(text, ",") {
		field = strings.TrimSpace(field)
		gid, ok := parseGID(field)
		if !ok {
			return nil, fmt.Errorf("cell %d is %s, and no tile's number", len(gids)/Size+1, report.Quote(field))
		}
		gids = binary.LittleEndian.AppendUint32(gids, gid)
		if int64(len(gids)) > size {
			break
		}
	}
	return gids, nil
}

// parseGID has a fast way for plain digits.
func parseGID(text string) (uint32, bool) {
	if gid, err := strconv.ParseUint(text, 10, 32); err == nil {
		return uint32(gid), true
	}
	gid, err := classdef.Parse[uint32](text)
	return gid, err == nil
}

// decodeBase64 stops once it has more than size bytes.
func (d *Decoder) decodeBase64(text string, size int64) ([]byte, error) {
	digits := strings.TrimRight(strings.NewReplacer(" ", "", "\t", "").Replace(text), "=\r\n")
	packed, err := base64.RawStdEncoding.DecodeString(digits)
	if err != nil {
		return nil, fmt.Errorf("the data is damaged: %w", err)
	}
	var unpacked io.Reader
	switch d.Compression {
	case "":
		return packed, nil
	case "gzip", "zlib":
		unpacked, err = inflate(packed)
	case "zstd":
		unpacked, err = d.unzstd(packed)
	default:
		return nil, fmt.Errorf("the compression %s is none of gzip, zlib and zstd", report.Quote(d.Compression))
	}
	var gids []byte
	if err == nil {
		gids, err = io.ReadAll(io.LimitReader(unpacked, size+1))
	}
	if err != nil {
		return nil, fmt.Errorf("the %s data is damaged or cut short: %w", d.Compression, err)
	}
	return gids, nil
}

// inflate tells gzip from zlib by the data, as Tiled does.
func inflate(packed []byte) (io.Reader, error) {
	if bytes.HasPrefix(packed, []byte("\x1f\x8b")) {
		return gzip.NewReader(bytes.NewReader(packed))
	}
	return zlib.NewReader(bytes.NewReader(packed))
}

func (d *Decoder) unzstd(packed []byte) (io.Reader, error) {
	if d.zstd == nil {
		// A frame says how much memory it wants. The usual levels ask for up to 8 MiB, whatever the data.
		window := uint64(min(max(d.Limit, 8<<20), 128<<20))
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window), zstd.WithDecodeBuffersBelow(0))
		if err != nil {
			return nil, err
		}
		d.zstd = decoder
	}
	return d.zstd, d.zstd.Reset(bytes.NewReader(packed))
}
