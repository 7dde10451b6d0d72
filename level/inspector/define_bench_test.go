package inspector

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
)

// BenchmarkDefinitions measures how long each verb holds up the game, at 100,000 objects.
func BenchmarkDefinitions(b *testing.B) {
	group := "<group>\n" + strings.Repeat("<crate pos=\"0.5 1.25 3\" template=\"wet\" health=\"2\"/>\n", 99) + "</group>\n"
	text := "<level><door name=\"gate\"/>" + strings.Repeat(group, 1000) + "</level>"
	lvl, err := level.Read("big.xml", strings.NewReader(text), level.Options{Logger: zap.NewNop(), FS: os.DirFS("../../testdata")})
	if err != nil {
		b.Fatal(err)
	}
	s := newSession(lvl, Options{Journal: "off"}, func() {})
	s.mirror.refresh(nil)
	count := 0 // which makes each request a change
	for _, c := range [][2]string{
		{"definitions", ``},
		{"reach", `{"class":"body","limit":12}`},
		{"reach", `{"template":"rubber","limit":12}`},
		{"setTemplate", `{"template":"rubber","property":"bounce","value":"0.#"}`},
		{"setProperty", `{"class":"body","name":"bounce","default":"0.#"}`},
		{"setClass", `{"object":"gate","class":"CLASS"}`},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				count++
				request := strings.NewReplacer("#", strconv.Itoa(count), "CLASS", []string{"crate", "floor"}[count%2]).Replace(c[1])
				run, err := verbs[c[0]]([]byte(request))
				if err == nil {
					_, err = s.run(run)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
