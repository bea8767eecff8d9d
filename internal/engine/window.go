package engine

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/matrix"
)

// window is the server versions that one asked-for version of another client works with, from that client's
// fact SERVER.window. Files that none of them can take are of no use to that client.
type window struct {
	servers matrix.Set
	reason  string
	// soleCulprit is set if one need alone leaves nothing of the window.
	soleCulprit bool
}

// windowsFor returns the windows on a server of which no version was asked for.
func (r *Run) windowsFor(server *matrix.Client, o *outcome) []window {
	if !server.IsServer() || r.promises[server.Name()].isFirm() {
		return nil
	}
	var windows []window
	for _, client := range r.named {
		for _, v := range r.promises[client.Name()].versions {
			text, stated := client.Fact(v, server.Name()+".window")
			servers, err := matrix.ParseSet(text)
			servers = servers.Intersect(server.Known()).Finals()
			if !stated || err != nil || servers.IsEmpty() || slices.ContainsFunc(windows, func(w window) bool { return w.servers.Equal(servers) }) {
				continue
			}
			w := window{servers: servers, reason: fmt.Sprintf("%s %s works only with %s %s.", client.Name(), v, server.Name(), servers)}
			w.soleCulprit = slices.ContainsFunc(o.findings, func(f finding) bool {
				return f.certain() && f.Need != nil && f.Need.Client == server && w.misses(f.Need.Works)
			})
			windows = append(windows, w)
		}
	}
	return windows
}

func (w window) misses(versions matrix.Set) bool {
	return w.servers.Intersect(versions).Finals().IsEmpty()
}

// raiseForWindows makes a warning of a need that leaves nothing of a window, alone or together with others.
// It is no error, since the cluster's settings decide whether the client applies the file at all.
func (j *judge) raiseForWindows(f finding, judged *result.Finding) {
	for _, w := range j.windows {
		sharesBlame := f.certain() && !w.soleCulprit && w.misses(j.needed) && !w.servers.Minus(f.Need.Works).Finals().IsEmpty()
		if judged.Severity != result.Error && (w.misses(f.Need.Works) || sharesBlame) {
			judged.Severity, judged.Reason = result.Warning, w.reason
		}
	}
}
