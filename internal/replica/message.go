package replica

import (
	"cmp"
	"strconv"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/delta"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/internal/source"
	"github.com/propbag/propbag/internal/wire"
)

// header is what an update says of itself.
type header struct {
	from   Role
	source string
	since  Version
	until  Version
	// receipt is nil unless the update is between a [Peer] and its client.
	receipt *receipt
}

// receipt acknowledges the other side's updates.
type receipt struct {
	// of is the other side's source, and version the newest that was applied from it.
	of      string
	version Version
	// wantsAnswer is false if the update is nothing but a receipt, which would be answered for ever.
	wantsAnswer bool
}

// content is what an update is to say of the level.
type content struct {
	// deltas is nil if there are none.
	deltas *delta.Builder
	rows   []byte
	// oldestCell is the earliest version of a value in the rows, or zero.
	oldestCell Version
	files      fileList
	// needsVersion2 is true if the first release could not read it as XML.
	needsVersion2 bool
}

func (c *content) isEmpty() bool { return c.deltas == nil && len(c.rows) == 0 && !c.files.isComplete }

// message is an update that has been read.
type message struct {
	header
	files fileList
	root  *delta.Delta

	// The rest is set only in the binary form. The reader stands before the rows, and is nil in XML.
	reader *wire.Reader
	digest uint64
}

// encode completes a header, and writes an update.
func (g *Log) encode(l *Level, h header, c content) ([]byte, error) {
	h.source, h.until = g.self(), g.now
	if l.Binary {
		return encodeBinary(l, h, c, g.numberingOf(l).digest), nil
	}
	return encodeXML(l, h, c)
}

// decode reads an update of either form.
func decode(l *Level, update []byte) (*message, error) {
	if update[0] == magic[0] {
		return decodeBinary(l, update)
	}
	return decodeXML(l, update)
}

var xmlFormat = delta.Format{Tag: "update", Name: "update", Version: 2}

func encodeXML(l *Level, h header, c content) ([]byte, error) {
	decimal := func(v Version) string { return strconv.FormatUint(uint64(v), 10) }
	attrs := []source.Value{
		{Name: "from", Text: string(h.from)}, {Name: "source", Text: h.source},
		{Name: "since", Text: decimal(h.since)}, {Name: "until", Text: decimal(h.until)},
	}
	if r := h.receipt; r != nil {
		attrs = append(attrs, source.Value{Name: "to", Text: r.of}, source.Value{Name: "received", Text: decimal(r.version)})
		attrs = append(attrs, source.Value{Name: "answer", Text: strconv.FormatBool(r.wantsAnswer)})
	}
	if c.files.isComplete {
		attrs = append(attrs, source.Value{Name: "files", Text: c.files.text()})
	} else if len(c.files.entries) > 0 {
		attrs = append(attrs, source.Value{Name: "prefabs", Text: c.files.text()})
	}
	format := xmlFormat
	if !c.needsVersion2 {
		format.Version = 1
	}
	if c.deltas == nil {
		c.deltas = delta.NewBuilder(l.Level)
	}
	text, err := c.deltas.Encode(format, attrs...)
	return []byte(text), err
}

func decodeXML(l *Level, update []byte) (*message, error) {
	doc, err := delta.Decode(l.Level, xmlFormat, string(update))
	if err != nil {
		return nil, err
	}
	m := &message{root: doc.Root}
	m.from, m.source = Role(doc.Text("from")), doc.Text("source")
	m.since, m.until = Version(doc.Number("since")), Version(doc.Number("until"))
	if doc.Text("received") != "" {
		m.receipt = &receipt{doc.Text("to"), Version(doc.Number("received")), doc.Text("answer") == "true"}
	}
	m.files.isComplete = doc.Text("files") != ""
	if err := m.files.parse(cmp.Or(doc.Text("files"), doc.Text("prefabs"))); err != nil {
		return nil, damaged(err)
	}
	return m, doc.Err()
}

var updatePosition = diag.Position{File: xmlFormat.Name}

func damaged(cause error) error {
	return report.Errorf(updatePosition, diag.Syntax, "the update is damaged: %v", cause)
}
