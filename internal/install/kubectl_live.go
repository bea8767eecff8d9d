package install

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// kubectlUpdate is how a kubectl apply updates the objects that it is given.
type kubectlUpdate struct {
	selector   labels.Selector
	force      bool
	serverSide bool
	manager    string
}

func parseKubectlUpdate(flags *pflag.FlagSet) (kubectlUpdate, error) {
	text := func(name string) string { return flags.Lookup(name).Value.String() }
	u := kubectlUpdate{manager: cmp.Or(text("field-manager"), "kubectl")}
	u.force, _ = strconv.ParseBool(text("force")) // kubectl refuses what is no boolean
	u.serverSide, _ = strconv.ParseBool(text("server-side"))
	var err error
	if u.selector, err = labels.Parse(text("selector")); err != nil {
		return u, fmt.Errorf("--selector: %w", err)
	}
	return u, nil
}

// delivery returns false for an object that --selector leaves out.
func (u kubectlUpdate) delivery(live *cluster.Cluster, o *artifact.Object) (delivery, bool) {
	how := delivery{namespace: cmp.Or(o.Node.Text("metadata", "namespace"), live.Namespace), lastApplied: u.lastApplied}
	if u.force && !u.serverSide {
		how.update = artifact.Recreated
	}
	own := labels.Set{}
	for key, value := range o.Node.Get("metadata", "labels").Entries() {
		own[key.Value] = value.Value
	}
	return how, u.selector.Matches(own)
}

// lastApplied reads kubectl's annotation. A server-side apply goes by the managed fields, once it has some.
func (u kubectlUpdate) lastApplied(live *artifact.Object) *yamldoc.Node {
	text := live.Node.Text("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
	if u.serverSide {
		text = cmp.Or(string(cluster.AppliedBy([]byte(live.Document.Text), u.manager)), text)
	}
	if applied, err := yamldoc.Parse(text); err == nil {
		return applied.Root
	}
	return nil
}
