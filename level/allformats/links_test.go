package allformats_test

import (
	"bytes"
	"os"
	"testing"
	"testing/fstest"

	"go.uber.org/zap"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/level"
)

type sentry struct {
	bag.Bag
	Post level.Object `prop:""`
}

func withSentries(class string) level.Options {
	options := level.Options{Logger: zap.NewNop(), Registry: new(level.Registry)}
	level.RegisterIn(options.Registry, func() *sentry {
		s := new(sentry)
		bag.Declare(s, class, s)
		return s
	})
	return options
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func objectAt(t *testing.T, lvl *level.Level, at string) level.Object {
	t.Helper()
	o, err := lvl.Find(at)
	check(t, err)
	return o
}

// wantPost checks a sentry's field as loaded, and again after a save game.
func wantPost(t *testing.T, lvl *level.Level, at, post string) {
	t.Helper()
	for range 2 {
		s, _ := objectAt(t, lvl, at).(*sentry)
		if s.Post != objectAt(t, lvl, post) || level.Ref(s, "post") != s.Post {
			t.Fatalf("the post of %s is %q, want %s", at, lvl.Path(s.Post), post)
		}
		var game bytes.Buffer
		check(t, lvl.SaveGame(&game))
		_, err := lvl.Restore(&game)
		check(t, err)
	}
}

func TestObjectFieldsInATiledMapAndInItsInstances(t *testing.T) {
	fsys := fstest.MapFS{
		"a.xml":    {Data: []byte(`<level><instance name="one" file="camp.tmx"/><instance name="two" file="camp.tmx"/></level>`)},
		"guard.tx": {Data: []byte(`<template><object type="sentry"><properties><property name="post" value="g"/></properties></object></template>`)},
		"camp.tmx": {Data: []byte(`<map version="1.12" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8" nextobjectid="4">
<objectgroup id="1" name="things">
<object id="1" name="g" type="sentry" x="0" y="0"><properties><property name="post" type="object" value="2"/></properties></object>
<object id="2" name="h" type="sentry" x="0" y="0"/><object id="3" name="t" template="guard.tx" x="0" y="0"/></objectgroup></map>`)},
	}
	options := withSentries("sentry")
	options.Strict = true
	for name, scopes := range map[string][]string{"camp.tmx": {""}, "a.xml": {"one/", "two/"}} {
		lvl, err := level.Load(fsys, name, options)
		check(t, err)
		for _, scope := range scopes {
			wantPost(t, lvl, scope+"g", scope+"h")
			wantPost(t, lvl, scope+"t", scope+"g")
		}
	}
}

func TestObjectFieldsInAnLDtkProjectAndInItsInstances(t *testing.T) {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS("../ldtk/testdata")))
	check(t, os.WriteFile(folder+"/a.xml", []byte(`<level><instance name="one" file="keep.ldtk"/><instance name="two" file="keep.ldtk"/></level>`), 0o666))
	for name, scopes := range map[string][]string{"keep.ldtk": {""}, "a.xml": {"one/", "two/"}} {
		lvl, err := level.Load(os.DirFS(folder), name, withSentries("Guard"))
		check(t, err)
		for _, scope := range scopes {
			wantPost(t, lvl, scope+"captain", scope+"hatch")
		}
	}
}
