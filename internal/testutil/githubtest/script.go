package githubtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

var scriptServers sync.Map // *testscript.TestScript to *Server

// Of returns the server of a script. The first call starts it, and sets COMPATCTL_GITHUB_URL, a cache folder,
// $SERVER_URL, $API_URL, $WRITE_TOKEN and $READ_TOKEN.
func Of(ts *testscript.TestScript) *Server {
	if s, started := scriptServers.Load(ts); started {
		return s.(*Server)
	}
	s := Start()
	scriptServers.Store(ts, s)
	ts.Defer(func() {
		s.Close()
		scriptServers.Delete(ts)
	})
	for name, value := range map[string]string{
		"COMPATCTL_GITHUB_URL": s.URL, "COMPATCTL_CACHE_DIR": ts.MkAbs(ts.Getenv("WORK") + "/.cache"),
		"SERVER_URL": s.URL, "API_URL": s.API, "WRITE_TOKEN": Token, "READ_TOKEN": ReadToken,
	} {
		ts.Setenv(name, value)
	}
	return s
}

// Command is the script command "github". Any use starts the script's server; see Of.
//
//	github repo OWNER/REPO [private]
//	github release OWNER/REPO TAG FOLDER|- [draft] [prerelease] [body=FILE]   add or replace a release
//	github rename OLD NEW
//	github page-size N
//	github fail KIND [MATCH [TIMES]]    see Kind and Fault
//	github reset                        forget requests and faults
//	github stop
//	github count N MATCH                that many requests must match, as in: github count 0 api:
//	github requests                     print the requests, with "token" after those that had one
//	github body OWNER/REPO TAG          print a release's body
//	github state OWNER/REPO TAG         print "tag=… draft=… prerelease=…"
//	github pull-file OWNER/REPO N STATUS PATH
//	github comment OWNER/REPO N AUTHOR TEXT
//	github comments OWNER/REPO N        print each comment after a line "--- AUTHOR"
func Command(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: github SUBCOMMAND ...")
	}
	s := Of(ts)
	arg := func(i int) string { return append(slices.Clone(args), "", "", "", "")[i] }
	switch args[0] {
	case "repo":
		s.AddRepo(arg(1), arg(2) == "private")
	case "release":
		addRelease(ts, s, args[1:])
	case "rename":
		s.Rename(arg(1), arg(2))
	case "page-size":
		s.SetPageSize(int(number(arg(1))))
	case "fail":
		if !slices.Contains([]Kind{RateLimit, Throttle, Broken, Stall, Truncate, Endless, Empty, SignIn}, Kind(arg(1))) {
			ts.Fatalf("unknown fault %q", arg(1))
		}
		s.Fail(Fault{Kind(arg(1)), arg(2), int(number(arg(3)))})
	case "reset":
		s.Reset()
	case "stop":
		s.Close()
	case "count":
		if got := s.Requests(arg(2)); strconv.Itoa(len(got)) != arg(1) {
			ts.Fatalf("%d requests match, want %s: %v", len(got), arg(1), got)
		}
	case "requests":
		for _, r := range s.Requests("") {
			fmt.Fprintln(ts.Stdout(), r.String()+map[bool]string{true: " token"}[r.Token != ""])
		}
	case "body":
		fmt.Fprint(ts.Stdout(), s.Release(arg(1), arg(2)).Body)
	case "state":
		r := s.Release(arg(1), arg(2))
		fmt.Fprintf(ts.Stdout(), "tag=%s draft=%t prerelease=%t\n", r.Tag, r.Draft, r.Prerelease)
	case "pull-file":
		s.AddPullFiles(arg(1), int(number(arg(2))), map[string]string{arg(4): arg(3)})
	case "comment":
		s.AddComment(arg(1), int(number(arg(2))), arg(3), arg(4))
	case "comments":
		out := ts.Stdout() // asking for it empties it, even if there is no comment
		for _, comment := range s.Comments(arg(1), int(number(arg(2)))) {
			fmt.Fprintf(out, "--- %s\n%s\n", comment.Author, comment.Body)
		}
	default:
		ts.Fatalf("unknown subcommand %q", args[0])
	}
}

func addRelease(ts *testscript.TestScript, s *Server, args []string) {
	if len(args) < 3 {
		ts.Fatalf("usage: github release OWNER/REPO TAG FOLDER|- [draft] [prerelease] [body=FILE]")
	}
	release := Release{Tag: args[1], Draft: slices.Contains(args[3:], "draft"), Prerelease: slices.Contains(args[3:], "prerelease")}
	for _, option := range args[3:] {
		if file, found := strings.CutPrefix(option, "body="); found {
			release.Body = ts.ReadFile(file)
		}
	}
	if args[2] == "-" {
		s.Add(args[0], release)
		return
	}
	ts.Check(s.addFolder(args[0], release, ts.MkAbs(args[2])))
}
