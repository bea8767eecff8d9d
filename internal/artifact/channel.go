package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Channel is a kops Addons file.
type Channel struct {
	File     *File
	Document *Document
	Addons   []*Addon // in the order of the file

	source *releases.Release
}

// NamedAlone reports whether the user gave this very file, and not a folder or an archive that holds it.
func (c *Channel) NamedAlone() bool { return c.source.Single }

// Addon is one entry of a channel. Entries with one Key are variants of one addon.
type Addon struct {
	Channel *Channel
	Node    *yamldoc.Node

	Name, Namespace   string // with kops' defaults
	Version, ID, Hash string // empty if absent
	Manifest          string // as written
	File              *File  // nil if the manifest is missing or Elsewhere
	Elsewhere         bool   // the manifest is a URL, or lies outside the files that were given
	Kubernetes        matrix.Set
	BadRange          bool // kops cannot parse kubernetesVersion, and Kubernetes is empty
}

// Key is what a cluster records the addon under.
func (a *Addon) Key() string { return a.Namespace + "/" + a.Name }

// At points at the first of the keys that the entry has, or else at the entry.
func (a *Addon) At(keys ...string) Location {
	for _, key := range keys {
		if n := a.Node.Get(key); n != nil {
			return a.Channel.Document.At(n)
		}
	}
	return a.Channel.Document.At(a.Node)
}

// Addons returns the entries of all channels.
func (s *Set) Addons() []*Addon {
	var addons []*Addon
	for _, c := range s.Channels {
		addons = append(addons, c.Addons...)
	}
	return addons
}

var (
	channelKind    = regexp.MustCompile(`^kind: *["']?Addons["']? *(#.*)?$|"kind" *: *"Addons"`)
	foreignAPILine = regexp.MustCompile(`^apiVersion: *["']?[\w.-]+\.[\w-]+/`)
	addonsKey      = regexp.MustCompile(`^ +addons: *$`)
	topLevelKind   = regexp.MustCompile(`^kind:`)
)

// isChannel goes by the text, so that a channel which is not YAML is still known as one.
// kops does not ask for the kind, so a list of addons without one is a channel too.
func (f *File) isChannel() bool {
	declared := hasLine(f.Source, "Addons", channelKind) ||
		hasLine(f.Source, "addons:", addonsKey) && strings.Contains(f.Source, " manifest:") && strings.Contains("\n"+f.Source, "\nspec:") && !hasLine(f.Source, "kind:", topLevelKind)
	return declared && !f.hasTemplateSuffix() &&
		(!hasLine(f.Source, "apiVersion", foreignAPILine) || hasLine(f.Source, "kops", kopsAPILine))
}

// isGeneratorInput knows values and kustomization files, which may hold objects and template markers.
func (f *File) isGeneratorInput() bool {
	words := strings.FieldsFunc(stem(f.Name), func(r rune) bool { return strings.ContainsRune("-_.", r) })
	return stem(f.Name) == "kustomization" || slices.Contains(words, "values") && !hasLine(f.Source, "kind:", topLevelKind)
}

// readChannels parses the channels, and ties each entry to its manifest.
func (l *Loader) readChannels(ctx context.Context, set *Set) error {
	if len(set.Channels) == 0 {
		return nil
	}
	finder := manifestFinder{set: set, checked: map[string]*File{}, listed: map[string]releases.File{}}
	for _, f := range set.Files {
		finder.checked[filepath.Clean(f.Path)] = f
	}
	for _, c := range set.Channels {
		if err := c.parse(); err != nil {
			return fmt.Errorf("%s: %w", c.File.Path, err)
		}
		if _, known := finder.listed[filepath.Clean(c.File.Path)]; !known {
			for _, file := range c.source.Files {
				finder.listed[filepath.Clean(file.Path)] = file
			}
		}
		for _, a := range c.Addons {
			if err := finder.find(ctx, a); err != nil {
				return err
			}
		}
	}
	set.Skipped = slices.DeleteFunc(set.Skipped, func(s releases.Skipped) bool { return finder.checked[filepath.Clean(s.Path)] != nil })
	return nil
}

// parse reads the first document that holds anything, as kops does.
func (c *Channel) parse() (err error) {
	for _, c.Document = range c.File.split(srcmap.Verbatim(c.File.Source)) {
		if c.Document.Document, err = yamldoc.Parse(c.Document.Mapped.String); err != nil {
			return err
		}
		if !c.Document.IsEmpty() {
			break
		}
	}
	c.File.Documents = []*Document{c.Document}
	for _, n := range c.Document.Root.Get("spec", "addons").Items() {
		a := &Addon{
			Channel: c, Node: n, Manifest: n.Text("manifest"),
			Name: cmp.Or(n.Text("name"), c.Document.Root.Text("metadata", "name")), Namespace: cmp.Or(n.Text("namespace"), "kube-system"),
			Version: asKopsReads(n, "version"), ID: asKopsReads(n, "id"), Hash: n.Text("manifestHash"),
		}
		a.Kubernetes, a.BadRange = parseAddonRange(n.Text("kubernetesVersion"))
		c.Addons = append(c.Addons, a)
	}
	return nil
}

// asKopsReads returns a string field. Without quotes 1.10 is a number first, and then the string 1.1.
func asKopsReads(entry *yamldoc.Node, key string) string {
	text := entry.Text(key)
	if number, err := strconv.ParseFloat(text, 64); err == nil && entry.Get(key).Type() == yamldoc.Number {
		return strconv.FormatFloat(number, 'g', -1, 32)
	}
	return text
}

type manifestFinder struct {
	set     *Set
	checked map[string]*File         // by clean path
	listed  map[string]releases.File // every file of the channels' sources
}

// find gives an entry its manifest, which is checked whatever its name and content.
func (m manifestFinder) find(ctx context.Context, a *Addon) error {
	channel := a.Channel.File
	if a.Manifest == "" {
		return nil
	}
	if a.Elsewhere = strings.Contains(a.Manifest, "://") || path.IsAbs(a.Manifest); a.Elsewhere {
		return nil
	}
	name := path.Join(path.Dir(channel.Name), a.Manifest)
	outside := !filepath.IsLocal(name) || channel.Path == releases.StdinPath
	for _, suffix := range []string{"", templateSuffix} {
		at := filepath.Join(filepath.Dir(channel.Path), a.Manifest+suffix)
		if m.checked[at] == nil && !outside {
			if err := m.add(ctx, at, name+suffix, a.Channel.NamedAlone()); err != nil {
				return err
			}
		}
		if a.File = m.checked[at]; a.File != nil {
			a.File.Addons = append(a.File.Addons, a)
			return nil
		}
	}
	a.Elsewhere = outside
	return nil
}

// add takes a file into the set, if it exists. A channel that was named alone brings the files beside it.
func (m manifestFinder) add(ctx context.Context, at, name string, fromDisk bool) error {
	file, found := m.listed[at]
	if !found && fromDisk {
		beside, err := new(releases.Opener).Open(ctx, at)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if found = err == nil && beside.Single; found {
			file = beside.Files[0]
		}
	}
	if !found {
		return nil
	}
	f, err := Read(file)
	if err != nil {
		return err
	}
	if f.Name = name; f.hasTemplateSuffix() {
		f.GoTemplate = &GoTemplate{}
	}
	m.checked[at], m.set.Files = f, append(m.set.Files, f)
	return nil
}
