package classdef_test

import (
	"strings"
	"testing"

	"github.com/propbag/propbag/classdef"
)

func TestACatalogueSurvivesAnExport(t *testing.T) {
	chest, err := classdef.New(nil, "chest", func(d *classdef.Builder) {
		d.Add("item", "", classdef.In("../items.xml"))
		d.Add("key", "", classdef.Setting("in", "keys.xml"))
	})
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	if err := classdef.Write(&file, chest); err != nil {
		t.Fatal(err)
	}
	classes, problems, _ := classdef.Read("classes.xml", []byte(file.String()))
	if len(problems) > 0 {
		t.Fatalf("the export has problems: %v", problems)
	}
	for name, want := range map[string]string{"item": "../items.xml", "key": "keys.xml"} {
		p := classes[0].Property(name)
		if p.In() != want {
			t.Errorf("%s is in %q, want %q", name, p.In(), want)
		}
		if p.Kind() != classdef.Ref {
			t.Errorf("%s is a %v, want a ref", name, p.Kind())
		}
	}
}

func TestOnlyARefHasACatalogue(t *testing.T) {
	_, err := classdef.New(nil, "chest", func(d *classdef.Builder) { d.Add("gold", "0", classdef.Int, classdef.In("items.xml")) })
	if err == nil || !strings.Contains(err.Error(), "only a ref") {
		t.Errorf("got %v, want an error that only a ref has a catalogue", err)
	}
}
