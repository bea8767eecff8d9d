package helm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/render"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// split cuts what a template prints as Helm does: at each line that starts with ---, whatever follows it there.
// Helm then trims each part, so a first line that is indented with the rest no longer lines up with it.
func split(text srcmap.Text) []srcmap.Text {
	var parts []srcmap.Text
	all := text.String
	for start := 0; start < len(all); {
		start = len(all) - len(strings.TrimLeftFunc(all[start:], unicode.IsSpace))
		if strings.HasPrefix(all[start:], "---") && (len(parts) == 0 || all[start-1] == '\n') {
			start += len("---")
			continue
		}
		length := strings.Index(all[start:], "\n---")
		if length < 0 {
			length = len(all) - start
		}
		if end := start + len(strings.TrimRightFunc(all[start:start+length], unicode.IsSpace)); end > start {
			var b srcmap.Builder
			b.Grow(end - start + 1)
			b.Copy(text, start, end)
			b.Append("\n")
			parts = append(parts, b.Text())
		}
		start += length
	}
	return parts
}

// documentKey is what makes the documents of different versions and values the same one.
type documentKey struct {
	file        uint32
	text        string
	lacksValues bool
}

// printedText identifies what a template printed. The outputs that print the same share their spans.
type printedText struct {
	template *render.Template
	first    *srcmap.Span
}

// documentsOf returns the documents of an output. Those that are new are not parsed yet.
func (b *variantBuilder) documentsOf(o *render.Output) []*artifact.Document {
	if o.Template == nil || o.IsNotes() || len(o.Text.Spans) == 0 {
		return nil
	}
	printed := printedText{o.Template, &o.Text.Spans[0]}
	documents, isSplit := b.byPrinted[printed]
	if isSplit {
		return documents
	}
	file := b.model.files[o.Template.File-1]
	for _, text := range split(o.Text) {
		key := documentKey{o.Template.File, text.String, b.lacksValues && markEmpty(text)}
		d := b.documents[key]
		if d == nil {
			text.Spans = slices.Clone(text.Spans) // without the spare room, since they are kept
			d = &artifact.Document{File: file, Files: b.model.files, Mapped: text, Separator: yamldoc.BareSeparator}
			d.SeparatorAt = file.At(0, 0)
			if i := slices.IndexFunc(text.Spans, func(s srcmap.Span) bool { return s.File == o.Template.File }); i >= 0 {
				d.SeparatorAt = file.At(text.Spans[i].SourceStart, text.Spans[i].SourceStart)
			}
			b.documents[key] = d
			b.fresh = append(b.fresh, d)
		}
		documents = append(documents, d)
	}
	b.byPrinted[printed] = documents
	return documents
}

// markEmpty takes each action that prints nothing for a value that is yet to be given, and reports whether there is one.
func markEmpty(text srcmap.Text) bool {
	found := false
	for i, s := range text.Spans {
		printed := strings.TrimSpace(text.String[s.Start:s.End])
		if s.Origin != srcmap.Literal && s.SourceStart < s.SourceEnd && (printed == "" || printed == `""` || strings.Contains(printed, "%!")) {
			text.Spans[i].Origin |= srcmap.StandIn
			found = true
		}
	}
	return found
}

const hookAnnotation = "helm.sh/hook"

// HookEvents returns the events on which Helm creates an object, such as pre-install. It is empty for one that is no hook.
func HookEvents(o *artifact.Object) []string {
	annotation := o.Node.Get("metadata", "annotations", hookAnnotation)
	if annotation == nil || o.Node != o.Document.Root {
		return nil
	}
	events := strings.Split(strings.ToLower(annotation.Text()), ",")
	for i, event := range events {
		events[i] = strings.TrimSpace(event)
	}
	return events
}

// IsFromCRDFolder reports whether a document is in crds/, which Helm installs once and never upgrades.
func IsFromCRDFolder(d *artifact.Document) bool {
	return d.File.Installer == Client && d.File.IsApplied()
}

// stage says when Helm sends a document to the cluster.
type stage uint8

const (
	withRelease stage = iota
	asHook
	inTest
	empty
	unknownHook // on an event that Helm does not know, so it is dropped
)

// group puts the hooks after the rest.
func (s stage) group() int {
	if s == withRelease || s == empty {
		return 0
	}
	return 1
}

func stageOf(d *artifact.Document) stage {
	var events []string
	if len(d.Objects) > 0 {
		events = HookEvents(d.Objects[0])
	}
	isTest := func(event string) bool { return event == "test" || event == "test-success" }
	isUnknown := func(event string) bool {
		when, action, _ := strings.Cut(event, "-")
		return !isTest(event) && (when != "pre" && when != "post" || !slices.Contains([]string{"install", "upgrade", "rollback", "delete"}, action))
	}
	switch {
	case d.Fault == nil && d.Root.Type() == yamldoc.Null:
		return empty
	case slices.ContainsFunc(events, isUnknown):
		return unknownHook
	case len(events) == 0:
		return withRelease
	case len(slices.DeleteFunc(events, isTest)) == 0:
		return inTest
	}
	return asHook
}

// installOrder is the kinds that Helm applies first, in that order. The others follow by name.
const installOrder = " PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget " +
	"ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition " +
	"ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service " +
	"DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass " +
	"Ingress APIService "

func rankOf(kind string) int {
	if rank := strings.Index(installOrder, " "+kind+" "); rank >= 0 {
		return rank
	}
	return len(installOrder)
}
