package kustomize

import (
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/matrix"
)

// Build is one run of kustomize. Plan reads the kustomizations and what they name, and Output builds the objects.
//
// There is one run for all versions, with the newest library. What that would refuse and an older version accepts
// is rewritten first. Each place where versions differ is noted as a Use.
type Build struct {
	Folder string
	At     artifact.Location // the top kustomization, or what asks for the build if there is none
	Hosts  []string          // the clients that run it: kustomize, or those that embed it
	// Conditional says that nobody may ever run it, so that what is wrong with it is only possible.
	Conditional bool

	// GivenFlags are those that the host is known to pass.
	GivenFlags []string

	Uses   []Use
	Faults []Fault
	Flags  []Flag
	// Dropped are the places after which no version reads on in a file, each with what is wrong with that file.
	Dropped []Fault
	Inputs  []*artifact.File // the files of the release that it reads

	tree       *Tree
	client     *matrix.Client // kustomize
	options    Options
	repository string // the root of the Git repository around Folder, if there is one
	top        *kustomization
	folders    map[string]*kustomization
	content    map[string][]byte // all that the library may read, by path
	unread     []artifact.Unread
	missing    []string // the paths that it refers to, and that do not exist
	charts     []*artifact.Unit
	guarded    map[string]srcmap.Origin // see noteGuarded
	objects    []Object
	// isApproximate says that a step was left out which might have changed the objects.
	isApproximate bool
}

// Use is a place that needs a capability of kustomize.
type Use struct {
	At         artifact.Location
	Capability string
	Problem    string // what a version without the capability does, as a predicate
	Silent     bool   // such a version builds something else, and reports nothing
}

// Fault is a reason why no version can build.
type Fault struct {
	At      artifact.Location
	Message string
}

// Flag is a place that builds only with a command-line flag.
type Flag struct {
	At     artifact.Location
	Name   string
	Reason string
}

// The flags.
const (
	NoLoadRestrictor = "--load-restrictor LoadRestrictionsNone"
	EnableHelm       = "--enable-helm"
)

// Options say how a program runs kustomize.
type Options struct {
	// Root, if set, is a folder that no reference may leave.
	Root string
	// Rewritten says that the program decodes the top kustomization and writes it again, which forgives some faults.
	Rewritten bool
	// Edits are applied to the top kustomization. With any, the folder needs no kustomization file.
	Edits []Edit
	// At is what asks for the build, if it is not the user.
	At artifact.Location
	// MayLack, if set, says why a file that is not found may be there for the program.
	MayLack string
	// IsAbsent, if set, reports the files that the program does not get to see.
	IsAbsent func(path string) bool
}

// Plan reads the kustomization in a folder, and all that it refers to. It downloads nothing.
func (t *Tree) Plan(folder string, options Options) *Build {
	return t.plan(folder, t.KustomizationsIn(folder), options)
}

func (t *Tree) plan(folder string, files []string, options Options) *Build {
	b := &Build{
		Folder: folder, At: options.At, tree: t, options: options, top: &kustomization{folder: folder}, repository: sourcename.Root(folder),
		folders: map[string]*kustomization{}, content: map[string][]byte{}, guarded: map[string]srcmap.Origin{},
	}
	var err error
	if b.client, err = t.load.Matrix.Client(Client); err != nil {
		t.Fail(err)
		return b
	}
	if len(files) > 0 {
		b.At = t.File(files[0]).At(0, 0)
		b.readFile(b.top, files, options.Rewritten)
	}
	for _, e := range options.Edits {
		b.top.edit(e)
	}
	b.follow(b.top, nil)
	return b
}

// Capability returns what kustomize's data says about a use.
func (b *Build) Capability(use Use) matrix.Capability {
	capability, _ := b.client.Capability(use.Capability) // a test checks the names
	return capability
}

// OldestVersion returns the first kustomize that the data knows.
func (b *Build) OldestVersion() matrix.Version { return b.client.Releases()[0] }

// IsComponent reports whether the top kustomization is a Component, which is built only as a part of others.
func (b *Build) IsComponent() bool { return b.top.isComponent }

// Bases returns the folders of the other kustomizations that the build takes in.
func (b *Build) Bases() []string {
	var folders []string
	for folder := range b.folders {
		if folder != b.Folder {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders
}

// KustomizeBuild returns the build. The models of other formats have this method too, and so get its rules.
func (b *Build) KustomizeBuild() *Build { return b }

// Builds returns the builds of all units of a set.
func Builds(set *artifact.Set) []*Build {
	var builds []*Build
	for _, model := range artifact.Models[interface{ KustomizeBuild() *Build }](set) {
		if b := model.KustomizeBuild(); b != nil {
			builds = append(builds, b)
		}
	}
	return builds
}

func (b *Build) readFile(k *kustomization, files []string, lenient bool) {
	for _, path := range files {
		b.input(path)
	}
	if len(files) > 1 {
		b.fault(b.tree.File(files[1]).At(0, 0), "the folder also has "+filepath.Base(files[0])+", and may have only one kustomization file")
	}
	b.readSteps(k, b.tree.File(files[0]), lenient)
}

// input notes that the build reads a file.
func (b *Build) input(path string) *artifact.File {
	f := b.tree.File(path)
	if _, known := b.content[path]; !known {
		b.content[path] = b.tree.Bytes(path)
		b.Inputs = append(b.Inputs, f)
	}
	return f
}

func (b *Build) use(at artifact.Location, capability, problem string) {
	b.Uses = append(b.Uses, Use{At: at, Capability: capability, Problem: problem})
}

func (b *Build) useSilently(at artifact.Location, capability, problem string) {
	b.Uses = append(b.Uses, Use{At: at, Capability: capability, Problem: problem, Silent: true})
}

// fault notes a fault after which the build goes on without a part of its input.
func (b *Build) fault(at artifact.Location, message string) {
	b.Faults = append(b.Faults, Fault{at, message})
	b.isApproximate = true
}

// leaveOut turns off a step whose input cannot be read.
func (b *Build) leaveOut(s *step, what, why string) {
	s.off = true
	s.unread = true
	b.unread = append(b.unread, artifact.Unread{At: s.at(), What: what, Why: why})
	b.isApproximate = b.isApproximate || !addsObjects(s.field)
}

// addsObjects reports whether the steps of a field only add objects, and change no others.
func addsObjects(field string) bool {
	i := slices.Index(fieldOrder, field)
	return i >= 0 && i <= slices.Index(fieldOrder, "generators")
}

// allSteps returns the steps of all kustomizations, each before those of the folder that it names.
func (b *Build) allSteps() []*step {
	var steps []*step
	seen := map[*kustomization]bool{}
	var collect func(*kustomization)
	collect = func(k *kustomization) {
		if k == nil || seen[k] {
			return
		}
		seen[k] = true
		for _, s := range k.steps {
			steps = append(steps, s)
			collect(s.base)
		}
	}
	collect(b.top)
	return steps
}
