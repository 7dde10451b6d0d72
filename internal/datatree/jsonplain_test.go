package datatree

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFirstKeysPassesOverBracketsThatAreText(t *testing.T) {
	text := `{"a": [{"x": "]}", 'y': ']}', "z": "\"]"} /* ] */ // }` + "\n" + `, it's], "b": {"c": {}}, "d": 1, "e": [`
	var got []string
	for key := range FirstKeys(text, "{") {
		got = append(got, key)
	}
	if want := []string{"a", "b", "d", "e"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A space before a colon sends a member the slow way.
func TestPlainMembersAreCheckedAndIndexedAsOthersAre(t *testing.T) {
	outcome := func(text string) string {
		j, err := ScanJSON(text, Limits{Depth: 8})
		if err != nil {
			return fmt.Sprintf("%#v", err)
		}
		var found strings.Builder
		fmt.Fprintln(&found, j.Size)
		for key, v := range j.Root().Members() {
			fmt.Fprintln(&found, key, v.Span, v.Plain(), v.Text())
		}
		return found.String()
	}
	for _, value := range []string{`1`, `-1.5e3`, `true`, `NULL`, `"x"`, `"é"`, `"\q"`, `'x'`, `12x`, `tru`, `"x`, ``, `1 2`, `1/**/`, `[1]`, `1,`, `:`} {
		for _, rest := range []string{`}`, ` }`, `,"b": 2}`, `,}`, `]`, ``} {
			quick := `{"a": ` + value + rest
			if got, want := outcome(quick), outcome(strings.ReplaceAll(quick, `": `, `" :`)); got != want {
				t.Errorf("%s gives %s, want %s", quick, got, want)
			}
		}
	}
}
