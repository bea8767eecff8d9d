package kustomize

import (
	"errors"
	"maps"
	"slices"
	"sort"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/limits"
)

// mostRepairs limits how many failing steps are left out of one build. Finding each takes several runs.
const mostRepairs = 40

// run downloads and renders what the plan names, and builds the objects. A step that fails is reported and left out,
// so that one run shows every fault, and the other objects are still checked.
func (b *Build) run() []Object {
	for _, folder := range slices.Sorted(maps.Keys(b.folders)) {
		k := b.folders[folder]
		for i, s := range k.steps {
			switch {
			case s.off, s.chart != nil && s.field == "resources":
			case s.chart != nil:
				b.renderChart(k, s, i)
			case slices.Contains([]string{"resources", "bases", "components"}, s.field) && IsRemote(text(s.value)):
				b.download(k, s, i)
			}
		}
	}
	b.sizeOf(b.top, map[*kustomization]size{})
	steps := b.allSteps()
	b.checkFeedback(steps)
	for range mostRepairs {
		if b.tree.Err() != nil {
			return nil
		}
		objects, err := b.runLibrary(steps, func(s *step) bool { return !s.off })
		if err == nil {
			b.objects = objects
			b.noteReplacementsInText()
			return objects
		}
		if errors.Is(err, limits.ErrPatchCopies) {
			b.exceeds(b.At, err)
			return nil
		}
		failure := causeOf(err)
		culprit := b.culprit(steps, failure)
		if culprit < 0 {
			b.fault(b.At, failure.message)
			return nil
		}
		b.repair(steps[culprit], failure, slices.ContainsFunc(steps[:culprit], func(s *step) bool { return s.unread }))
	}
	b.unread = append(b.unread, artifact.Unread{At: b.At, What: "the objects of the kustomization", Why: "too many of its steps fail"})
	return nil
}

// culprit returns the index of the step that causes a failure, or -1. The library's errors name no place, so it
// searches for the fewest steps, counted from the first, with which the build fails in the same way.
func (b *Build) culprit(steps []*step, failure cause) int {
	position := make(map[*step]int, len(steps))
	for i, s := range steps {
		position[s] = i
	}
	count := sort.Search(len(steps), func(count int) bool {
		_, err := b.runLibrary(steps, func(s *step) bool { return !s.off && position[s] < count })
		return err != nil && causeOf(err) == failure
	})
	if count == 0 || steps[count-1].off {
		return -1
	}
	return count - 1
}

// repair turns off a step that fails, and reports it. After a step whose input was not read, a missing object proves nothing.
func (b *Build) repair(s *step, failure cause, followsUnread bool) {
	s.off = true
	switch {
	case followsUnread && !failure.isInInput:
		s.unread = addsObjects(s.field)
		// A patch whose target is absent changes none of the objects that are there.
		b.isApproximate = b.isApproximate || !failure.lacksTarget && !addsObjects(s.field)
	case failure.capability != "" && s.target != nil:
		b.use(s.at(), failure.capability, failure.message)
	case failure.capability != "":
		at, _ := b.explain(s, failure)
		b.use(at, failure.capability, failure.message)
		s.unread = addsObjects(s.field)
		b.isApproximate = true
	default:
		b.fault(b.explain(s, failure))
		s.unread = addsObjects(s.field)
	}
}
