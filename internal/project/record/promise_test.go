package record

import (
	"testing"

	"github.com/compatctl/compatctl/matrix"
)

func TestALaterPromiseReachesTheReleasesThatItCovers(t *testing.T) {
	policy, err := matrix.ParsePolicy("compatctl.yaml", []byte("version: 1\nsupports:\n- releases: 1.1.x\n  clients: {clusterctl: \">=1.5.0\"}\n"))
	if err != nil {
		t.Fatal(err)
	}
	var r Record
	for _, text := range []string{"v1.0.0", "v1.1.0"} {
		v, _ := matrix.ParseVersion(text)
		r.Put(Release{Version: v, Clients: []Client{{Name: "clusterctl", Compatible: matrix.All()}}})
	}
	changes := r.Promise(policy)
	if len(changes) != 1 || !r.Releases[0].Clients[0].Promised.IsEmpty() || r.Releases[1].Clients[0].Promised.IsEmpty() || len(r.Promise(policy)) > 0 {
		t.Errorf("got %v and %+v", changes, r.Releases)
	}
}
