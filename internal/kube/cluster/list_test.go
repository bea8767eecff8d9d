package cluster

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/limits"
)

func clusterAnswering(t *testing.T, answer http.HandlerFunc) *Cluster {
	t.Helper()
	server := httptest.NewServer(answer)
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	return &Cluster{server: address, client: server.Client()}
}

func TestListFollowsPagesAndEndsOnEveryFault(t *testing.T) {
	const firstPage = `{"metadata": {"continue": "next"}, "items": [{"name": "a"}]}`
	for _, c := range []struct {
		status             int
		second, names, err string
	}{
		{http.StatusOK, `{"items": [{"name": "b"}]}`, "ab", ""},
		{http.StatusOK, firstPage, "aa", "does not end"},
		{http.StatusOK, `{"items": "hunter2"}`, "a", "not a list"},
		{http.StatusGone, "", "a", "410"},
		{http.StatusNotFound, "", "a", "404"},
	} {
		live := clusterAnswering(t, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("continue") == "" {
				fmt.Fprint(w, firstPage)
				return
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.second)
		})
		var names strings.Builder
		err := List(t.Context(), live, Secrets, Query{}, func(o *struct{ Name string }) { names.WriteString(o.Name) })
		if text := fmt.Sprint(err); names.String() != c.names || (err == nil) != (c.err == "") || !strings.Contains(text, c.err) || strings.Contains(text, "hunter2") {
			t.Errorf("%d %s: got %q and %v", c.status, c.second, names.String(), err)
		}
	}
}

func FuzzDecodeRelease(f *testing.F) {
	f.Add("eyJjaGFydCI6eyJtZXRhZGF0YSI6e319fQ==") // {"chart":{"metadata":{}}}
	f.Add("H4sIAAAAAAAA/w==")                     // a gzip header alone
	f.Fuzz(func(t *testing.T, payload string) {
		release, err := (&HelmRevision{payload: payload}).Decode()
		if err == nil && release.Chart.Metadata == nil || err != nil && !errors.Is(err, errDamagedRelease) && !errors.Is(err, limits.ErrFileBytes) {
			t.Errorf("got %v, %v", release, err)
		}
	})
}
