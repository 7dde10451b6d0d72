// Package textfile turns a file's bytes into UTF-8 text and back, so that a
// save keeps the compression, byte order mark and encoding that it found.
package textfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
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

// ReadAll reads at most limit bytes. Size, where known, saves regrowing.
func ReadAll(name string, r io.Reader, size, limit int64) (string, error) {
	tooLarge := func() error {
		return report.Errorf(diag.Position{File: name}, diag.Limit, "the file holds more than the limit of %d bytes", limit)
	}
	if size > limit {
		return "", tooLarge()
	}
	data := make([]byte, size)
	n, err := io.ReadFull(r, data)
	data = data[:n]
	if err == nil {
		var rest []byte
		if rest, err = io.ReadAll(io.LimitReader(r, limit-size+1)); err != nil {
			return "", err
		}
		if int64(n+len(rest)) > limit {
			return "", tooLarge()
		}
		if n == 0 {
			data = rest
		} else {
			data = append(data, rest...)
		}
	} else if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return "", err
	}
	// Nothing else refers to data, so it can become the string without a copy.
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// Decode decodes a file's bytes. Its errors are a [diag.List].
func Decode(name, raw string, limit int64) (*File, error) {
	f := &File{Name: name}
	if strings.HasPrefix(raw, "\x1f\x8b") {
		z, err := gzip.NewReader(strings.NewReader(raw))
		if err == nil {
			header := z.Header
			f.Form.gzip = &header
			raw, err = ReadAll(name, z, 0, limit)
		}
		if _, ours := errors.AsType[diag.List](err); ours {
			return nil, err
		} else if err != nil {
			return nil, report.Errorf(diag.Position{File: name, Line: 1, Column: 1}, diag.Encoding, "the gzip data is damaged or cut short: %v", err)
		}
	}
	if err := f.decode(raw); err != nil {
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
