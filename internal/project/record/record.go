// Package record reads and writes compatibility.yaml, the record of which clients can take which releases.
package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// FileName is the name of the record, in a project and among a release's assets.
const FileName = "compatibility.yaml"

// The versions of the format. A record is written in the lowest that can hold it, so that older programs can read it.
const (
	firstFormat = 1
	format      = 2 // adds components and upgradeFrom
)

// Record is the content of the file.
type Record struct {
	// Chart is the name of the chart that the record is about, or "". The file has it in a comment, which every
	// version of the format allows.
	Chart    string
	Releases []Release // lowest first
}

// Release is one row. A release that was withdrawn and never recorded has no clients and no files.
type Release struct {
	matrix.Prerequisites // from supports in compatctl.yaml

	Version   matrix.Version
	Contract  string   // the Cluster API contract, if it has one
	Withdrawn string   // the reason; empty if the release stands
	Clients   []Client // by name
	Waived    []string // the rules of which a finding was waived, sorted
	Files     []File   // by name
}

// Client is the versions of one client that can take a release.
type Client struct {
	Name       string
	Compatible matrix.Set
	Promised   matrix.Set // from supports in compatctl.yaml; empty if nothing was promised
	Bounds     []Bound
}

// Bound is a cause that keeps versions out of the compatible set.
type Bound struct {
	Excludes matrix.Set
	Rule     string
	File     string // relative to the release; empty for the release as a whole
	Line     int    // 0 for the file as a whole
	Message  string
}

// File is a file of a release.
type File struct {
	Name   string
	SHA256 string // in lower-case hex
}

// Find returns the row of a release, or nil. It accepts a nil record.
func (r *Record) Find(v matrix.Version) *Release {
	if r == nil {
		return nil
	}
	if i, found := r.search(v); found {
		return &r.Releases[i]
	}
	return nil
}

// Put adds a row, or replaces that of the same release.
func (r *Record) Put(row Release) {
	if i, found := r.search(row.Version); found {
		r.Releases[i] = row
	} else {
		r.Releases = slices.Insert(r.Releases, i, row)
	}
}

func (r *Record) search(v matrix.Version) (int, bool) {
	return slices.BinarySearchFunc(r.Releases, v, func(row Release, v matrix.Version) int { return Order(row.Version, v) })
}

// Order compares releases. Unlike Version.Compare it tells apart those that differ in a suffix alone.
func Order(a, b matrix.Version) int {
	if order := a.Compare(b); order != 0 {
		return order
	}
	return cmp.Or(len(a.Key())-len(b.Key()), strings.Compare(a.Key(), b.Key()))
}

// Client returns what the row says of a client, or nil. It accepts a nil row.
func (r *Release) Client(name string) *Client {
	if r == nil {
		return nil
	}
	if i := slices.IndexFunc(r.Clients, func(c Client) bool { return c.Name == name }); i >= 0 {
		return &r.Clients[i]
	}
	return nil
}
