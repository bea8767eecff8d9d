package githubtest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	embeddedAssets   = 30 // a release carries only its first assets, so that clients must page
	mostPages        = 10 // of 100 items on GitHub
	assetsPerRelease = 1_000_000
)

type object = map[string]any

// call is a request for a repository that the caller may see.
type call struct {
	*Server
	*repository

	w        http.ResponseWriter
	r        *http.Request
	name     string
	mayWrite bool
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(call){
		"GET /api/v3/repos/{owner}/{repo}/releases":                           call.listReleases,
		"GET /api/v3/repos/{owner}/{repo}/releases/{a}/{b...}":                call.getBelowReleases,
		"PATCH /api/v3/repos/{owner}/{repo}/releases/{id}":                    call.editRelease,
		"GET /api/v3/repos/{owner}/{repo}/issues/{number}/comments":           call.listComments,
		"POST /api/v3/repos/{owner}/{repo}/issues/{number}/comments":          call.createComment,
		"PATCH /api/v3/repos/{owner}/{repo}/issues/comments/{id}":             call.editComment,
		"GET /{owner}/{repo}/releases/download/{file...}":                     call.download,
		"GET /api/v3/repos/{owner}/{repo}/git/matching-refs/tags/{prefix...}": call.listTags,
		"GET /{owner}/{repo}/releases/latest":                                 call.latest,
		"GET /api/v3/repos/{owner}/{repo}/pulls/{number}/files":               call.listPullFiles,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.enter(w, r, handle) })
	}
	mux.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, r *http.Request) {
		if tokenOf(r) != PersonalToken {
			refuse(w, http.StatusForbidden, "Resource not accessible by integration")
			return
		}
		reply(w, r, object{"login": Login})
	})
	return mux
}

func (s *Server) enter(w http.ResponseWriter, r *http.Request, handle func(call)) {
	name, token := r.PathValue("owner")+"/"+r.PathValue("repo"), tokenOf(r)
	if !strings.HasPrefix(r.URL.Path, "/api/v3/") {
		token = "" // the web host knows no tokens
	}
	c := call{s, s.repos[name], w, r, name, token == Token || token == PersonalToken}
	switch {
	case token != "" && token != ReadToken && !c.mayWrite:
		refuse(w, http.StatusUnauthorized, "Bad credentials: "+token)
	case s.renamed[name] != "" && r.Method == http.MethodGet:
		http.Redirect(w, r, strings.Replace(r.URL.RequestURI(), name, s.renamed[name], 1), http.StatusMovedPermanently)
	case s.renamed[name] != "":
		http.Redirect(w, r, strings.Replace(r.URL.RequestURI(), name, s.renamed[name], 1), http.StatusTemporaryRedirect)
	case c.repository == nil || c.private && token == "":
		c.notFound()
	case r.Method != http.MethodGet && !c.mayWrite:
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	default:
		handle(c)
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"message": message})
}

func (c call) notFound() { refuse(c.w, http.StatusNotFound, "Not Found") }

func reply(w http.ResponseWriter, r *http.Request, value any) {
	body, _ := json.Marshal(value)
	serve(w, r, "application/json", body)
}

