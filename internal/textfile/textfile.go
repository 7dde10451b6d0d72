// Package textfile turns a file's bytes into UTF-8 text and back, so that a
// save keeps the compression, byte order mark and encoding that it found.
package textfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unsafe"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/report"
)

// DefaultLimit is the most bytes that a file may hold, after gunzip.
const DefaultLimit = 256 << 20

// File is a decoded file. Text has no byte order mark, and keeps its line ends.
type File struct {
	Name string
	Text string
	Form Form
	// Warnings are doubts about the encoding.
	Warnings diag.List
	lines    lineIndex
}

// Form is how text is stored. The zero value is plain UTF-8.
type Form struct {
	gzip    *gzip.Header
	bom     bool
	charset charset
}

// New returns a plain UTF-8 file.
func New(name, text string) *File { return &File{Name: name, Text: text} }

func tooLarge(name string, limit int64) error {
	return report.Errorf(diag.Position{File: name}, diag.Limit, "the file holds more than the limit of %d bytes", limit)
}

// ReadAll reads at most limit bytes. Size, where known, saves regrowing.
func ReadAll(name string, r io.Reader, size, limit int64) (string, error) {
	if size > limit {
		return "", tooLarge(name, limit)
	}
	// The spare room lets the buffer see the end of the file without regrowing.
	buf := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := buf.ReadFrom(beyond(r, limit)); err != nil {
		return "", err
	}
	if int64(buf.Len()) > limit {
		return "", tooLarge(name, limit)
	}
	// Nothing else refers to the buffer, so it can become the string without a copy.
	return unsafe.String(unsafe.SliceData(buf.Bytes()), buf.Len()), nil
}

// beyond reads one byte past a limit, which shows whether r keeps to it.
func beyond(r io.Reader, limit int64) io.Reader {
	return io.LimitReader(r, min(limit, math.MaxInt64-1)+1)
}

// Decode decodes a file's bytes. Its errors are a [diag.List].
func Decode(name, raw string, limit int64) (*File, error) {
	f := &File{Name: name}
	var err error
	if strings.HasPrefix(raw, gzipMagic) {
		raw, err = f.gunzip(raw, limit)
	} else if int64(len(raw)) > limit {
		err = tooLarge(name, limit)
	}
	if err == nil {
		err = f.decode(raw)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Gzipped returns the form with compression turned on or off.
func (f Form) Gzipped(on bool) Form {
	if !on {
		f.gzip = nil
	} else if f.gzip == nil {
		f.gzip = &gzip.Header{OS: 255}
	}
	return f
}

// Plain reports whether text is stored as it is.
func (f Form) Plain() bool { return f == Form{} }

// Encode returns the bytes that store text.
func (f Form) Encode(text string) (string, error) {
	if f.bom {
		text = "\ufeff" + text
	}
	raw, err := f.charset.encode(text)
	if err != nil || f.gzip == nil {
		return raw, err
	}
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	z.Header = *f.gzip
	_, err = io.WriteString(z, raw)
	if err = errors.Join(err, z.Close()); err != nil {
		return "", fmt.Errorf("compress: %w", err)
	}
	return packed.String(), nil
}

// IsLike reports whether two forms store a text in the same way.
func (f Form) IsLike(other Form) bool {
	return (f.gzip == nil) == (other.gzip == nil) && f.bom == other.bom && f.charset == other.charset
}
