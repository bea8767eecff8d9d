package artifact

import "context"

// Update says what an upgrade does to an object that the cluster already has.
type Update uint8

// The ways to update. The API server refuses a changed immutable field for the first two.
const (
	// Patched is what kubectl apply and helm upgrade do: fields that neither release states keep their live value.
	Patched Update = iota
	// Overwritten is a PUT of the whole object, as with helm upgrade --force or Argo CD's Replace=true alone.
	Overwritten
	// Recreated objects are deleted and created again, always or when the update is refused: Helm's hooks,
	// kubectl apply --force, Flux's force, Argo CD's Force=true.
	Recreated
	// Untouched objects are left as they are.
	Untouched
)

// UpdateOf returns what an upgrade does to one of the variant's objects.
func (v *Variant) UpdateOf(o *Object) Update {
	if v.Update == nil {
		return Patched
	}
	return v.Update(o)
}

// Upgrader is a format whose units give other objects in an upgrade than in a first install.
type Upgrader interface {
	// PrepareUpgrade gives the format's units in current their Steps from previous.
	PrepareUpgrade(ctx context.Context, previous, current *Set) error
}

// Step is one upgrade of a unit: what was installed, and what is applied over it.
type Step struct{ From, To *Variant }

// Sending says how an object reaches the API server, where a unit overrides what its client usually does.
type Sending uint8

// The ways to send.
const (
	AsUsual         Sending = iota
	ServerSideApply         // whatever the client's default
	CreateOrReplace         // as a whole, and without a copy in an annotation
)
