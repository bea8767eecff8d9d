// Package githubtest is a GitHub on loopback, laid out as Enterprise is, for tests only.
// Downloads are redirected to a second server, which refuses any request that carries a token.
package githubtest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// The tokens that the server knows. Any other is refused.
const (
	Token         = "test-token-write"    // of an Actions job: may push, see drafts and comment
	ReadToken     = "test-token-read"     // as for a fork: sees private repositories, but no drafts, and cannot write
	PersonalToken = "test-token-personal" // like Token, but belongs to the user Login
)

// The authors of comments.
const (
	Bot   = "github-actions[bot]"
	Login = "maintainer"
)

// Server is safe for concurrent use.
type Server struct {
	URL string // the value for COMPATCTL_GITHUB_URL and GITHUB_SERVER_URL
	API string // the value for GITHUB_API_URL

	main, storage *httptest.Server
	closed        chan struct{}

	mu       sync.Mutex
	repos    map[string]*repository
	renamed  map[string]string
	faults   []*Fault
	requests []Request
	pageSize int
	lastID   int64
}

// Release is a release of a repository.
type Release struct {
	Tag, Body         string
	Draft, Prerelease bool
	Assets            map[string][]byte
	Unfinished        []string // the assets whose upload has not ended

	id int64
}

// Comment is a comment on a pull request.
type Comment struct {
	Author, Body string

	id     int64
	number int
}

// Request is a request that the server got.
type Request struct {
	Method, Path, Body string
	Kind               string // "api", "web" or "storage"
	Token              string
}

type repository struct {
	private  bool
	releases []*Release
	comments []*Comment
	pulls    map[int][]object // the files of each
}

// Start starts a server, which the caller must Close.
func Start() *Server {
	s := &Server{closed: make(chan struct{}), repos: map[string]*repository{}, renamed: map[string]string{}, pageSize: 100}
	s.main = httptest.NewServer(s.observe("web", s.routes()))
	s.storage = httptest.NewServer(s.observe("storage", http.HandlerFunc(s.serveStored)))
	s.URL, s.API = s.main.URL, s.main.URL+"/api/v3"
	return s
}

// New starts a server for a test, and points the test's environment at it, with an empty cache and no token.
func New(t testing.TB) *Server {
	t.Helper()
	s := Start()
	t.Cleanup(s.Close)
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN", "GH_HOST", "GITHUB_SERVER_URL", "GITHUB_API_URL"} {
		t.Setenv(name, "")
	}
	t.Setenv("COMPATCTL_GITHUB_URL", s.URL)
	t.Setenv("COMPATCTL_CACHE_DIR", t.TempDir())
	return s
}

// Close stops the server. It may be called again.
func (s *Server) Close() {
	s.mu.Lock()
	select {
	case <-s.closed:
	default:
		close(s.closed)
	}
	s.mu.Unlock()
	s.main.Close()
	s.storage.Close()
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) repo(name string) *repository {
	if s.repos[name] == nil {
		s.repos[name] = &repository{pulls: map[int][]object{}}
	}
	return s.repos[name]
}

func (s *Server) newID() int64 {
	s.lastID++
	return s.lastID
}

// AddRepo makes a repository, OWNER/NAME, or changes whether it is private. The other methods make public ones as needed.
func (s *Server) AddRepo(repo string, private bool) {
	defer s.lock()()
	s.repo(repo).private = private
}

// Add adds a release, or replaces the one that has its tag and is as much a draft.
func (s *Server) Add(repo string, release Release) {
	defer s.lock()()
	r := s.repo(repo)
	r.releases = slices.DeleteFunc(r.releases, func(old *Release) bool { return old.Tag == release.Tag && old.Draft == release.Draft })
	release.id, release.Assets = s.newID(), maps.Clone(release.Assets)
	r.releases = append(r.releases, &release)
}

// addFolder is Add with the files directly in a folder as the assets.
func (s *Server) addFolder(repo string, release Release, folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	release.Assets = map[string][]byte{}
	for _, entry := range entries {
		if !entry.IsDir() {
			if release.Assets[entry.Name()], err = os.ReadFile(filepath.Join(folder, entry.Name())); err != nil {
				return err
			}
		}
	}
	s.Add(repo, release)
	return nil
}

// Release returns the release that was last added with a tag, as it is now, or the zero Release.
func (s *Server) Release(repo, tag string) Release {
	defer s.lock()()
	for _, release := range slices.Backward(s.repo(repo).releases) {
		if release.Tag == tag {
			return *release
		}
	}
	return Release{}
}

// Rename moves a repository, and redirects its old name.
func (s *Server) Rename(old, name string) {
	defer s.lock()()
	s.repos[name], s.renamed[old] = s.repo(old), name
	delete(s.repos, old)
}

// SetPageSize lowers the most items that a page holds.
func (s *Server) SetPageSize(size int) {
	defer s.lock()()
	s.pageSize = size
}

// AddComment comments on a pull request.
func (s *Server) AddComment(repo string, number int, author, body string) {
	defer s.lock()()
	r := s.repo(repo)
	r.comments = append(r.comments, &Comment{author, body, s.newID(), number})
}

// Comments returns the comments on a pull request, oldest first.
func (s *Server) Comments(repo string, number int) []Comment {
	defer s.lock()()
	var comments []Comment
	for _, comment := range s.repo(repo).comments {
		if comment.number == number {
			comments = append(comments, *comment)
		}
	}
	return comments
}

// Requests returns the requests so far whose String holds match.
func (s *Server) Requests(match string) []Request {
	defer s.lock()()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !strings.Contains(r.String(), match) })
}

// Reset forgets the requests and the faults.
func (s *Server) Reset() {
	defer s.lock()()
	s.requests, s.faults = nil, nil
}

// String returns what Requests and faults match against, such as "api: GET /api/v3/repos/o/r/releases".
func (r Request) String() string { return r.Kind + ": " + r.Method + " " + r.Path }
