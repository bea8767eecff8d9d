package engine

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const cronJob = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\nspec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}\n"

func oneFile(text string) []*releases.Release {
	return []*releases.Release{{Source: "a.yaml", Single: true, Files: []releases.File{releases.NewFile("a.yaml", "a.yaml", []byte(text))}}}
}

func requirement(t *testing.T, text string) []matrix.Requirement {
	t.Helper()
	r, err := matrix.ParseRequirement(text)
	if err != nil {
		t.Fatal(err)
	}
	return []matrix.Requirement{r}
}

func TestJudgingLeavesARunAsItIs(t *testing.T) {
	run, err := Load(t.Context(), Request{Sources: oneFile(cronJob), Clients: requirement(t, "kubernetes@1.24")})
	if err != nil {
		t.Fatal(err)
	}
	first, err := run.Judge()
	if err != nil {
		t.Fatal(err)
	}
	if first.Verdict != result.Compatible {
		t.Errorf("the verdict is %s", first.Verdict)
	}
	if again, _ := run.Judge(); !reflect.DeepEqual(first, again) {
		t.Errorf("judging changed the run:\n%+v\n%+v", first, again)
	}
}

func TestACommandHasItsSayThroughTheRequest(t *testing.T) {
	gap := result.Unchecked{What: "the cluster", Reason: "it is down"}
	command := &Command{
		Inspect: func(context.Context, *artifact.Set) (Inspection, error) {
			return Inspection{Unchecked: []result.Unchecked{gap}}, nil
		},
		Remedies: func(*Run, *result.Report) []result.Remedy { return []result.Remedy{{Text: "go back"}} },
	}
	request := Request{
		Sources: oneFile(cronJob), Clients: requirement(t, "kubernetes@1.25"), Command: command, Notices: []string{"mind"},
		Origins: map[string]Origin{"kubernetes": {Source: "the cluster", Reason: "The cluster is old."}},
	}
	refused, err := Evaluate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if len(refused.Remedies) != 1 || !slices.Contains(refused.NotChecked, gap) || !slices.Contains(refused.Notices, "mind") || refused.Clients[0].RequiredBy != "the cluster" {
		t.Errorf("the report lacks something that the request says: %+v", refused)
	}
	command.Tolerates = map[string]string{"api-not-served": "It goes on."}
	tolerated, err := Evaluate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	works := versions(t, tolerated.Clients[0].Compatible)
	if tolerated.Verdict != result.Compatible || len(tolerated.Remedies) > 0 || !works.Contains(request.Clients[0].Exact) {
		t.Errorf("a tolerated fault gives %s with the range %s", tolerated.Verdict, works)
	}
}
