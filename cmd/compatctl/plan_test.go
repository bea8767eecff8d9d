package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compatctl/compatctl/internal/testutil/charttest"
	"github.com/compatctl/compatctl/internal/testutil/clustertest"
	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

// TestPlan runs the scripts for plan and the source cluster:. They have the commands kube, charts, github, publish, standin, and:
//
//	heron VERSION TEMPLATE...  write the chart heron with these templates to the folder heron/VERSION, and publish it
func TestPlan(t *testing.T) {
	runScripts(t, "plan", map[string]scriptCommand{
		"kube": clustertest.Command, "charts": charttest.Command, "github": githubtest.Command,
		"publish": publishRelease, "standin": writeStandIn, "heron": publishHeron,
	})
}

func publishHeron(ts *testscript.TestScript, _ bool, args []string) {
	folder := "heron/" + args[0]
	putFile(ts, folder+"/Chart.yaml", "apiVersion: v2\nname: heron\nversion: "+args[0]+"\n")
	for _, template := range args[1:] {
		putFile(ts, folder+"/templates/"+template, ts.ReadFile(template))
	}
	charttest.Command(ts, false, []string{"push", folder, "heron", args[0]})
}
