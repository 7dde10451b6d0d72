package xmlsrc

import "testing"

func TestSkippingEightBytesAtOnceStopsWhereSingleStepsDo(t *testing.T) {
	for first := range 256 {
		for second := range 256 {
			for at := range 9 {
				text := []byte("a b.c-d 0 1 2 3 4 5")
				text[at], text[at+1] = byte(first), byte(second)
				want := 0
				for want < len(text) && classes[text[want]]&special == 0 {
					want++
				}
				if got := skipOrdinary(string(text), 0); got != want {
					t.Fatalf("%q: got %d, want %d", text, got, want)
				}
			}
		}
	}
}
