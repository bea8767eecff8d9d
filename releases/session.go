package releases

import (
	"os"
	"sync"

	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/internal/source/helmrepo"
	"github.com/compatctl/compatctl/internal/source/oci"
)

// session holds the clients of the schemes, which remember what they have listed.
type session struct {
	github     *github.Client
	helm       *helmrepo.Client
	registries *oci.Client
	clones     sync.Map // a repository's root to its *clone
	charts     sync.Map // the source of one version of a chart to its func() ([]byte, error)
}

// Session returns a copy of the Opener for one run. It reads each index and each list of releases or tags only once,
// so it does not see what is published later.
func (o *Opener) Session() *Opener {
	if o.session != nil {
		return o
	}
	web := fetch.New(fetch.Options{Offline: o.Offline, Progress: o.Progress})
	copied := *o
	copied.session = &session{github: github.New(web, os.Getenv), helm: helmrepo.New(web, o.PlainHTTP), registries: oci.New(web, o.PlainHTTP)}
	return &copied
}
