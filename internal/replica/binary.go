package replica

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/wire"
)

// docs/updates.md describes the binary form. No text starts with the first byte of its magic.
const (
	magic         = "\x89PU"
	binaryVersion = 1
	checksumSize  = 4
)

// The bits of the byte that follows the version.
const (
	isFromServer = 1 << iota
	hasReceipt
	wantsAnswer
	hasAllFiles
	hasPrefabs
	hasDeltas

	allFlags = 1<<iota - 1
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func flagIf(flag byte, on bool) byte {
	if on {
		return flag
	}
	return 0
}

func encodeBinary(l *Level, h header, c content, digest uint64) []byte {
	const roomForHeader = 64
	w := &wire.Writer{Bytes: append(make([]byte, 0, roomForHeader+len(c.rows)), magic...)}
	w.Byte(binaryVersion)
	flags := flagIf(isFromServer, h.from == Server) | flagIf(hasDeltas, c.deltas != nil) |
		flagIf(hasReceipt, h.receipt != nil) | flagIf(wantsAnswer, h.receipt != nil && h.receipt.wantsAnswer) |
		flagIf(hasAllFiles, c.files.isComplete) | flagIf(hasPrefabs, !c.files.isComplete && len(c.files.entries) > 0)
	w.Byte(flags)
	w.Text(h.source)
	w.Number(uint64(h.since))
	w.Number(uint64(h.until))
	w.Digest(digest)
	if flags&hasReceipt != 0 {
		w.Text(h.receipt.of)
		w.Number(uint64(h.receipt.version))
	}
	if flags&hasAllFiles != 0 {
		w.Text(l.Title)
	}
	if flags&(hasAllFiles|hasPrefabs) != 0 {
		c.files.write(w)
	}
	if flags&hasDeltas != 0 {
		c.deltas.Root().WriteBinary(w)
	}
	w.Bytes = append(w.Bytes, c.rows...)
	return binary.LittleEndian.AppendUint32(w.Bytes, crc32.Checksum(w.Bytes, castagnoli))
}

// checked returns an update without its checksum, if it is whole and of a version that can be read.
func checked(update []byte, limit int64) ([]byte, error) {
	end := len(update) - checksumSize
	switch {
	case int64(len(update)) > limit:
		return nil, report.Errorf(updatePosition, diag.Limit, "the update holds more than the limit of %d bytes", limit)
	case end <= len(magic):
		return nil, damaged(errors.New("it ends too soon"))
	case string(update[:len(magic)]) != magic:
		return nil, report.Errorf(updatePosition, diag.Syntax, "this is no update")
	case update[len(magic)] > binaryVersion:
		const tooNew = "the update is of binary version %d, from a newer program; this one reads up to version %d"
		return nil, report.Errorf(updatePosition, diag.Syntax, tooNew, update[len(magic)], binaryVersion)
	case update[len(magic)] == 0:
		return nil, damaged(errors.New("it has no version"))
	case binary.LittleEndian.Uint32(update[end:]) != crc32.Checksum(update[:end], castagnoli):
		return nil, damaged(errors.New("its checksum is wrong"))
	}
	return update[:end], nil
}

// decodeBinary reads up to the rows, which mean nothing until the digest has been compared.
func decodeBinary(l *Level, update []byte) (*message, error) {
	update, err := checked(update, l.Limits.Bytes)
	if err != nil {
		return nil, err
	}
	r := wire.NewReader(update, len(magic)+1)
	flags := r.Byte()
	if flags > allFlags {
		r.Failf("it has unknown flags")
	}
	m := &message{header: header{from: Client}, reader: r}
	if flags&isFromServer != 0 {
		m.from = Server
	}
	m.source, m.since, m.until, m.digest = r.Text(), Version(r.Number()), Version(r.Number()), r.Digest()
	if flags&hasReceipt != 0 {
		m.receipt = &receipt{r.Text(), Version(r.Number()), flags&wantsAnswer != 0}
	}
	title := l.Title
	if flags&hasAllFiles != 0 {
		title, m.files.isComplete = r.Text(), true
	}
	if flags&(hasAllFiles|hasPrefabs) != 0 {
		m.files.read(r)
	}
	if flags&hasDeltas != 0 {
		m.root = delta.ReadBinary(r, l.Limits.Depth)
	} else {
		m.root = delta.NewInUpdate()
	}
	if r.Err() != nil {
		return nil, damaged(r.Err())
	}
	if title != l.Title {
		return nil, report.Errorf(updatePosition, diag.Syntax, "the update is for level %s, and this is %s", report.Quote(title), report.Quote(l.Title))
	}
	return m, nil
}
