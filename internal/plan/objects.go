package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rules/live"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

// object is an applied object in the model.
type object struct {
	installed.Applied

	found findings
}

func (o *object) String() string {
	return o.Resource.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

func (p *planner) objectJobs() []func(context.Context) {
	var jobs []func(context.Context)
	var firsts []*object
	var batches [][]*object
	for i, applied := range p.inventory.Applied {
		o := &object{Applied: *applied}
		p.objects = append(p.objects, o)
		if i > 0 && applied.Path() == p.inventory.Applied[i-1].Path() { // within a batch, only the path tells whose a finding is
			batches = append(batches, []*object{o})
		} else {
			firsts = append(firsts, o)
		}
	}
	for _, objects := range slices.AppendSeq(batches, slices.Chunk(firsts, installed.ObjectsPerRun)) {
		jobs = append(jobs, func(ctx context.Context) {
			if err := p.judgeObjects(ctx, objects...); err != nil {
				p.notChecked(fmt.Sprintf("the objects from %s to %s", objects[0], objects[len(objects)-1]), err)
			}
		})
	}
	return jobs
}

// judgeObjects gives objects their findings.
func (p *planner) judgeObjects(ctx context.Context, objects ...*object) error {
	applied := make([]*installed.Applied, len(objects))
	for i, o := range objects {
		applied[i] = &o.Applied
	}
	report, err := p.judge.Objects(ctx, applied)
	if err != nil {
		return err
	}
	all := findingsOf(report)
	for _, o := range objects {
		path := o.Path()
		o.found = all.where(func(f result.Finding) bool { return f.File == path })
	}
	return nil
}

func isAboutAPI(f result.Finding) bool {
	return f.Rule == installed.NotServedRule || f.Rule == "flux-api-not-served" || f.Rule == live.AppliedRemoved.ID
}

// clearObjects adds a step for the objects whose next apply a hop would break. Those with one cause and remedy share it.
func (p *planner) clearObjects(ctx context.Context, next versions) {
	var steps []*Step
	for _, o := range p.objects {
		broken := o.found.errors().newAt(p.now, next)
		if len(broken) == 0 {
			continue
		}
		step := p.objectStep(ctx, o, broken, next)
		i := slices.IndexFunc(steps, func(other *Step) bool { return other.Title == step.Title && slices.Equal(other.Advice, step.Advice) })
		if i < 0 {
			steps = append(steps, &step)
			continue
		}
		steps[i].Reasons = append(steps[i].Reasons, step.Reasons...)
		steps[i].Warnings = append(steps[i].Warnings, step.Warnings...)
		steps[i].Commands = distinct(append(steps[i].Commands, step.Commands...))
	}
	for _, step := range steps {
		p.plan.add(*step)
	}
}

// objectStep returns the step for one object, and puts what it does into the model.
func (p *planner) objectStep(ctx context.Context, o *object, broken findings, next versions) Step {
	step, kind := Step{Kind: Unresolved}, o.Resource.Kind
	for _, f := range broken {
		step.Reasons = append(step.Reasons, fmt.Sprintf("%s: %s", o, f.Message))
	}
	where := "the manifests that you apply"
	switch {
	case o.Owner != "":
		where = "the source of " + o.Owner
	case o.Manager != "":
		where = "what " + o.Manager + " applies"
	}
	aboutAPI := broken.where(isAboutAPI)
	if len(aboutAPI) == 0 {
		step.Title = fmt.Sprintf("Change the %s objects in %s", kind, where)
		step.Advice = []string{sentence(broken[0].Fix)}
		return step
	}
	client := p.clients[aboutAPI[0].Client]
	successor := successorOf(client, o.APIVersion, kind, p.now[client.Name()], next[client.Name()])
	if successor == "" {
		step.Title = fmt.Sprintf("Stop using %s %s", o.APIVersion, kind)
		step.Advice = []string{fmt.Sprintf("No API version of this kind is served on both sides of the hop. Replace what the objects do, and take them out of %s.", where)}
		return step
	}
	step.Kind = Change
	step.Title = fmt.Sprintf("Move %s objects from %s to %s", kind, o.APIVersion, successor)
	step.Advice = []string{fmt.Sprintf("Make the change in %s.", where)}
	moved := &object{Applied: o.Applied}
	moved.APIVersion, moved.Manifest = successor, withAPIVersion(o.Manifest, successor)
	err := p.judgeObjects(ctx, moved)
	sameFields := err == nil && len(moved.found.at(p.now).without(o.found.at(p.now)))+len(moved.found.errors().at(next)) == 0
	switch {
	case client.Name() == flux.Client && client.Has(p.now[flux.Client], "migrate.files-to"):
		step.Commands = []string{phrase.ShellLine("flux", "migrate", "--path", ".", "--version", series(p.now[flux.Client]))}
		step.Advice = append(step.Advice, fmt.Sprintf("Run the command in a checkout of that, with flux %s, and apply or push the result.", next[flux.Client]))
	case o.Manifest == "" || o.Owner != "":
	case sameFields && !hasEmptySelector(o):
		step.Commands = []string{p.reapply(o, phrase.ShellLine("sed", fmt.Sprintf("s|^apiVersion: .*|apiVersion: %s|", successor)))}
		step.Advice = []string{fmt.Sprintf("Only the apiVersion changes. Change it in %s too.", where)}
	case client.Name() == kube.Client:
		step.Commands = []string{p.reapply(o, phrase.ShellLine("kubectl", "convert", "--filename", "-", "--output-version", successor))}
		step.Advice = []string{fmt.Sprintf("The fields change too, so the command needs the plugin kubectl-convert. Convert %s in the same way.", where)}
	}
	if len(step.Commands) > 0 && o.Manifest != "" && o.AlsoAppliedBy != "" {
		step.Warnings = []string{fmt.Sprintf(
			"%s applies %s too; if it has taken the object over, only remove the annotation %s", o.AlsoAppliedBy, o, installed.LastAppliedKey)}
	}
	if !sameFields { // the converted manifest is not known, but its API version is
		moved.Manifest = ""
		_ = p.judgeObjects(ctx, moved) // without a manifest nothing can fail that did not for the whole cluster
	}
	*o = *moved
	return step
}

// hasEmptySelector reports whether the object has the one field that keeps its name and changes its meaning between
// API versions: an empty selector of a PodDisruptionBudget picks no pod in one, and every pod in the next.
func hasEmptySelector(o *object) bool {
	var manifest struct {
		Spec struct {
			Selector struct {
				MatchLabels      map[string]any
				MatchExpressions []any
			}
		}
	}
	_ = json.Unmarshal([]byte(o.Manifest), &manifest) // another shape counts as empty
	return o.Resource.Kind == "PodDisruptionBudget" && len(manifest.Spec.Selector.MatchLabels)+len(manifest.Spec.Selector.MatchExpressions) == 0
}

// reapply returns the command line that passes what was last applied through a filter, and applies the result.
func (p *planner) reapply(o *object, filter string) string {
	view := []string{"kubectl", "apply", "view-last-applied", o.Resource.String(), o.Name}
	if strings.HasPrefix(o.Name, "-") { // RBAC allows such names, which kubectl would take for a flag
		view = []string{"kubectl", "apply", "view-last-applied", o.Resource.String() + "/" + o.Name}
	}
	if o.Namespace != "" {
		view = append(view, "--namespace", o.Namespace)
	}
	return strings.Join([]string{p.command("--context", view...), filter, p.command("--context", "kubectl", "apply", "--filename", "-")}, " | ")
}

func withAPIVersion(manifest, apiVersion string) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(manifest), &fields) != nil {
		return ""
	}
	fields["apiVersion"], _ = json.Marshal(apiVersion)
	changed, _ := json.Marshal(fields) // all of it was JSON
	return string(changed)
}

