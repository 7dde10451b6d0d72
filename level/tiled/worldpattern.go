package tiled

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/propbag/propbag/diag"
	"github.com/propbag/propbag/internal/private"
	"github.com/propbag/propbag/internal/report"
	"github.com/propbag/propbag/level"
)

// Each pattern is tried on each file of a folder, at a cost that grows with its length.
const (
	mostPatterns   = 256
	longestPattern = 1024
)

// mapNames are the names that a map may have. A pattern is a search, so it also fits
// a map's backups and pictures, which Tiled then fails to open and passes over.
var mapNames = []string{"*.tm[xj]", "*.json", "*.xml", "*.gz", "*.mp3"}

// worldPattern places the maps beside a world by two numbers in their names.
type worldPattern struct {
	names                    *regexp.Regexp
	multiplierX, multiplierY int64
	offsetX, offsetY         int64
	width, height            int64
	pos                      diag.Position
}

// matchedMaps returns the maps that patterns find: by pattern, and then by name. As in
// Tiled, a map's place is the listed one, or else that of the first pattern that fits.
func (w worldReader) matchedMaps(list jsonValue, listed []worldMap) []worldMap {
	patterns := w.patterns(list)
	if len(patterns) == 0 {
		return nil
	}
	files := w.filesFitting(patterns)
	placed := map[string]bool{}
	for _, m := range listed {
		placed[path.Clean(m.file.Text)] = true
	}
	var found []worldMap
	for _, p := range patterns {
		for _, name := range files {
			if placed[name] || !p.names.MatchString(name) {
				continue
			}
			placed[name] = true
			if kindOfFile(name) == "map" || w.valuesOfMap(name) != nil {
				found = append(found, w.place(p, name))
			}
		}
	}
	return found
}

func (w worldReader) filesFitting(patterns []worldPattern) []string {
	fits := func(name string) bool {
		return slices.ContainsFunc(patterns, func(p worldPattern) bool { return p.names.MatchString(name) })
	}
	var files []string
	for _, glob := range mapNames {
		files = append(files, private.Beside(w.main.Source, glob, fits)...)
	}
	slices.Sort(files)
	return files
}

func (w worldReader) patterns(list jsonValue) []worldPattern {
	var patterns []worldPattern
	count := 0
	for v := range list.items() {
		count++
		if count > mostPatterns {
			w.fail(v.pos(), diag.Limit, "the world has more than the limit of %d patterns", mostPatterns)
			return nil
		}
		if p, sound := w.pattern(v); sound {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// pattern reports one that Tiled refuses too, or whose expression Go can't take.
func (w worldReader) pattern(v jsonValue) (p worldPattern, sound bool) {
	fields := w.knownFields(v, "regexp", "multiplierX", "multiplierY", "offsetX", "offsetY", "mapWidth", "mapHeight")
	p.pos = v.pos()
	p.multiplierX, p.multiplierY = w.wholeNumber(fields, "multiplierX", 1), w.wholeNumber(fields, "multiplierY", 1)
	p.offsetX, p.offsetY = w.wholeNumber(fields, "offsetX", 0), w.wholeNumber(fields, "offsetY", 0)
	p.width = w.wholeNumber(fields, "mapWidth", max(p.multiplierX, -p.multiplierX))
	p.height = w.wholeNumber(fields, "mapHeight", max(p.multiplierY, -p.multiplierY))
	expression := fields.get("regexp").text()
	if len(expression) > longestPattern {
		w.fail(p.pos, diag.Limit, "the regexp is longer than the limit of %d bytes", longestPattern)
		return p, false
	}
	var err error
	p.names, err = regexp.Compile(expression)
	var fault string
	switch {
	case err != nil:
		fault = strings.TrimPrefix(err.Error(), "error parsing regexp: ")
	case p.names.NumSubexp() != 2:
		fault = "it needs two groups in parentheses, for x and y, and has " + strconv.Itoa(p.names.NumSubexp())
	case p.multiplierX == 0 || p.multiplierY == 0:
		fault = "multiplierX and multiplierY must not be 0"
	case p.width <= 0 || p.height <= 0:
		fault = "mapWidth and mapHeight must be above 0"
	default:
		return p, true
	}
	w.warn(p.pos, diag.BadValue, "the pattern %s finds no maps: %s", report.Quote(expression), diag.Printable(fault))
	return p, false
}

func (w worldReader) place(p worldPattern, name string) worldMap {
	groups := p.names.FindStringSubmatch(name)
	coordinate := func(text string) int64 {
		n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
		if err != nil {
			w.warn(p.pos, diag.BadValue, "the pattern finds %s in %s, which is no whole number, and is taken as 0", report.Quote(text), report.Quote(name))
			return 0
		}
		return n
	}
	return worldMap{
		file: level.Property{Text: name, Pos: p.pos}, pos: p.pos,
		x:     number(coordinate(groups[1])*p.multiplierX+p.offsetX, p.pos),
		y:     number(coordinate(groups[2])*p.multiplierY+p.offsetY, p.pos),
		width: number(p.width, p.pos), height: number(p.height, p.pos),
	}
}
