package xmlsrc

// characterData gathers an element's own text. The scanner yields no token for
// white space alone, which is layout unless it parts two pieces of text, as it may
// between CDATA sections and comments.
type characterData struct {
	pieces []string
	// running is true from a piece to the next child element.
	running bool
	// space is what has been passed over since the last piece.
	space []string
}

func (c *characterData) add(piece string) {
	c.pieces = append(append(c.pieces, c.space...), piece)
	c.space, c.running = nil, true
}

func (c *characterData) addSpace(raw string) {
	if c.running && raw != "" {
		c.space = append(c.space, lineEnds.Replace(raw))
	}
}

// interrupt is for a child element, the space around which is layout.
func (c *characterData) interrupt() { c.space, c.running = nil, false }