// successorOf returns the newest API version of a kind that two versions of a client both serve by default, or "".
func successorOf(client *matrix.Client, apiVersion, kind string, now, next matrix.Version) string {
	api, _ := live.Served(client, apiVersion, kind)
	best := ""
	for _, other := range slices.Concat(apiVersionsOf(client, groupOf(apiVersion), kind), apiVersionsOf(client, groupOf(api.Replacement), kind)) {
		served, _ := live.Served(client, other, kind)
		byDefault := served.Versions
		if client.Name() == kube.Client {
			byDefault = byDefault.Minus(client.With("optional." + other + "." + kind))
		}
		if byDefault.Contains(now) && byDefault.Contains(next) && (best == "" || isNewerAPI(other, best)) {
			best = other
		}
	}
	return best
}

// apiVersionsOf returns the versions of a group in which some version of a client has a kind.
func apiVersionsOf(client *matrix.Client, group, kind string) []string {
	var found []string
	for prefix, suffix := range map[string]string{"api.": "." + kind, "serves.": "/" + kind} {
		for _, name := range client.Capabilities(prefix + group + "/") {
			if apiVersion, matches := strings.CutSuffix(strings.TrimPrefix(name, prefix), suffix); matches {
				found = append(found, apiVersion)
			}
		}
	}
	return found
}

func groupOf(apiVersion string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	return group
}

func versionOf(apiVersion string) string { return apiVersion[strings.LastIndex(apiVersion, "/")+1:] }

func isNewerAPI(a, b string) bool {
	return version.CompareKubeAwareVersionStrings(versionOf(a), versionOf(b)) > 0
}
