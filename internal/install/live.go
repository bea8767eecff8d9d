package install

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/kube/immutable"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// inspectionLimit bounds all reads of objects together, so that a slow cluster does not hold a command back for long.
const inspectionLimit = time.Minute

const crdKind = "CustomResourceDefinition"

// delivery says how a command sends one object to the cluster.
type delivery struct {
	namespace string // for an object of a namespaced kind
	update    artifact.Update
	// lastApplied, if set, returns what the client sent last time for a live object, or nil.
	lastApplied func(live *artifact.Object) *yamldoc.Node
	// compare asks for the live object even if its kind has no immutable fields.
	compare bool
	// late says that the client looks the kind up only after it has sent other objects.
	late bool
	// first says of a CRD that the client installs it before it looks up the kinds of other objects.
	first bool
}

// inspector reads what a cluster has in place of a command's objects.
type inspector struct {
	cluster    *cluster.Cluster
	deliveries map[*artifact.Object]delivery
	defined    map[string]*artifact.Object // the command's own CRDs, by GROUP/KIND

	lock        sync.Mutex
	seen        engine.Inspection
	definitions map[string][]byte   // the cluster's CRDs for the command's custom resources, by name
	unread      map[string][]string // by reason
	crdFailure  error               // the first read of a CRD that failed, other than for RBAC
}

