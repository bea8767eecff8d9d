package plan

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/format/capi"
)

// addOperatorCommands adds to a step the upgrades that the Cluster API Operator makes. It makes one at a time, and
// the others wait for the core provider.
func (p *planner) addOperatorCommands(moves []move, step *Step) {
	moves = slices.DeleteFunc(slices.Clone(moves), func(m move) bool { return m.operated == nil })
	if len(moves) == 0 {
		return
	}
	if i := slices.IndexFunc(moves, func(m move) bool { return m.label == capi.CoreLabel }); i > 0 {
		moves = slices.Concat(moves[i:i+1], moves[:i], moves[i+1:])
	}
	step.Advice = append(step.Advice, "The Cluster API Operator makes the upgrade. It must support the new release, and it takes variables from each provider's configSecret.")
	for _, m := range moves {
		target, resource := m.target(), m.operated.Resource
		namespace, name := target.Metadata.Namespace, target.ProviderName
		step.Commands = append(step.Commands,
			p.patch(resource, namespace, name, []string{"spec", "version"}, target.Version),
			p.command("--context", "kubectl", "wait", resource, name, "--namespace", namespace, "--timeout", "10m", "--for", "jsonpath={.status.installedVersion}="+target.Version),
		)
		step.Advice = append(step.Advice, setAtOwner("spec.version", m.operated.Owner)...)
		if m.operated.IsMirrored {
			step.Advice = append(step.Advice, fmt.Sprintf("First put %s %s where its fetchConfig points.", m.label, target.Version))
		}
		if !m.withCore && len(moves) > 1 {
			step.Warnings = append(step.Warnings, fmt.Sprintf("the operator upgrades one provider at a time, and may refuse the new core provider while %s is old", m.label))
		}
	}
	step.Advice = distinct(step.Advice)
}
