package kubeadm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/components"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/matrix"
)

const needsVersion = "It needs the workload cluster's version: that of the control plane, of the machines that refer to the configuration, " +
	"or of a Cluster of the class. Give a variable such as `KUBERNETES_VERSION` with `--set`; `--client kubernetes` names the management cluster. "

var unknownFlag = &rule.Rule{
	ID:      "kubeadm-flag",
	Summary: "A flag in kubeadm's `extraArgs` that the workload cluster's version lacks",
	Breaks: "The management cluster accepts the object, and the program exits with `unknown flag` on each new machine. " +
		"`cloud-provider` stops the API server from 1.33, so the cluster never comes up, or an upgrade stalls.",
	Fix: "Remove the flag, or keep one template for each range of Kubernetes.",
	Limitations: needsVersion + "A flag that no known version has is a warning. It does not read the patches of a ClusterClass, " +
		"the flags of etcd, or any flag's value.",
	Evidence: "https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/control-plane-flags/",
	Check: func(p *rule.Pass) {
		c := newCheck(p, "flag")
		for _, f := range flagsIn(p.Set) {
			if f.program == components.Kubelet && strings.HasPrefix(f.name.Value, "windows-") {
				continue // the data is that of the Linux programs
			}
			c.judge(setting{
				flag: f, table: f.program, key: strings.ReplaceAll(f.name.Value, "_", "-"), // the programs take either
				shown: "--" + f.object.Document.Show(f.name), at: f.object.Document.At(f.name),
			})
		}
		c.listUnchecked()
	},
}

var unknownGate = &rule.Rule{
	ID:      "kubeadm-feature-gate",
	Summary: "A feature gate in kubeadm's `extraArgs` that the workload cluster's version lacks, or has locked",
	Breaks: "A gate is locked when its feature becomes stable, and removed a few versions later. " +
		"A program that is given a removed gate, or the other value of a locked one, exits at once.",
	Fix:         "Take the gate out of `feature-gates`.",
	Limitations: needsVersion + "A gate that no known version has is a warning. It does not read a KubeletConfiguration, or kubeadm's own `featureGates`.",
	Evidence:    "https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates-removed/",
	Check: func(p *rule.Pass) {
		c := newCheck(p, "feature gate")
		for _, f := range flagsIn(p.Set) {
			if f.name.Value == "feature-gates" {
				for _, s := range gatesOf(f) {
					c.judge(s)
				}
			}
		}
		c.listUnchecked()
	},
}

// setting is a flag, or one gate in a flag's value.
type setting struct {
	flag

	table, key string // its row among the components
	shown      string
	at         artifact.Location
	// refusedIf is the lock that refuses a gate's value. It is 0 for a flag.
	refusedIf components.State
	// isSupplied says that the name is in a variable's value, so that nothing may be said about it.
	isSupplied bool
}

func gatesOf(f flag) []setting {
	d := f.object.Document
	var gates []setting
	index := 0
	for entry := range strings.SplitSeq(f.value.Text(), ",") {
		start, end := index, index+len(entry)
		index = end + 1
		name, value, isPair := strings.Cut(entry, "=")
		name = strings.TrimPrefix(strings.TrimSpace(name), "kube:")
		if !isPair || name == "" || strings.Contains(name, ":") {
			continue
		}
		from := d.OffsetIn(f.value, start+strings.Index(entry, name))
		origins := d.Mapped.Origins(from, from+len(name))
		if origins&srcmap.StandIn != 0 {
			continue
		}
		s := setting{flag: f, table: components.FeatureGates, key: name, shown: name, at: d.AtText(from, from+len(name))}
		if origins&srcmap.Supplied != 0 {
			s.shown = "that " + s.at.Text() + " names"
			s.isSupplied = true
		}
		if isOn, err := strconv.ParseBool(strings.TrimSpace(value)); err == nil && isOn {
			s.refusedIf = components.LockedOff
		} else if err == nil {
			s.refusedIf = components.LockedOn
		}
		gates = append(gates, s)
	}
	return gates
}

// check judges the flags or the gates of a set.
type check struct {
	*rule.Pass

	noun      string
	workloads workloads
	unchecked map[string][]string // the settings, by the reason
}

func newCheck(p *rule.Pass, noun string) *check {
	return &check{p, noun, workloads{p.Set, map[*artifact.Object][]workload{}}, map[string][]string{}}
}

func (c *check) judge(s setting) {
	table := components.Builtin()
	finding := rule.Finding{At: s.at, Detail: "The program exits when it starts, on every new machine.", Fix: "remove the " + c.noun}
	if !table.Has(s.table, s.key) {
		if !strings.ContainsAny(s.key, "${") {
			finding.Possible = true
			finding.Message = fmt.Sprintf("no known version of %s has the %s %s", s.program, c.noun, s.shown)
			finding.Fix = "correct the name, which has no dashes in front" + suggest.Hint(strings.TrimLeft(s.shown, "-"), table.Names(s.table))
			c.Report(finding)
		}
		return
	}
	refuses := func(state components.State) bool { return state == components.Absent || state == s.refusedIf }
	versions := c.workloads.of(s.object)
	// A version that is not given is likely to be a recent one, so only what the newest refuses is worth a mention.
	if row := table.Rows[s.table][s.key]; len(versions) == 0 && refuses(row[len(row)-1]) {
		c.skip(s, "the newest Kubernetes refuses them, and the workload cluster's version is unknown; give it with --set")
	}
	for _, w := range versions {
		state := table.StateIn(w.version, s.table, s.key)
		if state == components.Unknown {
			c.skip(s, "the data does not say whether the workload cluster's version has them")
		}
		if !refuses(state) {
			continue
		}
		finding.Possible = w.mayBePatched
		finding.Message = fmt.Sprintf("%s of Kubernetes %s has no %s %s", s.program, w.shown, c.noun, s.shown)
		if state != components.Absent {
			finding.Message = fmt.Sprintf("%s of Kubernetes %s has locked the feature gate %s to its default", s.program, w.shown, s.shown)
		}
		if !s.isSupplied {
			finding.Message += history(table, s, state, w.version)
		}
		c.Report(finding)
		return
	}
}

// history says when a setting came or went.
func history(table *components.Table, s setting, state components.State, v matrix.Version) string {
	isYetToCome := state == components.Absent && table.IsYetToCome(v, s.table, s.key)
	before, after := table.Change(s.table, s.key, state, isYetToCome)
	verb := "went"
	switch {
	case after.IsZero():
		return ""
	case isYetToCome:
		verb = "came"
	case state != components.Absent:
		verb = "was locked"
	}
	if after.Minor() == before.Minor()+1 {
		return fmt.Sprintf(": it %s in %d.%d", verb, after.Major(), after.Minor())
	}
	return fmt.Sprintf(": it %s between %d.%d and %d.%d", verb, before.Major(), before.Minor()+1, after.Major(), after.Minor())
}

func (c *check) skip(s setting, reason string) {
	name := s.shown + " of " + s.program
	if !slices.Contains(c.unchecked[reason], name) {
		c.unchecked[reason] = append(c.unchecked[reason], name)
	}
}

func (c *check) listUnchecked() {
	for _, reason := range slices.Sorted(maps.Keys(c.unchecked)) {
		c.NotChecked(c.Set.Source, "the "+c.noun+"s "+strings.Join(c.unchecked[reason], ", "), reason)
	}
}
