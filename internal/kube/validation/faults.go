package validation

import (
	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Fault is a reason for which some versions refuse an object.
// It reads as Path, then the text of Node if Quote is set, then Problem. Only Node holds text from the object.
type Fault struct {
	Node    *yamldoc.Node
	Path    string
	Quote   bool
	Problem string
	Fix     string
	Gate    string // the feature gate that would allow it, if any

	Ignored bool // the server drops the field because of its value, and takes the object
	Repeats bool // it is the second use of something that must be unique
	Missing bool // something is absent or empty
	Novel   bool // a later Kubernetes could well allow it, as with a new value of an enum
	// Deferred says that the object is accepted, and the pods that are made from it are refused.
	Deferred bool

	Dropped *yamldoc.Node // the key of a field that the check missed, because the version drops it

	Versions table.Versions // those that refuse it
	Reaches  table.Versions // those that serve the object and keep the field
}

// Faults returns the reasons for which some versions refuse an object, in the order of the checks.
func Faults(o *Object) []Fault {
	var faults []Fault
	index := map[Fault]int{}
	for rest := o.Served; rest != 0; {
		p := &pass{object: o, minor: rest.Highest(), alike: rest}
		p.checkObject()
		for _, f := range p.faults {
			key := f
			key.Dropped = nil
			i, known := index[key]
			if !known {
				i = len(faults)
				index[key] = i
				faults = append(faults, f)
			}
			faults[i].Versions |= p.alike
		}
		rest &^= p.alike
	}
	return faults
}

// pass is the validation of an object by one version.
type pass struct {
	object *Object
	minor  int
	alike  table.Versions // the versions that have behaved like minor so far
	faults []Fault

	deferred bool          // see Fault.Deferred
	dropped  *yamldoc.Node // see Fault.Dropped
}

// within reports whether the version is in a set, and notes that the pass depends on that.
func (p *pass) within(versions table.Versions) bool {
	if versions.Has(p.minor) {
		p.alike &= versions
		return true
	}
	p.alike &^= versions
	return false
}

func (p *pass) checkObject() {
	root := &value{pass: p, node: p.object.Node, at: p.object.Node, t: p.object.Kind.Type, reaches: p.object.Served}
	if root.t == "" {
		checkCustomMetadata(root.child("metadata", &schema.Member{Type: schema.ObjectMeta, In: table.All}))
		return
	}
	checkMetadata(root)
	root.walk()
}

// walk runs the checks of a value's struct, and those of all structs below it.
func (v *value) walk() {
	switch d := v.t.Definition(); {
	case v.opaque:
	case v.t.IsList():
		if d := v.t.Elem().Definition(); d != nil && !d.IsEnum {
			for _, item := range v.items() {
				item.walk()
			}
		}
	case d != nil && !d.IsEnum && !skipped[d.Name]:
		deferred := v.pass.deferred
		v.pass.dropped = nil
		if check := checks()[d.Name]; check != nil {
			check(v)
		}
		v.walkFields(d)
		v.pass.deferred = deferred
	}
}

func (v *value) walkFields(d *schema.Definition) {
	for _, field := range d.Members {
		if v.parent == nil && field.Name == "status" {
			continue
		}
		written := v.node.Get(field.Name) != nil
		// A struct that is not a pointer is there even if the file leaves it out.
		always := !field.Pointer && isStruct(field.Type)
		if !written && !always {
			continue
		}
		if field.Refused {
			v.checkGateAllows(field)
		}
		if isStruct(field.Type) || field.Type.IsList() && isStruct(field.Type.Elem()) {
			if child := v.get(field.Name); child.node != nil || always {
				child.walk()
			}
		}
	}
}

func isStruct(t schema.Type) bool {
	d := t.Definition()
	return d != nil && !d.IsEnum
}

// checkGateAllows refuses a field that a version knows, and does not allow while its gate is off.
func (v *value) checkGateAllows(field *schema.Member) {
	key, n := v.node.Entry(field.Name)
	known, works := v.pass.object.support(field, key)
	if n.Type() != yamldoc.Null && v.pass.within(known&^works) {
		refused := &value{pass: v.pass, parent: v, name: field.Name, at: key, reaches: v.reaches}
		refused.fail("needs the feature gate "+field.Gate, "leave the field out")
	}
}
