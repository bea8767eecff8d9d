package helmrepo

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// index is an index.yaml. One can have tens of megabytes, so only the part about a chart is parsed if it can be cut out.
type index struct {
	text     string
	whole    func() (*yamldoc.Node, error) // the value of "entries"
	sections sync.Map                      // a chart's name to its *yamldoc.Node
}

func newIndex(text string) *index {
	return &index{text: text, whole: sync.OnceValues(func() (*yamldoc.Node, error) {
		document, err := yamldoc.Parse(text)
		switch {
		case err != nil:
			return nil, err
		case document.Fault != nil:
			return nil, errors.New("it is not valid YAML")
		case document.Root.Get("apiVersion") == nil && document.Root.Get("entries") == nil:
			return nil, errors.New("it is not the index of a Helm repository")
		}
		return document.Root.Get("entries"), nil
	})}
}

func (x *index) entries(name string, repository *url.URL) ([]Entry, error) {
	list, err := x.versions(name)
	var entries []Entry
	for _, item := range list.Items() {
		if item.Text("removed") == "true" {
			continue
		}
		entry := Entry{Version: item.Text("version"), digest: item.Text("digest")}
		if urls := item.Get("urls").Items(); len(urls) > 0 {
			entry.URL, _ = repository.Parse(urls[0].Text()) // Download reports a nil URL
		}
		entries = append(entries, entry)
	}
	return entries, err
}

func (x *index) versions(name string) (*yamldoc.Node, error) {
	if known, found := x.sections.Load(name); found {
		return known.(*yamldoc.Node), nil
	}
	if document, err := yamldoc.Parse(section(x.text, name)); err == nil && document.Root.Get(name).Len() > 0 {
		x.sections.Store(name, document.Root.Get(name))
		return document.Root.Get(name), nil
	}
	all, err := x.whole()
	return all.Get(name), err
}

// nextKey matches a line that ends a chart's section: a key with at most two spaces before it.
var nextKey = regexp.MustCompile(`^ {0,2}[^\s#-]`)

// section returns the lines about one chart in an index that is laid out as Helm writes it, or "".
func section(text, name string) string {
	_, entries, _ := strings.Cut(text, "\nentries:")
	start := strings.Index(entries, "\n  "+name+":\n")
	if start < 0 {
		return ""
	}
	rest := entries[start+1:]
	end := 0
	for line := range strings.Lines(rest) {
		if end > 0 && !strings.HasPrefix(line, "   ") && nextKey.MatchString(line) {
			break
		}
		end += len(line)
	}
	return rest[:end]
}
