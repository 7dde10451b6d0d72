package csvgrid

import (
	"errors"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/internal/names"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// Legend maps what a cell holds, such as "7" or "G", to what it stands for, such
// as "Goomba" or "Koopa:red". A cell that stands for "" is empty.
type Legend map[string]string

// normal returns a copy with each number in its plainest spelling.
func (l Legend) normal() Legend {
	plain := make(Legend, len(l))
	for _, key := range slices.Sorted(maps.Keys(l)) {
		text, _ := number(strings.TrimSpace(key))
		plain[text] = strings.TrimSpace(l[key])
	}
	return plain
}

const legendName = "legend.csv"

// stem returns a file's name without its folder and endings.
func stem(name string) string {
	stem, _ := gamefs.Split(name)
	return names.Fold(stem)
}

func isLegend(name string) bool { return strings.HasSuffix("."+stem(name)+".csv", "."+legendName) }

var wildcard = regexp.MustCompile(`[*?[\\]`)

// findLegend reads the legend that serves a grid. Without one it returns nil.
func findLegend(grid *level.Source, problems *report.Collector) (Legend, error) {
	for _, pattern := range []string{wildcard.ReplaceAllString(stem(grid.Name), `\$0`) + "." + legendName, legendName} {
		if src, err := grid.Nearest(pattern); err == nil {
			return readLegend(src, problems)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return nil, nil
}

var headings = []string{"class", "template", "object", "name", "meaning", "type"}

// legendTable finds a legend's separator, which its remarks may hold more often than
// its rows do: it is the one that follows the most keys.
func legendTable(src *level.Source) *table {
	best := newTable(src)
	if best.start > 0 { // the file names it
		return best
	}
	most := plainKeys(best)
	for _, separator := range separators {
		t := &table{src: src, separator: string(separator)}
		if keys := plainKeys(t); keys > most {
			best, most = t, keys
		}
	}
	return best
}

// plainKeys counts the rows that have a meaning after a key with no separator in it.
// A number such as 7,0 and a single character are plain in any case.
func plainKeys(t *table) int {
	count, plain := 0, false
	for c := range t.cells() {
		if c.col == 0 {
			_, numeric := number(c.text)
			plain = numeric || len(c.text) == 1 || !strings.ContainsAny(c.text, separators)
		} else if c.col == 1 && plain {
			count++
		}
	}
	return count
}

// readLegend reads rows of a cell and its meaning. Further columns are remarks.
func readLegend(src *level.Source, problems *report.Collector) (Legend, error) {
	t, legend := legendTable(src), Legend{}
	if err := t.unmerged(); err != nil {
		return nil, err
	}
	var key cell
	pending := false
	unexplained := func() {
		if pending {
			problems.Addf(t.position(key), diag.Warning, diag.Unused, "the legend gives %s no meaning; a row has a cell, %q and what the cell stands for",
				report.Quote(key.text), t.separator)
		}
	}
	for c := range t.cells() {
		if c.col == 0 {
			unexplained()
			key, pending = c, c.text != ""
		}
		if c.col != 1 || !pending {
			continue
		}
		pending = false
		text, numeric := number(key.text)
		if len(legend) == 0 && !numeric && slices.Contains(headings, names.Fold(c.text)) {
			continue
		}
		if _, twice := legend[text]; twice {
			problems.Addf(t.position(key), diag.Warning, diag.Repeated, "the legend has %s twice; the last one wins", report.Quote(text))
		}
		legend[text] = c.text
	}
	unexplained()
	return legend, t.err
}
