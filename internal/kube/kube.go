// Package kube names the API server among the clients. The packages below it know what an API server does.
package kube

import (
	"slices"

	"github.com/compatctl/compatctl/matrix"
)

// Client is the API server's name in the matrix.
const Client = "kubernetes"

// ApplyFlags is what a command line says about how objects are sent. A pointer to it is a setting of a run.
type ApplyFlags struct {
	ServerSide   bool // server-side apply was asked for
	ClientSide   bool // it was turned off, or may be
	NoValidation bool // the client does not look for unknown fields
}

// BeyondData reports whether versions were asked for, and all of them are newer than the client's data.
// That no known version has something then proves nothing.
func BeyondData(client *matrix.Client, asked []matrix.Version) bool {
	return len(asked) > 0 && !slices.ContainsFunc(asked, func(v matrix.Version) bool { return client.JudgedAs(v).Compare(v) == 0 })
}
