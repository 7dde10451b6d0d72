package textfile

import (
	"compress/gzip"
	"io"
	"strings"
)

const gzipMagic = "\x1f\x8b"

// unmeasured is how much is unpacked on trust. More is first unpacked only to
// be counted, so that refusing a bomb takes little memory.
const unmeasured = 16 << 20

func (f *File) gunzip(packed string, limit int64) (string, error) {
	var b strings.Builder
	size, err := f.unpack(&b, packed, min(limit, unmeasured))
	if err == nil && size > unmeasured && size <= limit {
		b.Reset()
		if size, err = f.unpack(io.Discard, packed, limit); err == nil && size <= limit {
			b.Grow(int(size))
			_, err = f.unpack(&b, packed, limit)
		}
	}
	if err != nil {
		return "", f.refuse("the gzip data is damaged or cut short: " + err.Error())
	} else if size > limit {
		return "", tooLarge(f.Name, limit)
	}
	return b.String(), nil
}

// unpack writes out each member of a gzip file, and stops once it is past limit.
// Like gunzip, it takes zeros after the last member as padding.
func (f *File) unpack(w io.Writer, packed string, limit int64) (size int64, err error) {
	var z gzip.Reader
	end, buf := len(strings.TrimRight(packed, "\x00")), make([]byte, 32<<10)
	for r := strings.NewReader(packed); len(packed)-r.Len() < end && size <= limit; {
		if err := z.Reset(r); err != nil {
			return 0, err
		}
		if f.Form.gzip == nil {
			header := z.Header
			f.Form.gzip = &header
		}
		z.Multistream(false)
		n, err := io.CopyBuffer(w, beyond(&z, limit-size), buf)
		if err != nil {
			return 0, err
		}
		size += n
	}
	return size, nil
}
