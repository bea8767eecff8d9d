// Package network is the subnet preflight. It reads a cluster's spec, and the output of "aws ec2 describe-…",
// into the model of package netmodel, and has the engine judge that. It calls no cloud.
package network

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// maxBlocks bounds the blocks of a VPC, with each of which every subnet is compared. AWS allows 50 of each family.
const maxBlocks = 100

// Request is one preflight.
type Request struct {
	Spec     *releases.Release   // one file
	AWS      []*releases.Release // files or folders
	SpecOnly bool                // absent data is listed as not checked, and is no error
	Clients  []matrix.Requirement
	Policy   *matrix.Policy // may be nil
}

// Preflight reports whether the spec's network can work. An error means that it could not tell.
func Preflight(ctx context.Context, request Request) (*result.Report, error) {
	if i := slices.IndexFunc(request.Clients, func(r matrix.Requirement) bool { return r.Client != kops.Client }); i >= 0 {
		return nil, fmt.Errorf("--client: preflight takes only a version of kops, not of %q", request.Clients[i].Client)
	}
	kopsClient, err := request.Policy.Matrix().Client(kops.Client)
	if err != nil {
		return nil, err
	}
	spec, err := openSpec(request.Spec)
	if err != nil {
		return nil, err
	}
	files := &inputFiles{checked: []*artifact.File{spec.file}}
	cloud, err := readAWS(request.AWS, files)
	if err != nil {
		return nil, fmt.Errorf("--aws: %w", err)
	}
	plan, err := spec.read(cloud, kopsClient)
	if err != nil {
		return nil, err
	}
	plan.Link(cloud)
	if slices.ContainsFunc(plan.VPCs, func(v *netmodel.VPC) bool { return max(len(v.Blocks), len(v.Declared)) > maxBlocks }) {
		return nil, fmt.Errorf("%s: a VPC has more than the limit of %d blocks", spec.file.Path, maxBlocks)
	}
	if commands := awsCommands(plan); len(commands) > 0 && !request.SpecOnly {
		return nil, missingData(spec.file.Path, plan, commands)
	}
	spec.file.Sensitive = spec.hasSecrets
	unit := &artifact.Unit{Path: spec.file.Path, Model: &netmodel.Network{Plan: plan, Spec: spec.file}, Files: files.checked}
	for _, f := range unit.Files {
		f.Unit = unit
	}
	question := request.forEngine(plan, kopsClient)
	question.Units, question.Skipped = []*artifact.Unit{unit}, files.skipped
	return engine.Evaluate(ctx, question)
}

func (r Request) forEngine(plan *netmodel.Plan, kopsClient *matrix.Client) engine.Request {
	request := engine.Request{Policy: r.Policy, Unchecked: listGaps(plan)}
	switch {
	case plan.Ranges == nil && len(r.Clients) > 0:
		request.Notices = []string{"--client has no effect, since this is not a kops spec"}
	case plan.Ranges == nil:
	case len(r.Clients) > 0:
		request.Clients = r.Clients
	default:
		request.Clients = []matrix.Requirement{engine.Exactly(kopsClient.Name(), kopsClient.Newest())}
		request.ClientsFrom = "--client's default"
	}
	return request
}

func listGaps(plan *netmodel.Plan) []result.Unchecked {
	var gaps []result.Unchecked
	listed := map[result.Unchecked]bool{}
	for _, gap := range plan.Gaps {
		if entry := (result.Unchecked{What: gap.What, Reason: gap.Why}); !listed[entry] {
			listed[entry] = true
			gaps = append(gaps, entry)
		}
	}
	return gaps
}

// regionOf returns the region of a zone such as us-west-2a or us-west-2-lax-1a, or "" if it has none.
func regionOf(zone string) string {
	number := strings.IndexAny(zone, "0123456789")
	if number < 1 || strings.Count(zone[:number], "-") < 2 {
		return ""
	}
	return strings.TrimSuffix(zone, strings.TrimLeft(zone[number:], "0123456789"))
}
