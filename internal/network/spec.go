package network

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// spec is a parsed spec whose kind is known.
type spec struct {
	file       *artifact.File
	hasSecrets bool
	read       func(*netmodel.Cloud, *matrix.Client) (*netmodel.Plan, error)
}

const specKinds = `a kops Cluster, an eksctl ClusterConfig, or the output of "pulumi preview --json" or "pulumi stack export"`

func openSpec(source *releases.Release) (*spec, error) {
	if !source.Single {
		return nil, fmt.Errorf("%s: the spec must be one file: %s", source.Source, specKinds)
	}
	file, err := artifact.Read(source.Files[0])
	if err != nil {
		return nil, err
	}
	// The encoding is dropped, since the rules about it speak of files that are applied to a cluster.
	file.Role, file.Encoding = artifact.Other, yamldoc.UTF8
	roots, err := parse(file)
	if err != nil {
		return nil, err
	}
	var found []*spec
	for _, root := range roots {
		if s := recognise(root, roots); s != nil {
			s.file = file
			found = append(found, s)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s: it holds %d clusters; give each a file of its own", file.Path, len(found))
	case looksLikeListing(file.Source):
		return nil, fmt.Errorf("%s: this is data from aws, not a spec; name the spec first, and this after --aws", file.Path)
	}
	return nil, fmt.Errorf("%s: nothing to check: it is not %s", file.Path, specKinds)
}

func recognise(root value, all []value) *spec {
	switch {
	case isKops(root, "Cluster"):
		return &spec{read: func(cloud *netmodel.Cloud, kops *matrix.Client) (*netmodel.Plan, error) {
			return readKops(root, all, cloud, kops)
		}}
	case root.text("kind") == "ClusterConfig" && strings.HasPrefix(root.text("apiVersion"), "eksctl.io/"):
		return &spec{read: func(cloud *netmodel.Cloud, _ *matrix.Client) (*netmodel.Plan, error) {
			return readEksctl(root, cloud)
		}}
	case root.get("deployment").isSet() && root.get("version").isSet(), root.get("changeSummary").isSet(), isPreview(root):
		return &spec{hasSecrets: true, read: func(cloud *netmodel.Cloud, _ *matrix.Client) (*netmodel.Plan, error) {
			return readPulumi(root, cloud)
		}}
	}
	return nil
}

// parse returns the root of each document, or the items of one that is a list.
func parse(file *artifact.File) ([]value, error) {
	var roots []value
	var nodes yamldoc.Budget
	for _, chunk := range yamldoc.Split(file.Source) {
		parsed, err := nodes.Parse(file.Source[chunk.Start:chunk.End])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		if fault := parsed.Fault; fault != nil {
			return nil, errorAt(file, chunk.Start+fault.Offset, "not valid YAML or JSON: "+fault.Message)
		}
		root := value{parsed.Root, &document{parsed, file, chunk.Start}}
		if strings.HasSuffix(root.text("kind"), "List") {
			root = root.get("items")
		}
		roots = append(append(roots, root), root.items()...)
	}
	return roots, nil
}

func errorAt(file *artifact.File, offset int, message string) error {
	at := srcmap.NewCursor(file.Source).Position(offset)
	return fmt.Errorf("%s:%d:%d: %s", file.Path, at.Line, at.Column, message)
}

// family is what a field may hold.
type family string

const (
	ipv4     family = "an IPv4 range such as 10.0.0.0/24"
	ipv6     family = "an IPv6 range such as 2001:db8::/64"
	eitherIP family = "a range such as 10.0.0.0/16"
)

// builder is what the readers of all specs share.
type builder struct {
	plan       *netmodel.Plan
	strictBits bool // the tool may refuse a range with bits set after its prefix; AWS clears them
}

func (b *builder) flaw(kind netmodel.FlawKind, at netmodel.Span, message, fix string) {
	b.plan.Flaws = append(b.plan.Flaws, netmodel.Flaw{Kind: kind, At: at, Message: message, Fix: fix})
}

// block reads a range. It returns none for a value that is absent, and none and a flaw for a malformed one.
func (b *builder) block(v value, field string, want family) []netmodel.Block {
	if !isWritten(v) {
		return nil
	}
	prefix, err := netip.ParsePrefix(v.text())
	if is4 := prefix.Addr().Is4(); err != nil || want == ipv4 && !is4 || want == ipv6 && is4 {
		b.flaw(netmodel.BadBlock, v.span(), fmt.Sprintf("%s %.60q is not a valid range", field, v.text()), "write "+string(want))
		return nil
	}
	if b.strictBits && prefix != prefix.Masked() {
		b.flaw(netmodel.HostBits, v.span(), fmt.Sprintf("%s %s, which has bits set after its prefix", field, prefix), "write "+prefix.Masked().String())
	}
	return []netmodel.Block{{Prefix: prefix.Masked(), At: v.span(), Field: field, By: matrix.All()}}
}

func isWritten(v value) bool { return v.isSet() && (!v.is(yamldoc.Scalar) || v.text() != "") }

// derived returns a block that a tool chooses when the spec leaves out the field.
func derived(prefix netip.Prefix, field string, at netmodel.Span, by matrix.Set) netmodel.Block {
	return netmodel.Block{Prefix: prefix, At: at, Field: field, Derived: true, By: by}
}

// coreServices are those without which a worker cannot start or pull an image.
func coreServices() []string { return []string{"ec2", "ecr.api", "ecr.dkr", "s3"} }
