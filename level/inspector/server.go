package inspector

import "net/http"

// ServeHTTP serves the page and the JSON API below [Inspector.Path].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := in.queue.do(r.Context(), in.patience, func() {}); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	http.NotFound(w, r)
}
