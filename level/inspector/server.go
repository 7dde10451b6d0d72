package inspector

import (
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

//go:embed page
var pageFiles embed.FS

// contentTypes stands in for package mime, which on Windows asks the registry.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// contentPolicy has the browser refuse other origins, and markup made of strings.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// ServeHTTP serves the page and the JSON API below [Inspector.Path].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	token, rest, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	file, rest, complete := cutFile(r, rest)
	if err := in.admit(r, token); errors.Is(err, errToken) && r.Method == http.MethodGet && !strings.HasPrefix(rest, "api/") {
		serveOutdated(w)
		return
	} else if err != nil {
		writeError(w, failure{http.StatusForbidden, "forbidden", err})
		return
	}
	if verb, ok := strings.CutPrefix(rest, "api/"); ok {
		in.serveAPI(w, r, file, verb)
	} else if slash && complete {
		servePage(w, r, rest)
	} else { // relative, since a prefix may have been stripped
		header.Set("Location", "./"+path.Base(r.URL.EscapedPath())+"/")
		w.WriteHeader(http.StatusTemporaryRedirect)
	}
}

// pageOf returns the URL of a file's page, from [Inspector.Path]. The name is one segment of it.
func pageOf(file string) string { return "level/" + url.PathEscape(file) + "/" }

// cutFile takes what [pageOf] gives off the front of the path below the token, if it is there.
// Complete is false if that lacks its last slash.
func cutFile(r *http.Request, below string) (file, rest string, complete bool) {
	segments := strings.Split(r.URL.EscapedPath(), "/")
	if len(segments) < 4 || segments[2] != "level" {
		return "", below, true
	}
	file, _ = url.PathUnescape(segments[3]) // an escaped path is well formed
	rest, complete = strings.CutPrefix(below, "level/"+file+"/")
	return file, rest, complete
}

func (in *Inspector) admit(r *http.Request, token string) error {
	if host := (&url.URL{Host: r.Host}).Hostname(); !in.knows(host) {
		return fmt.Errorf("the inspector is not served as %.100q; the game can allow that name in Options.Hosts", host)
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return fmt.Errorf("a page from %.100q may not use the inspector", origin)
		}
	}
	if subtle.ConstantTimeCompare([]byte(token), []byte(in.token)) != 1 {
		return errToken
	}
	return nil
}

func (in *Inspector) knows(host string) bool {
	if strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() {
		return true
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.ContainsFunc(in.hosts, func(known string) bool { return strings.EqualFold(known, host) })
}

func servePage(w http.ResponseWriter, r *http.Request, name string) {
	if name == "" {
		name = "index.html"
	}
	data, err := pageFiles.ReadFile("page/" + name)
	if err != nil {
		http.NotFound(w, r)
	} else if allow(w, r, http.MethodGet, http.MethodHead) {
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		_, _ = w.Write(data) // only a client that has left makes it fail
	}
}

//go:embed outdated.html
var outdatedPage []byte

// serveOutdated explains a wrong token to someone who has opened it in a browser.
func serveOutdated(w http.ResponseWriter) {
	w.Header().Set("Content-Type", contentTypes[".html"])
	w.WriteHeader(http.StatusForbidden)
	_, _ = w.Write(outdatedPage) // only a client that has left makes it fail
}

// allow refuses a request of any other method.
func allow(w http.ResponseWriter, r *http.Request, methods ...string) bool {
	if slices.Contains(methods, r.Method) {
		return true
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	writeError(w, failure{http.StatusMethodNotAllowed, "bad-request", fmt.Errorf("use %s", methods[0])})
	return false
}