// inspect reads the cluster for the objects that deliver returns true for. What it cannot read is listed as not checked.
// It also reads the named CRDs.
func (s *session) inspect(ctx context.Context, live *cluster.Cluster, set *artifact.Set, deliver func(*artifact.Object) (delivery, bool), crds ...string) *inspector {
	in := &inspector{
		cluster: live, deliveries: map[*artifact.Object]delivery{}, defined: map[string]*artifact.Object{},
		definitions: map[string][]byte{}, unread: map[string][]string{},
	}
	if live == nil {
		return in
	}
	in.seen.CRDs = map[string]artifact.LiveCRD{}
	in.seen.Live = map[*artifact.Object]*artifact.LiveObject{}
	var objects []*artifact.Object
	for o := range set.Objects() {
		if o.APIVersion == "" || o.Kind == "" || !slices.ContainsFunc(o.Document.Variants, s.installs) {
			continue
		}
		if how, isSent := deliver(o); isSent {
			objects = append(objects, o)
			in.deliveries[o] = how
			if o.Kind == crdKind {
				in.defined[o.Node.Text("spec", "group")+"/"+o.Node.Text("spec", "names", "kind")] = o
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, inspectionLimit)
	defer cancel()
	var readers errgroup.Group
	readers.SetLimit(cluster.ParallelReads)
	for _, name := range crds {
		readers.Go(func() error { in.readCRD(ctx, name, name); return nil })
	}
	for _, o := range objects {
		readers.Go(func() error { in.read(ctx, o); return nil })
	}
	_ = readers.Wait() // each failure is listed
	in.finish(objects)
	return in
}

// installs reports whether a variant is the one that the command gives, with the versions of this check.
func (s *session) installs(v *artifact.Variant) bool {
	for _, r := range s.requirements() {
		versions := v.VersionsOf(r.Client)
		client, err := s.matrix.Client(r.Client)
		if err == nil && versions.Intersect(r.Versions).IsEmpty() && (r.Exact.IsZero() || !versions.Contains(client.JudgedAs(r.Exact))) {
			return false
		}
	}
	return v.Use == artifact.Required
}

func (in *inspector) read(ctx context.Context, o *artifact.Object) {
	how := in.deliveries[o]
	isNamed := !slices.ContainsFunc([]string{"name", "namespace"}, func(key string) bool { return o.Document.HasDummyValue(o.Node.Get("metadata", key)) })
	if o.Kind == crdKind && strings.HasPrefix(o.APIVersion, "apiextensions.k8s.io/") {
		if isNamed && how.update != artifact.Untouched {
			in.compareWith(o, in.readCRD(ctx, o.Name, o.Show("metadata", "name")))
		}
		return
	}
	resource, isServed := in.resourceOf(ctx, o)
	if !isServed {
		return
	}
	isUpdated := how.update == artifact.Patched || how.update == artifact.Overwritten
	hasUpdateRules := immutable.Covers(o.APIVersion, o.Kind) || in.readDefinition(ctx, o, resource)
	if !isNamed || !how.compare && (!isUpdated || !hasUpdateRules) {
		return
	}
	data, err := in.cluster.Object(ctx, resource, how.namespace, o.Name)
	in.compareWith(o, in.parse(data, err, o.Kind+" "+o.Show("metadata", "name")))
}

// resourceOf looks an object's kind up, and records it if the cluster lacks the kind.
func (in *inspector) resourceOf(ctx context.Context, o *artifact.Object) (cluster.Resource, bool) {
	if o.Document.HasDummyValue(o.Node.Get("apiVersion")) || o.Document.HasDummyValue(o.Node.Get("kind")) {
		return cluster.Resource{}, false
	}
	resources, err := in.cluster.Resources(ctx, o.APIVersion)
	if err != nil {
		in.notRead("the API "+o.Show("apiVersion"), err)
		return cluster.Resource{}, false
	}
	if i := slices.IndexFunc(resources, func(r cluster.Resource) bool { return r.Kind == o.Kind }); i >= 0 {
		return resources[i], true
	}
	crd := in.defined[immutable.GroupKind(o.APIVersion, o.Kind)]
	late := in.deliveries[o].late
	if crd == nil || !late && !in.deliveries[crd].first {
		in.lock.Lock()
		defer in.lock.Unlock()
		in.seen.Unserved = append(in.seen.Unserved, artifact.Unserved{Object: o, Pending: crd != nil, Late: late})
	}
	return cluster.Resource{}, false
}

// readDefinition fetches the CRD of a custom resource, unless the command brings its own.
// It reports whether that CRD has rules on updates.
func (in *inspector) readDefinition(ctx context.Context, o *artifact.Object, resource cluster.Resource) bool {
	if builtin, _ := fieldtype.Builtin(o.APIVersion, o.Kind); builtin != nil {
		return false
	}
	if crd := in.defined[immutable.GroupKind(o.APIVersion, o.Kind)]; crd != nil && in.deliveries[crd].update != artifact.Untouched {
		return strings.Contains(crd.Document.Text, "oldSelf")
	}
	group, _, _ := strings.Cut(o.APIVersion, "/")
	name := resource.Name + "." + group
	data, err := in.cluster.Object(ctx, cluster.CRDs, "", name)
	if err != nil {
		in.notRead(crdKind+" "+name, err)
	}
	in.lock.Lock()
	defer in.lock.Unlock()
	if data != nil {
		in.definitions[name] = data
	}
	return strings.Contains(string(data), "oldSelf")
}

// readCRD records which versions of a CRD the cluster stores, and returns the CRD, or nil.
func (in *inspector) readCRD(ctx context.Context, name, shown string) *artifact.Object {
	data, err := in.cluster.Object(ctx, cluster.CRDs, "", name)
	crd := in.parse(data, err, crdKind+" "+shown)
	in.lock.Lock()
	defer in.lock.Unlock()
	if err != nil && !errors.Is(err, cluster.ErrForbidden) {
		in.crdFailure = cmp.Or(in.crdFailure, errors.New("the cluster: reading the CRD "+shown+": "+err.Error()))
	}
	if crd != nil {
		in.seen.CRDs[name] = storageOf(crd.Node)
	}
	return crd
}

func storageOf(crd *yamldoc.Node) artifact.LiveCRD {
	var live artifact.LiveCRD
	for _, version := range crd.Get("spec", "versions").Items() {
		if stores, _ := version.Get("storage").Bool(); stores {
			live.Storage = version.Text("name")
		}
	}
	for _, version := range crd.Get("status", "storedVersions").Items() {
		live.Stored = append(live.Stored, version.Value)
	}
	return live
}

// parse returns the object in a cluster's answer, or nil if there is none or it cannot be read.
func (in *inspector) parse(data []byte, err error, what string) *artifact.Object {
	var live *artifact.Object
	if err == nil && data != nil {
		live, err = artifact.ParseLive(data)
	}
	if err != nil {
		in.notRead(what, err)
	}
	return live
}

func (in *inspector) compareWith(o, live *artifact.Object) {
	if live == nil || live.Kind != o.Kind {
		return
	}
	how := in.deliveries[o]
	found := &artifact.LiveObject{Object: live, Update: how.update}
	if how.lastApplied != nil {
		found.LastApplied = how.lastApplied(live)
	}
	in.lock.Lock()
	defer in.lock.Unlock()
	in.seen.Live[o] = found
}

func (in *inspector) notRead(what string, err error) {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.unread[whyUnread(err)] = append(in.unread[whyUnread(err)], what)
}

func whyUnread(err error) string {
	if errors.Is(err, cluster.ErrForbidden) {
		return "RBAC forbids the read (403 Forbidden)"
	}
	return "the cluster could not be read: " + err.Error()
}

// finish puts what the readers found in an order that does not depend on their timing.
func (in *inspector) finish(objects []*artifact.Object) {
	position := map[*artifact.Object]int{}
	for i, o := range objects {
		position[o] = i
	}
	slices.SortFunc(in.seen.Unserved, func(a, b artifact.Unserved) int { return position[a.Object] - position[b.Object] })
	for _, reason := range slices.Sorted(maps.Keys(in.unread)) {
		names := slices.Compact(slices.Sorted(slices.Values(in.unread[reason])))
		in.seen.Unchecked = append(in.seen.Unchecked, result.Unchecked{What: "what the cluster has for " + strings.Join(names, ", "), Reason: reason})
	}
	if len(in.definitions) == 0 {
		return
	}
	in.seen.Definitions = &releases.Release{Source: artifact.ClusterPath}
	for _, name := range slices.Sorted(maps.Keys(in.definitions)) {
		in.seen.Definitions.Files = append(in.seen.Definitions.Files, releases.NewFile(artifact.ClusterPath+"/"+name, name+".json", in.definitions[name]))
	}
}
