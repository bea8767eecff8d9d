// Package immutable says whether an API server would refuse an update of a built-in object because it changes
// an immutable field. The fields are data, in fields.yaml. Both objects are compared as the server would store
// them, so spelling out a default, or writing 1024Mi for 1Gi, is no change.
package immutable

import "github.com/compatctl/compatctl/internal/syntax/yamldoc"

// Object is one side of an update.
type Object struct {
	Node *yamldoc.Node
	// Unknown, if set, reports whether a scalar stands in for a value that is not known. It differs from nothing.
	Unknown func(*yamldoc.Node) bool
}

// Update is an object that is applied over another.
type Update struct {
	Old, New Object
	// Live says that Old was read from a cluster, and so also has the fields that the server and controllers own.
	// A patch leaves those alone, and removes only what LastApplied has, which may be nil.
	Live        bool
	LastApplied *yamldoc.Node
	// Overwrite says that New replaces a live object as a whole.
	Overwrite bool
}

// Violation is an immutable field that an update changes.
type Violation struct {
	Field       *Field
	Path        string // the one of Field.Paths
	Possible    bool   // the server may accept it after all
	Differences []Difference
}

// Difference is one value that differs within a field.
type Difference struct {
	Path     string // with the index of each list item
	Old, New Side
	At       *yamldoc.Node // in the new object: the value, or the key of the nearest thing that is there
}

// Side is a value on one side of a difference.
type Side struct {
	Node    *yamldoc.Node // nil if the object does not state it
	Default string        // what the server fills in then, if anything
}

// Check returns the violations of an update, in the order of the table.
func Check(u Update) []Violation {
	apiVersion, kind := u.New.Node.Text("apiVersion"), u.New.Node.Text("kind")
	var violations []Violation
	for _, field := range data().byKind[GroupKind(apiVersion, kind)] {
		if !field.appliesTo(apiVersion) || field.When != "" && !conditions[field.When](u) {
			continue
		}
		for _, path := range field.Paths {
			if v, violated := u.check(field, path); violated {
				violations = append(violations, v)
			}
		}
	}
	return violations
}

func (u Update) check(field *Field, path string) (Violation, bool) {
	before, _ := u.Old.read(path)
	after, near := u.New.read(path)
	applied, _ := Object{Node: u.LastApplied}.read(path)
	c := comparison{field: field, patchesLive: u.Live && !u.Overwrite}
	c.compare(sides{before, after, applied}, place{shown: path, near: near})

	outcome := field.IfChanged
	switch {
	case before == nil:
		outcome = field.IfAdded
	case after == nil:
		outcome = field.IfRemoved
	}
	if len(c.differences) == 0 || outcome == Allowed {
		return Violation{}, false
	}
	// An admission webhook that rewrote a pod when it was created may rewrite the update in the same way.
	kind := u.New.Node.Text("kind")
	mayBeRewritten := u.Live && c.asLastApplied == len(c.differences) && (kind == "Pod" || kind == "Job")
	return Violation{Field: field, Path: path, Possible: outcome == Possible || mayBeRewritten, Differences: c.differences}, true
}
