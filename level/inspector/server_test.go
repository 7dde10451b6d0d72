package inspector_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/propbag/propbag/level"
	"github.com/propbag/propbag/level/inspector"
)

// serve hands a request straight to a handler; nothing goes over a network.
func serve(h http.Handler, method, host, path, origin, body string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	if r.Host = host; origin != "" {
		r.Header.Set("Origin", origin)
	}
	h.ServeHTTP(w, r)
	return w
}

func TestARequestNeedsTheTokenAKnownHostAndNoForeignOrigin(t *testing.T) {
	g := start(t, setup{options: inspector.Options{Hosts: []string{"devkit.test"}}})
	base, other := g.inspector.Path(), inspector.New(g.level, inspector.Options{}).Path()
	for _, c := range []struct {
		host, base, origin string
		want               int
	}{
		{"127.0.0.1:80", "/", "", 403},
		{"127.0.0.1:80", other, "", 403},
		{"127.0.0.1:80", base[:len(base)-2] + "/", "", 403},
		{"other.test:80", base, "", 403},
		{"localhost.other.test", base, "", 403},
		{"", base, "", 403},
		{"127.0.0.1:80", base, "http://other.test", 403},
		{"127.0.0.1:80", base, "http://127.0.0.1:81", 403},
		{"127.0.0.1:80", base, "null", 403},
		{"127.0.0.1:80", base, "http://127.0.0.1:80", 200},
		{"LocalHost:80", base, "", 200},
		{"[::1]:80", base, "", 200},
		{"devkit.test", base, "https://devkit.test", 200},
	} {
		page := serve(g.inspector, "GET", c.host, c.base, c.origin, "")
		api := serve(g.inspector, "POST", c.host, c.base+"api/set", c.origin, `{"object":"crate1","property":"health","value":1}`)
		if changed := g.get("crate1.health") == "1"; page.Code != c.want || api.Code != c.want || changed != (c.want == 200) {
			t.Errorf("%+v: page %d, API %d, changed %v", c, page.Code, api.Code, changed)
		}
	}
}

func TestItListensOnLoopbackByDefault(t *testing.T) {
	g := start(t, setup{})
	second, err := g.inspector.Listen(":0")
	check(t, err)
	for _, url := range []string{g.url, second} {
		if !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Errorf("it listens at %s", url)
		}
	}
	if _, err := g.inspector.Listen("7070"); err == nil || !strings.Contains(err.Error(), "host:port") {
		t.Errorf("an address without a colon: %v", err)
	}
}

func TestItServesNoOtherFile(t *testing.T) {
	in := start(t, setup{}).inspector
	for name, want := range map[string]int{
		"": 200, "main.js": 200, "api/status": 405,
		"yard.xml": 404, "server.go": 404, "../server.go": 404, "%2e%2e/server.go": 404, "page/": 404, ".": 404, "/main.js": 404,
	} {
		equal(t, name, serve(in, "GET", "localhost", in.Path()+name, "", "").Code, want)
	}
}

func TestItCanBeMountedBelowAPrefix(t *testing.T) {
	g := start(t, setup{})
	mux := http.NewServeMux()
	mux.Handle("/debug/", http.StripPrefix("/debug", g.inspector))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	url := server.URL + "/debug" + strings.TrimSuffix(g.inspector.Path(), "/")
	open(t, url).choose("crate1")
}

func TestALargeRequestIsRefused(t *testing.T) {
	in := start(t, setup{}).inspector
	body := `{"object":"/level","property":"note","value":"` + strings.Repeat("x", 1<<20) + `"}`
	equal(t, "status", serve(in, "POST", "localhost", in.Path()+"api/set", "", body).Code, http.StatusRequestEntityTooLarge)
}

func bare(t *testing.T, options inspector.Options) (*level.Level, *inspector.Inspector, func() *httptest.ResponseRecorder) {
	lvl, err := level.Read("a.xml", strings.NewReader(`<level wind="1"/>`), level.Options{Logger: zap.NewNop()})
	check(t, err)
	in := inspector.New(lvl, options)
	return lvl, in, func() *httptest.ResponseRecorder {
		return serve(in, "POST", "localhost", in.Path()+"api/set", "", `{"object":"/level","property":"wind","value":2}`)
	}
}

func TestARequestThatWasNotPolledForNeverRuns(t *testing.T) {
	lvl, in, set := bare(t, inspector.Options{Patience: time.Millisecond})
	if w := set(); w.Code != http.StatusServiceUnavailable || !strings.Contains(w.Body.String(), `"not-polling"`) {
		t.Errorf("%d %s", w.Code, w.Body)
	}
	in.Poll()
	equal(t, "wind", lvl.Root().Properties().String("wind"), "1")
}

func TestCloseReleasesWaitingRequests(t *testing.T) {
	_, in, set := bare(t, inspector.Options{Patience: time.Hour})
	answered := make(chan string)
	go func() { answered <- set().Body.String() }()
	<-in.Ready()
	check(t, errors.Join(in.Close(), in.Close()))
	for _, body := range []string{<-answered, set().Body.String()} {
		if !strings.Contains(body, `"closed"`) {
			t.Error(body)
		}
	}
	if _, err := in.Listen(""); err == nil {
		t.Error("it listens after Close")
	}
}

func TestAPanicInTheGameDoesNotStrandTheRequest(t *testing.T) {
	lvl, in, set := bare(t, inspector.Options{Patience: time.Hour})
	lvl.OnChange(func(level.Change) { panic("a bug") })
	answered := make(chan int)
	go func() { answered <- set().Code }()
	<-in.Ready()
	defer func() {
		equal(t, "the panic", recover(), any("a bug"))
		equal(t, "status", <-answered, http.StatusInternalServerError)
	}()
	in.Poll()
}
