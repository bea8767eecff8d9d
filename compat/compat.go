package compat

import (
	"context"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/install"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Report is the result of Scan and Gate.
type Report = result.Report

// Options apply to Scan and Gate. The zero value asks for no version and sets no variable.
type Options struct {
	Clients []matrix.Requirement // the versions that must work
	Release matrix.Version       // overrides the version that the files came with
	Values  map[string]string    // template variables, by exact name; the environment is not read
	CRDs    []*releases.Release  // more CRDs to check custom resources against
	Policy  *matrix.Policy       // a project's clients and waivers, and for Gate its promises
}

// GateOptions apply to Gate.
type GateOptions struct {
	Options

	Previous        *releases.Release // optional
	PreviousRelease matrix.Version    // overrides the version that Previous came with
	NoPrevious      string            // why Previous is nil; if set, the report lists the comparison as not checked
}

// Scan reports what the files need, and which versions can take them. It judges only the files given.
func Scan(ctx context.Context, sources []*releases.Release, options Options) (*Report, error) {
	return engine.Evaluate(ctx, options.request(sources...))
}

// Gate reports whether a release may be published. Beyond Scan, it checks that the release is whole and
// what it takes away from the previous one. For a client that Options.Clients does not name, the versions
// that must work are those that the policy promises, else those that could take the previous release, else those
// made for the release's contract.
func Gate(ctx context.Context, release *releases.Release, options GateOptions) (*Report, error) {
	request := options.request(release)
	request.Gate, request.Previous, request.PreviousVersion = true, options.Previous, options.PreviousRelease
	request.NoPrevious = options.NoPrevious
	return engine.Evaluate(ctx, request)
}

func (o Options) request(sources ...*releases.Release) engine.Request {
	return engine.Request{
		Sources: sources, Version: o.Release, Clients: o.Clients, Values: subst.Values(o.Values), CRDs: o.CRDs, Policy: o.Policy,
		Follow: install.OperatorProviders,
	}
}
