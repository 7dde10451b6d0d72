package celldata

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zstd"
)

// Base64 returns cells as Tiled stores them, under a compression that a [Decoder] knows.
func Base64(cells []uint32, compression string) string {
	packed := make([]byte, 0, len(cells)*Size)
	for _, gid := range cells {
		packed = binary.LittleEndian.AppendUint32(packed, gid)
	}
	var (
		out bytes.Buffer
		w   io.WriteCloser
	)
	switch compression {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1)) // only a bad option fails
	default:
		return base64.StdEncoding.EncodeToString(packed)
	}
	_, _ = w.Write(packed) // a buffer takes all that it is given
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}
