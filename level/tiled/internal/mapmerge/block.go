package mapmerge

import (
	"cmp"
	"encoding/binary"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/propbag/propbag/level/tiled/internal/celldata"
)

// block is the cells of a layer, or of one of its chunks.
type block struct {
	span
	layer *element
	// text is the content that spells the cells.
	text                  string
	encoding, compression string
	x, y, width           int
	cells                 []uint32
	// err says why there are no cells.
	err error
}

// asTags is the encoding of cells that are each a <tile>.
const asTags = "xml"

// readBlock returns nil for an element that doesn't hold cells itself.
func readBlock(text string, e *element, decoder *celldata.Decoder) *block {
	isXML := text[e.start] == '<'
	layer, stated := e, e
	for layer != nil && layer.tag != "layer" {
		layer, stated = layer.parent, layer
	}
	switch {
	case layer == nil, len(e.children) > 0 && isXML:
		return nil
	case !isXML && e.content != span{}:
		stated = layer
	case e.tag != "chunk" && (e.tag != "data" || isInfinite(layer)):
		return nil
	}
	b := &block{span: e.content, layer: layer, text: text[e.content.start:e.content.end]}
	b.encoding, b.compression = cmp.Or(stated.text("encoding"), "csv"), stated.text("compression")
	if isXML && !stated.attr("encoding").isPresent() {
		b.encoding = asTags
	}
	sized := layer
	if e.tag == "chunk" {
		sized, b.x, b.y = e, e.attr("x").number(), e.attr("y").number()
	}
	b.width = sized.attr("width").number()
	b.cells, b.err = b.decode(decoder, sized.attr("height").number())
	return b
}

func isInfinite(e *element) bool {
	for e.parent != nil && e.tag != "map" {
		e = e.parent
	}
	return e.text("infinite") == "1" || e.text("infinite") == "true"
}

var (
	cellTag    = regexp.MustCompile(`<tile\b[^>]*?(/>|>\s*</tile\s*>)`)
	cellNumber = regexp.MustCompile(`-?[0-9]+`)
)

func (b *block) decode(decoder *celldata.Decoder, height int) ([]uint32, error) {
	const longestSide = 1 << 24
	if min(b.width, height) < 0 || max(b.width, height) > longestSide {
		return nil, errors.New("its width or height is out of range")
	}
	text := strings.ReplaceAll(strings.TrimSpace(b.text), `\/`, "/")
	decoder.Encoding, decoder.Compression = b.encoding, b.compression
	if b.encoding == asTags {
		decoder.Encoding = "csv"
		text = cellTag.ReplaceAllStringFunc(text, func(tag string) string { return cmp.Or(cellNumber.FindString(tag), "0") + "," })
	}
	packed, err := decoder.Decode(text, int64(b.width)*int64(height))
	cells := make([]uint32, len(packed)/celldata.Size)
	for i := range cells {
		cells[i] = binary.LittleEndian.Uint32(packed[i*celldata.Size:])
	}
	return cells, err
}

func (b *block) height() int { return len(b.cells) / max(b.width, 1) }

// spell returns the content for other cells, in the block's encoding and layout.
func (b *block) spell(cells []uint32, width int) string {
	switch b.encoding {
	case "base64":
		digits := celldata.Base64(cells, b.compression)
		if strings.Contains(b.text, `\/`) {
			digits = strings.ReplaceAll(digits, "/", `\/`)
		}
		return strings.Replace(b.text, strings.TrimSpace(b.text), digits, 1)
	case asTags:
		return b.layOut(cellTag, cells, width, func(gid uint32) string {
			if gid == 0 {
				return "<tile/>"
			}
			return `<tile gid="` + strconv.FormatUint(uint64(gid), 10) + `"/>`
		})
	}
	return b.layOut(cellNumber, cells, width, func(gid uint32) string { return strconv.FormatUint(uint64(gid), 10) })
}

// layOut keeps the bytes of all that is unchanged. Cells of another size get the space
// that the first rows have.
func (b *block) layOut(item *regexp.Regexp, cells []uint32, width int, spell func(uint32) string) string {
	items := item.FindAllStringIndex(b.text, -1)
	if len(items) == 0 {
		return b.text
	}
	gapAfter := func(i int) string {
		if i+1 >= len(items) {
			return ","
		}
		return b.text[items[i][1]:items[i+1][0]]
	}
	isResized := width != b.width || len(cells) != len(items)
	var out strings.Builder
	out.WriteString(b.text[:items[0][0]])
	for i, gid := range cells {
		switch {
		case i == 0:
		case !isResized:
			out.WriteString(gapAfter(i - 1))
		case i%width == 0:
			out.WriteString(gapAfter(b.width - 1))
		default:
			out.WriteString(gapAfter(0))
		}
		if !isResized && gid == b.cells[i] {
			out.WriteString(b.text[items[i][0]:items[i][1]])
		} else {
			out.WriteString(spell(gid))
		}
	}
	out.WriteString(b.text[items[len(items)-1][1]:])
	return out.String()
}
