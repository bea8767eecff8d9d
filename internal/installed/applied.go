package installed

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/cluster"
)

// LastAppliedKey is the annotation in which a client-side apply keeps its manifest.
const LastAppliedKey = "kubectl.kubernetes.io/last-applied-configuration"

const helmReleaseKey = "meta.helm.sh/release-name"

// Applied is an object that a client has applied from a manifest. One that two clients apply in two API versions counts as two.
type Applied struct {
	Resource        cluster.Resource // as it was listed
	Namespace, Name string
	APIVersion      string // in which it was applied

	// Manifest is what was applied, as JSON. It is empty after a server-side apply, of which a cluster keeps only the API version.
	Manifest string
	Manager  string // the client of a server-side apply
	Owner    string // what applies it again and again, such as "the Flux Kustomization flux-system/apps"; may be empty
	// AlsoAppliedBy is a client that applies the object server-side in another API version. It may have taken the object over.
	AlsoAppliedBy string
}

// Path is where findings about the object point.
func (a *Applied) Path() string { return path.Join(Scheme, a.Namespace, a.Resource.Kind, a.Name) }

// addApplied takes an object once for each API version in which its metadata shows it to be applied.
func (r *reader) addApplied(resource cluster.Resource, m *cluster.Metadata) {
	if m.UID != "" && r.seen[m.UID] { // two API groups may serve one object
		return
	}
	for _, a := range appliesOf(resource, m) {
		r.seen[m.UID] = true
		r.Applied = append(r.Applied, a)
	}
}

func appliesOf(resource cluster.Resource, m *cluster.Metadata) []*Applied {
	a := &Applied{Resource: resource, Namespace: m.Namespace, Name: m.Name, Owner: fluxOwner(m)}
	var last struct {
		APIVersion, Kind string
		Metadata         struct{ Name string }
	}
	// Controllers copy the annotation to the objects that they make.
	if text := m.Annotations[LastAppliedKey]; json.Unmarshal([]byte(text), &last) == nil && last.Kind == resource.Kind && last.Metadata.Name == m.Name {
		a.APIVersion, a.Manifest = last.APIVersion, text
	}
	whole, others := serverSideApplies(m, a.Manifest != "")
	if whole != nil {
		if whole.APIVersion != a.APIVersion { // the annotation is stale
			a.APIVersion, a.Manager = whole.APIVersion, whole.Manager
			a.Manifest = ""
		}
		return []*Applied{a}
	}
	// Any other client may apply just a few fields, so it says nothing of the API version that the rest are applied in.
	var all []*Applied
	if a.APIVersion != "" {
		all = append(all, a)
	}
	for _, entry := range others {
		if !slices.ContainsFunc(all, func(known *Applied) bool { return known.APIVersion == entry.APIVersion }) {
			a.AlsoAppliedBy = entry.Manager
			all = append(all, &Applied{Resource: resource, Namespace: m.Namespace, Name: m.Name, APIVersion: entry.APIVersion, Manager: entry.Manager})
		}
	}
	if len(all) > 0 {
		all[0].Owner = a.Owner
	}
	return all
}

// serverSideApplies returns the last apply of an object's whole manifest if that was server-side, and those of other clients.
func serverSideApplies(m *cluster.Metadata, hasAnnotation bool) (whole *cluster.FieldManager, others []cluster.FieldManager) {
	if m.Annotations[helmReleaseKey] != "" { // Helm's objects are judged in its release
		return nil, nil
	}
	var clientSide string // the time of the last such apply
	for _, entry := range m.ManagedFields {
		switch isServerSide := entry.Operation == "Apply"; {
		case entry.Subresource != "":
		case !isServerSide && hasAnnotation && slices.Contains(clientSideAppliers, entry.Manager):
			clientSide = max(clientSide, entry.Time)
		case !isServerSide || !isApplier(entry.Manager):
		case !slices.Contains(manifestAppliers, entry.Manager):
			others = append(others, entry)
		case whole == nil || entry.Time >= whole.Time:
			whole = &entry
		}
	}
	if whole != nil && whole.Time < clientSide {
		return nil, others
	}
	return whole, others
}

// clientSideAppliers are the field managers that write the annotation when they apply.
var clientSideAppliers = []string{"kubectl-client-side-apply", "argocd-controller"}

// manifestAppliers are the field managers that are known to apply whole manifests.
var manifestAppliers = []string{"kubectl", "kustomize-controller", "argocd-controller"}

// isApplier leaves out the field managers that are parts of Kubernetes itself, which change their API versions with it,
// and the one under which kubectl keeps its annotation.
func isApplier(manager string) bool {
	return !strings.HasPrefix(manager, "kube-") && !strings.HasPrefix(manager, "api-priority-and-fairness") && manager != "kubectl-last-applied"
}
