package charttest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

var servers sync.Map // *testscript.TestScript to *Server

// Command is the script command "charts". Its first use starts a server, and sets $CHARTS_URL and $CHARTS_HOST.
//
//	charts start
//	charts push FOLDER NAME VERSION   publish the files in a folder
//	charts private                    ask for Username and Password
//	charts count N TEXT               N requests so far must hold TEXT
//	charts stop
func Command(ts *testscript.TestScript, _ bool, args []string) {
	known, started := servers.Load(ts)
	if !started {
		s := Start()
		known = s
		servers.Store(ts, s)
		ts.Defer(s.Close)
		ts.Setenv("CHARTS_URL", s.URL+"/charts")
		ts.Setenv("CHARTS_HOST", s.Host)
	}
	switch s := known.(*Server); args[0] {
	case "start":
	case "push":
		files := map[string]string{}
		folder := ts.MkAbs(args[1])
		ts.Check(fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[name] = ts.ReadFile(filepath.Join(folder, name))
			}
			return err
		}))
		s.Push(args[2], args[3], files)
	case "private":
		s.MakePrivate()
	case "count":
		if got := strconv.Itoa(s.Count(args[2])); got != args[1] {
			ts.Fatalf("%s requests hold %q, want %s", got, args[2], args[1])
		}
	case "stop":
		s.Close()
	default:
		ts.Fatalf("charts has no command %q", args[0])
	}
}
