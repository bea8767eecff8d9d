package network

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

const listingKinds = "the JSON of aws ec2 describe-vpcs, describe-subnets, describe-route-tables, describe-nat-gateways or describe-vpc-endpoints"

var errNoListing = errors.New("not " + listingKinds)

// inputFiles are the files of a preflight. The first that is checked is the spec.
type inputFiles struct {
	checked []*artifact.File
	skipped []releases.Skipped
}

// readAWS reads every listing in the sources, and lists each file as checked or skipped.
func readAWS(sources []*releases.Release, files *inputFiles) (*netmodel.Cloud, error) {
	r := awsReader{cloud: netmodel.NewCloud()}
	for _, source := range sources {
		files.skipped = append(files.skipped, source.Skipped...)
		before := len(files.checked)
		for _, file := range source.Files {
			switch err := r.readFile(file, source.Single); {
			case err == nil:
				files.checked = append(files.checked, &artifact.File{Path: file.Path, Name: file.Name, Role: artifact.Other})
			case !errors.Is(err, errNoListing) || source.Single:
				return nil, err
			case file.Path != files.checked[0].Path:
				files.skipped = append(files.skipped, releases.Skipped{Path: file.Path, Reason: "not a listing from aws ec2 describe"})
			}
		}
		if len(files.checked) == before && len(source.Files) > 0 {
			return nil, fmt.Errorf("%s: none of its files is %s", source.Source, listingKinds)
		}
	}
	r.coverUnfiltered()
	return r.cloud, nil
}

type awsReader struct {
	cloud    *netmodel.Cloud
	together [][]string // the ids in each listing of VPCs
	name     string     // of the file being read
}

// readFile takes one listing, or several that were appended to each other.
func (r *awsReader) readFile(file releases.File, named bool) error {
	data, err := file.Read()
	if err != nil {
		return err
	}
	r.name = path.Base(file.Name)
	text, _ := yamldoc.DecodeText(data)
	meant := strings.EqualFold(path.Ext(r.name), ".json") && !strings.HasPrefix(r.name, "._")
	switch {
	case len(data) == 0 && (meant || named):
		return fmt.Errorf("%s: the file is empty; did the aws command fail?", file.Path)
	case !looksLikeListing(text) && (!meant || json.Valid([]byte(text))):
		return fmt.Errorf("%s: %w", file.Path, errNoListing)
	}
	found := false
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var l listing
		start := int(decoder.InputOffset())
		switch err := decoder.Decode(&l); {
		case errors.Is(err, io.EOF) && found:
			return nil
		case errors.Is(err, io.EOF):
			return fmt.Errorf("%s: %w", file.Path, errNoListing)
		case err != nil:
			return jsonError(&artifact.File{Path: file.Path, Source: text}, start, err)
		}
		if err := r.add(&l); err != nil {
			return fmt.Errorf("%s: %w", file.Path, err)
		}
		found = found || l.Vpcs != nil || l.Subnets != nil || l.RouteTables != nil || l.NatGateways != nil || l.VpcEndpoints != nil
	}
}

func looksLikeListing(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && slices.ContainsFunc(
		[]string{`"Vpcs"`, `"Subnets"`, `"RouteTables"`, `"NatGateways"`, `"VpcEndpoints"`},
		func(key string) bool { return strings.Contains(text, key) })
}

func jsonError(file *artifact.File, start int, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errorAt(file, int(syntax.Offset)-1, "not valid JSON; fetch it again with --output json")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errorAt(file, start+int(wrong.Offset)-1, fmt.Sprintf("aws writes no %s in %s; fetch it again without --query", wrong.Value, wrong.Field))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errorAt(file, len(file.Source), "the JSON is cut off")
	}
	return fmt.Errorf("%s: %w", file.Path, err)
}

// cover records for which VPCs a listing is complete: those that it mentions. An empty one is the answer for
// the VPC that its file is named after, or else for any. One page of several is complete for none.
func (r *awsReader) cover(l *listing, kind netmodel.Listing, vpcs []string) {
	if l.NextToken != "" {
		return
	}
	if len(vpcs) == 0 {
		r.cloud.Cover(kind, fetchedFor(r.name, kind))
	}
	for _, vpc := range vpcs {
		r.cloud.Cover(kind, vpc)
	}
}

// coverUnfiltered handles a VPC without endpoints, as most are. If one answer lists it beside a VPC
// that has some, the data was fetched for the whole region, and its absence from the endpoints is a fact.
func (r *awsReader) coverUnfiltered() {
	for _, vpcs := range r.together {
		if slices.ContainsFunc(vpcs, func(vpc string) bool { return r.cloud.Covers(netmodel.Endpoints, vpc) }) {
			for _, vpc := range vpcs {
				r.cloud.Cover(netmodel.Endpoints, vpc)
			}
		}
	}
}