func serve(w http.ResponseWriter, r *http.Request, contentType string, body []byte) {
	etag := fmt.Sprintf(`"%x"`, sha256.Sum256(body))
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	_, _ = w.Write(body)
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func (c call) replyPage(items []object) {
	size := min(int(cmp.Or(number(c.r.FormValue("per_page")), 30)), c.pageSize)
	page := int(max(number(c.r.FormValue("page")), 1))
	if page > mostPages {
		refuse(c.w, http.StatusUnprocessableEntity, "Only the first 1000 results are available.")
		return
	}
	if page*size < len(items) {
		c.w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, c.URL, c.r.URL.Path, size, page+1))
	}
	reply(c.w, c.r, append([]object{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}

// find returns the first release that the caller may see and that matches, or answers 404 and returns nil.
func (c call) find(matches func(*Release) bool) *Release {
	for _, release := range c.releases {
		if (!release.Draft || c.mayWrite) && matches(release) {
			return release
		}
	}
	c.notFound()
	return nil
}

func (r *Release) assetNames() []string { return slices.Sorted(maps.Keys(r.Assets)) }

func (r *Release) describeAssets() []object {
	assets := []object{}
	for i, name := range r.assetNames() {
		state := "uploaded"
		if slices.Contains(r.Unfinished, name) {
			state = "starter"
		}
		assets = append(assets, object{"id": r.id*assetsPerRelease + int64(i), "name": name, "size": len(r.Assets[name]), "state": state})
	}
	return assets
}

func (c call) describe(r *Release) object {
	return object{
		"id": r.id, "tag_name": r.Tag, "body": r.Body, "draft": r.Draft, "prerelease": r.Prerelease,
		"html_url": c.URL + "/" + c.name + "/releases/tag/" + r.Tag, "assets": r.describeAssets()[:min(len(r.Assets), embeddedAssets)],
	}
}

func (c call) listReleases() {
	var items []object
	for _, release := range slices.Backward(c.releases) {
		if !release.Draft || c.mayWrite {
			items = append(items, c.describe(release))
		}
	}
	c.replyPage(items)
}

// listTags gives the tags of drafts too, which stand for tags without a release. GitHub does not page this list.
func (c call) listTags() {
	refs := []object{}
	for _, release := range c.releases {
		if strings.HasPrefix(release.Tag, c.r.PathValue("prefix")) {
			refs = append(refs, object{"ref": "refs/tags/" + release.Tag})
		}
	}
	reply(c.w, c.r, refs)
}

// getBelowReleases serves tags/TAG, assets/ID and ID/assets, which as patterns would overlap.
func (c call) getBelowReleases() {
	switch first, second := c.r.PathValue("a"), c.r.PathValue("b"); first {
	case "tags":
		if release := c.find(func(r *Release) bool { return r.Tag == second && !r.Draft }); release != nil {
			reply(c.w, c.r, c.describe(release))
		}
	case "assets":
		id, index := number(second)/assetsPerRelease, int(number(second)%assetsPerRelease)
		switch release := c.find(func(r *Release) bool { return r.id == id && index < len(r.Assets) }); {
		case release == nil:
		case c.r.Header.Get("Accept") == "application/octet-stream":
			c.redirectToStorage(release, release.assetNames()[index])
		default:
			reply(c.w, c.r, release.describeAssets()[index])
		}
	default:
		if release := c.find(func(r *Release) bool { return r.id == number(first) && second == "assets" }); release != nil {
			c.replyPage(release.describeAssets())
		}
	}
}

// latest goes by the order in which releases were added, as GitHub goes by date.
func (c call) latest() {
	page := "/" + c.name + "/releases"
	for _, release := range c.releases {
		if !release.Draft && !release.Prerelease {
			page = "/" + c.name + "/releases/tag/" + release.Tag
		}
	}
	http.Redirect(c.w, c.r, c.URL+page, http.StatusFound)
}

func (c call) download() {
	file := c.r.PathValue("file")
	tag, name := path.Dir(file), path.Base(file)
	if release := c.find(func(r *Release) bool { _, has := r.Assets[name]; return has && r.Tag == tag }); release != nil {
		c.redirectToStorage(release, name)
	}
}

func (c call) redirectToStorage(release *Release, name string) {
	http.Redirect(c.w, c.r, fmt.Sprintf("%s/%d/%s?signature=test-signature", c.storage.URL, release.id, url.PathEscape(name)), http.StatusFound)
}

func (s *Server) serveStored(w http.ResponseWriter, r *http.Request) {
	if token := tokenOf(r); token != "" {
		refuse(w, http.StatusBadRequest, "Only one auth mechanism allowed: "+token)
		return
	}
	id, name, _ := strings.Cut(r.URL.Path[1:], "/")
	for _, repo := range s.repos {
		for _, release := range repo.releases {
			if release.id == number(id) {
				serve(w, r, "application/octet-stream", release.Assets[name])
				return
			}
		}
	}
	http.NotFound(w, r)
}
