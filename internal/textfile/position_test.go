package textfile

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEveryPositionIsAsCounted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, pieces := range [][]string{{"a"}, {"abc", "\n"}, {"abc", "\r\n"}, {strings.Repeat("x", 299), "\r", "\n", "\r\n", "é", "語"}} {
		var text strings.Builder
		for text.Len() < 40*stride {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		f, line, column := New("f", text.String()), 1, 1
		for at, r := range f.Text {
			if got := f.Position(at); got.Line != line || got.Column != column {
				t.Fatalf("among %q, offset %d is at %v, want %d:%d", pieces, at, got, line, column)
			}
			column++
			if r == '\n' || r == '\r' && !strings.HasPrefix(f.Text[at:], "\r\n") {
				line, column = line+1, 1
			}
		}
	}
}
