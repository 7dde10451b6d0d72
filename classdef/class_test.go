package classdef_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/diag"
)

var builds atomic.Int32

func countedBuilder(d *classdef.Builder) {
	builds.Add(1)
	d.Add("x", "1")
}

func TestDefineUnderManyGoroutines(t *testing.T) {
	parent, _ := classdef.New(nil, "fresh", nil)
	builds.Store(0)
	var plain, capturing [64]*classdef.Class
	var wg sync.WaitGroup
	for i := range plain {
		wg.Go(func() {
			plain[i] = classdef.Define(parent, "c", countedBuilder)
			capturing[i] = classdef.Define(parent, "c", func(d *classdef.Builder) { d.Add("x", fmt.Sprint(i%2)) })
		})
	}
	wg.Wait()
	for i, c := range capturing {
		if plain[i] != capturing[1] || c != capturing[i%2] || c.Property("x").Default() != fmt.Sprint(i%2) {
			t.Fatalf("goroutine %d got the wrong class", i)
		}
	}
	if builds.Load() != 1 {
		t.Errorf("the builder ran %d times", builds.Load())
	}
}

func TestWrongDeclarationsPanic(t *testing.T) {
	for cause, options := range map[string][]classdef.Option{
		"is empty": {classdef.Range(2, 1)}, "above the maximum": {classdef.Range(0, 1)}, "needs choices": {classdef.Enum},
		"given twice": {classdef.Choices("2", "2")}, "belong to every object": {classdef.Was("Name")}, "no text form": {classdef.As(reflect.TypeFor[func()]())},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, cause) {
					t.Errorf("got %s, want %q", got, cause)
				}
			}()
			classdef.Define(nil, "wrong", func(d *classdef.Builder) { d.Add("p", "2", options...) })
		}()
	}
}

const classFile = `<classes>
	<class name="body">
		<property name="size" type="vec3" default="1" min="0" max="20" step="0.1" uniform="true" decimals="2" flags="hidden server" was="scale" doc="a&#xA;b"/>
		<property name="shape" type="enum" default="box" choices="box &quot;a ball&quot;"/>
	</class>
	<class name="crate" extends="body">
		<property name="size" default="2" was="scale extent"/>
		<property name="shape" type="string" default="" choices=""/>
		<property name="wait" type="duration" default="0" max="0.5"/>
	</class>
</classes>
`

func rewritten(t *testing.T, file string) string {
	t.Helper()
	var b bytes.Buffer
	classes, _, err := classdef.Read("c.xml", []byte(file))
	if err == nil {
		err = classdef.Write(&b, classes...)
	}
	if err != nil {
		t.Fatalf("%v\nin %s", err, file)
	}
	return b.String()
}

func TestClassFileRoundTrip(t *testing.T) {
	byHand := strings.NewReplacer(`type="duration" default="0" max="0.5"`, `max="500ms" TYPE="Duration"`, "scale extent", "extent").Replace(classFile)
	for _, file := range []string{classFile, byHand} {
		if got := rewritten(t, file); got != classFile {
			t.Errorf("got\n%s", got)
		}
	}
}

func problems(body string, inGo ...*classdef.Class) string {
	_, list, _ := classdef.Read("c.xml", []byte("<classes>\n"+body+"</classes>"), inGo...)
	return fmt.Sprint([]diag.Diagnostic(list))
}

func TestEveryProblemIsReportedWithItsPlace(t *testing.T) {
	got := problems(`<class name="a" extends="bdoy">
<property name="p" type="flaot" min="x"/>
<property name="q" type="int" default="x" dco=""><choice/></property>
</class><class name="body"/>
<class name="body"/>`)
	for _, want := range []string{
		`c.xml:2:17: error: extends unknown class "bdoy"; did you mean "body"?`, `c.xml:3:20: error`, `did you mean "float"?`, `c.xml:3:33: error`,
		`c.xml:4:31: warning`, `c.xml:4:43: warning: unknown attribute "dco"`, `c.xml:4:50: warning`, `c.xml:6:1: error: class "body" is declared twice`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
}

func TestCycleOfClassesIsAnErrorThatPrintsTheChain(t *testing.T) {
	got := problems(`<class name="x" extends="a"/><class name="a" extends="b"/><class name="b" extends="a"/>`)
	if got != "[c.xml:2:30: error: classes extend each other: a -> b -> a]" {
		t.Errorf("got %s", got)
	}
}

func TestGoWinsAndADifferenceWarns(t *testing.T) {
	inGo := classdef.Define(nil, "body", func(d *classdef.Builder) { d.Add("x", "1.0", classdef.Float) })
	const file = `<classes><class name="body"><property name="x" type="float" default="%s"/></class><class name="c" extends="body"/></classes>`
	for text, warnings := range map[string]int{"1": 0, "2": 1} {
		classes, list, err := classdef.Read("", fmt.Appendf(nil, file, text), inGo)
		if err != nil || len(list) != warnings || classes[0] != inGo || classes[1].Parent() != inGo {
			t.Errorf("default %s: got %v", text, []diag.Diagnostic(list))
		}
	}
}

func TestEndlessInheritanceIsRefused(t *testing.T) {
	var b strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&b, `<class name="c%d" extends="c%d"/>`, i, i+1)
	}
	if got := problems(b.String() + `<class name="c2000"/>`); !strings.Contains(got, "limit of 512") {
		t.Errorf("got %.200s", got)
	}
}

func FuzzClassFile(f *testing.F) {
	f.Add(classFile)
	f.Fuzz(func(t *testing.T, file string) {
		classes, _, err := classdef.Read("c.xml", []byte(file))
		var b bytes.Buffer
		if err != nil || classdef.Write(&b, classes...) != nil {
			return
		}
		if again := rewritten(t, b.String()); again != b.String() {
			t.Fatalf("%s\nbecame\n%s", &b, again)
		}
	})
}

func TestAnUndeclaredPropertyTakesAnyText(t *testing.T) {
	var undeclared *classdef.Property
	if err := undeclared.Check("anything"); err != nil {
		t.Errorf("Check: %v", err)
	}
	if !undeclared.Same("a", "a") || undeclared.Same("a", "b") {
		t.Error("Same doesn't compare the texts")
	}
}
