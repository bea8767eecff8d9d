// Package network is the subnet preflight. It reads a cluster's spec, and the output of "aws ec2 describe-…",
// into the model of package netmodel, and has the engine judge that. It calls no cloud.
package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// mostBlocks bounds the blocks of a VPC, with each of which every subnet is compared. AWS allows 50 of each family.
const mostBlocks = 100

// Request is one preflight.
type Request struct {
	Spec     *releases.Release   // one file
	AWS      []*releases.Release // files or folders
	SpecOnly bool                // absent data is listed as not checked, and is no error
	Clients  []matrix.Requirement
	Policy   *matrix.Policy // may be nil
}

// Preflight reports whether the spec's network can work. An error means that it could not tell.
func Preflight(request Request) (*result.Report, error) {
	if i := slices.IndexFunc(request.Clients, func(r matrix.Requirement) bool { return r.Client != artifact.Kops }); i >= 0 {
		return nil, fmt.Errorf("--client: only the version of kops bears on a network, and not that of %q", request.Clients[i].Client)
	}
	kops, err := request.Policy.Matrix().Client(artifact.Kops)
	if err != nil {
		return nil, err
	}
	spec, err := openSpec(request.Spec)
	if err != nil {
		return nil, err
	}
	set := &artifact.Set{Source: spec.file.Path, Files: []*artifact.File{spec.file}}
	cloud, err := readAWS(request.AWS, set)
	if err != nil {
		return nil, fmt.Errorf("--aws: %w", err)
	}
	plan, err := spec.read(cloud, kops)
	if err != nil {
		return nil, err
	}
	plan.Link(cloud)
	if slices.ContainsFunc(plan.VPCs, func(v *netmodel.VPC) bool { return max(len(v.Blocks), len(v.Declared)) > mostBlocks }) {
		return nil, fmt.Errorf("%s: a VPC has more than the limit of %d blocks", spec.file.Path, mostBlocks)
	}
	if commands := awsCommands(plan); len(commands) > 0 && !request.SpecOnly {
		return nil, missingData(spec.file.Path, plan, commands)
	}
	set.Network = &artifact.Network{Plan: plan, Spec: spec.file}
	run, err := engine.ForSet(request.forEngine(plan, kops), set)
	if err != nil {
		return nil, err
	}
	report := run.Judge()
	listGaps(report, plan)
	if len(request.Clients) > 0 && plan.Ranges == nil {
		report.Notices = append(report.Notices, "--client has no effect, since this is not a kops spec")
	}
	if spec.hasSecrets {
		trimExcerpts(report)
	}
	return report, nil
}

func (r Request) forEngine(plan *netmodel.Plan, kops *matrix.Client) engine.Request {
	request := engine.Request{Policy: r.Policy}
	switch {
	case plan.Ranges == nil:
	case len(r.Clients) > 0:
		request.Clients = r.Clients
	default:
		request.Clients = []matrix.Requirement{{Client: kops.Name(), Versions: matrix.Exactly(kops.Newest()), Exact: kops.Newest()}}
		request.ClientsFrom = "--client's default"
	}
	return request
}

func listGaps(report *result.Report, plan *netmodel.Plan) {
	listed := map[result.Unchecked]bool{}
	for _, gap := range plan.Gaps {
		if entry := (result.Unchecked{What: gap.What, Reason: gap.Why}); !listed[entry] {
			listed[entry], report.NotChecked = true, append(report.NotChecked, entry)
		}
	}
}

// trimExcerpts keeps only the offending text of each line. That is never a secret, and its neighbours may be.
func trimExcerpts(report *result.Report) {
	trim := func(e *result.Excerpt) {
		if strings.TrimSpace(e.Before) != "" {
			e.Before = "…"
		}
		if strings.Trim(e.After, ", \t") != "" {
			e.After = "…"
		}
	}
	for i := range report.Findings {
		trim(&report.Findings[i].Excerpt)
	}
	for i := range report.Waived {
		trim(&report.Waived[i].Finding.Excerpt)
	}
}

// regionOf returns the region of a zone such as us-west-2a or us-west-2-lax-1a, or "" if it has none.
func regionOf(zone string) string {
	number := strings.IndexAny(zone, "0123456789")
	if number < 1 || strings.Count(zone[:number], "-") < 2 {
		return ""
	}
	return strings.TrimSuffix(zone, strings.TrimLeft(zone[number:], "0123456789"))
}
