package main

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/propbag/propbag/bag"
)

func TestPeersHoldTheSameValues(t *testing.T) {
	b := &bench{work: t.TempDir()}
	folder := b.generated(leastObjects)
	lvl, source := load(folder), bake(loadPlain(folder))
	if problems := lvl.Check(); len(problems) > 0 {
		t.Fatal(problems)
	}
	var viaGob, viaJSON baked
	check(fromGob(toGob(source), &viaGob))
	check(json.Unmarshal(must(json.Marshal(source)), &viaJSON))
	if !reflect.DeepEqual(source, &viaGob) || !reflect.DeepEqual(source, &viaJSON) {
		t.Fatal("gob or JSON changes the structs")
	}
	field := func(v reflect.Value, name string) reflect.Value {
		return v.FieldByNameFunc(func(s string) bool { return strings.EqualFold(s, name) })
	}
	seen := map[string]int{}
	for o := range lvl.All() {
		class := o.Properties().Class().Name()
		record := field(reflect.ValueOf(viaGob), class).Index(seen[class])
		seen[class]++
		for v := range bag.List(o) {
			if v.Name == "template" {
				continue
			}
			if got, want := readAs(o.Properties(), v.Name, v.Kind), field(record, v.Name).Interface(); got != want {
				t.Fatalf("%s.%s is %v, and %v in the peers", lvl.Path(o), v.Name, got, want)
			}
		}
	}
	if len(seen) != len(mix) || viaGob.index() != leastObjects {
		t.Errorf("%d objects, by class %v", viaGob.index(), seen)
	}
}

func TestTheLevelHasItsMix(t *testing.T) {
	const objects = 100_000
	text := levelText(objects)
	for what, n := range map[string]struct {
		total int
		each  float64
	}{"bytes": {len(text), 99.2}, "attributes": {strings.Count(text, `="`), 4.27}, "names": {strings.Count(text, ` name="`), 0.327}} {
		if got := float64(n.total) / objects; math.Abs(got/n.each-1) > 0.02 {
			t.Errorf("%.3f %s an object, want %v", got, what, n.each)
		}
	}
}

// Each comparison checks that its sides compute the same.
func TestEveryMeasureRuns(t *testing.T) {
	var out strings.Builder
	if err := run(config{objects: leastObjects, rounds: 1}, &out); err != nil {
		t.Fatal(err)
	}
	wanted := []string{growthTable, longGameTable, "targets met"}
	for _, s := range sections {
		wanted = append(wanted, "## "+s.title+"\n\n| ")
	}
	for _, want := range wanted {
		if strings.Count(out.String(), want) != 1 {
			t.Errorf("want %q once in:\n%s", want, &out)
		}
	}
}

func TestSidesThatDisagreeStopTheRun(t *testing.T) {
	defer func() {
		if _, failed := recover().(failure); !failed {
			t.Error("the run went on")
		}
	}()
	giving := func(sum float64) side { return side{"side", func(stopwatch) sample { return sample{sum: sum} }} }
	(&bench{config: config{rounds: 1}}).compare(giving(1), giving(2))
}

func TestWrongFlagsAreErrors(t *testing.T) {
	for want, c := range map[string]config{
		"matches none": {objects: leastObjects, rounds: 1, only: "nothing"},
		"-only":        {objects: leastObjects, rounds: 1, only: "("},
		"at least":     {objects: leastObjects},
		levelFile:      {objects: leastObjects, rounds: 1, folder: t.TempDir()},
	} {
		if err := run(c, new(strings.Builder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want %q", c, err, want)
		}
	}
}
