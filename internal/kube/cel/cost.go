package cel

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// A server refuses a CRD if the estimated cost of one expression, or of all in one schema, is above these.
const (
	expressionBudget = 10_000_000
	schemaBudget     = 100_000_000
)

// currentCallCosts is the capability of the servers that charge for Kubernetes' own functions as estimator does.
const currentCallCosts = "cel.cost-of-calls"

// cheapEquality is the capability of the servers that know the cost of comparing two addresses, URLs or quantities.
const cheapEquality = "cel.cost-of-equality"

// costModel is one way in which servers estimate costs.
type costModel int

// Each of the first four is more pessimistic than the one before, and belongs to older servers.
const (
	newestModel costModel = iota
	withoutIntOrStringLength
	withoutCheapEquality
	withoutEnumLength
	// withFreeCalls is a lower bound for the servers that charge for functions in another way.
	withFreeCalls
	modelCount
)

// costs holds the worst-case cost of something under each model.
type costs [modelCount]uint64

func (c costs) times(factor uint64) costs {
	for i := range c {
		if high, low := bits.Mul64(c[i], factor); high == 0 {
			c[i] = low
		} else {
			c[i] = math.MaxUint64
		}
	}
	return c
}

func (c costs) plus(other costs) costs {
	for i := range c {
		c[i] += min(other[i], math.MaxUint64-c[i])
	}
	return c
}

// estimator gives cel-go the sizes of values, and the costs of Kubernetes' functions.
type estimator struct {
	self  *valueType
	model costModel
}

// EstimateSize implements checker.CostEstimator. As on a server, every path is taken to start at self.
func (e estimator) EstimateSize(node checker.AstNode) *checker.SizeEstimate {
	return e.sizeAt(node.Path())
}

func (e estimator) sizeAt(path []string) *checker.SizeEstimate {
	if len(path) == 0 {
		return nil
	}
	t := e.self
	for _, step := range path[1:] {
		switch {
		case step == "@items" || step == "@values":
			t = t.element
		case step == "@keys" && t.cel.Kind() == types.MapKind:
			t = &valueType{cel: types.StringType} // servers take keys to be empty
		default:
			t = t.fields[step]
		}
		if t == nil {
			return nil
		}
	}
	ignoresBound := t.boundedBy == boundsByEnum && e.model == withoutEnumLength ||
		t.boundedBy == boundsIntOrString && e.model != newestModel && e.model != withFreeCalls
	if ignoresBound {
		return &checker.SizeEstimate{Max: requestSize - 2}
	}
	return &checker.SizeEstimate{Max: uint64(t.maxSize)}
}

var anySize = checker.SizeEstimate{Max: math.MaxUint64}

func (e estimator) size(node checker.AstNode) checker.SizeEstimate {
	return *cmp.Or(node.ComputedSize(), e.EstimateSize(node), &anySize)
}

func (e estimator) itemSize(list checker.AstNode) checker.SizeEstimate {
	if len(list.Path()) == 0 {
		return anySize
	}
	return *cmp.Or(e.sizeAt(append(slices.Clip(list.Path()), "@items")), &anySize)
}

// scan is the cost of reading a string of some size a number of times.
func scan(size checker.SizeEstimate, passes float64) checker.CostEstimate {
	return size.MultiplyByCostFactor(passes * common.StringTraversalCostFactor)
}

// EstimateCallCost implements checker.CostEstimator. A function that it leaves to cel-go costs one unit there.
func (e estimator) EstimateCallCost(function, overload string, target *checker.AstNode, args []checker.AstNode) *checker.CallEstimate {
	operands := args
	if target != nil {
		operands = append([]checker.AstNode{*target}, args...)
	}
	if len(operands) == 0 {
		return nil
	}
	estimate := e.call(function, overload, operands)
	if estimate != nil && e.model == withFreeCalls {
		estimate.CostEstimate = checker.CostEstimate{}
	}
	return estimate
}

func (e estimator) call(function, overload string, operands []checker.AstNode) *checker.CallEstimate {
	// nameFormatPattern is the length that a server assumes for the pattern behind a named format.
	const nameFormatPattern = 128
	one := checker.FixedSizeEstimate(1)
	first := e.size(operands[0])
	last := e.size(operands[len(operands)-1])
	result := func(cost checker.CostEstimate, size *checker.SizeEstimate) *checker.CallEstimate {
		return &checker.CallEstimate{CostEstimate: cost, ResultSize: size}
	}
	switch function {
	case "isSorted", "sum", "min", "max", "indexOf", "lastIndexOf":
		items := operands[0].Type().Parameters()
		if len(items) == 0 {
			return result(scan(first, 1), nil)
		}
		each := checker.FixedCostEstimate(1)
		if kind := items[0].Kind(); kind == types.StringKind || kind == types.BytesKind {
			each = each.Add(scan(e.itemSize(operands[0]), 1))
		}
		return result(first.MultiplyByCost(each), nil)
	case "url", "lowerAscii", "upperAscii", "substring", "trim":
		return result(scan(first, 1), &first)
	case "ip", "cidr", "isIP", "isCIDR", "quantity", "isQuantity", "semver", "isSemver":
		if overload != "cidr_ip" {
			return result(scan(first, 1), nil)
		}
	case "ip.isCanonical":
		return result(scan(first, 2), nil)
	case "containsIP", "containsCIDR":
		cost := checker.FixedCostEstimate(map[string]uint64{"containsIP": 4, "containsCIDR": 7}[function])
		if strings.HasSuffix(overload, "_string") {
			cost = cost.Add(scan(last, 1))
		}
		return result(cost, nil)
	case "validate":
		return result(scan(last, 1).MultiplyByCostFactor(nameFormatPattern*common.RegexStringLengthCostFactor), nil)
	case "find", "findAll":
		pattern := e.size(operands[1]).MultiplyByCostFactor(common.RegexStringLengthCostFactor)
		return result(scan(first.Add(one), 1).Multiply(pattern), &checker.SizeEstimate{Max: first.Max})
	case "split":
		parts := first.Max
		if limit, isGiven := operands[len(operands)-1].Expr().AsLiteral().(types.Int); isGiven {
			parts = uint64(limit)
		}
		return result(scan(first, 2), &checker.SizeEstimate{Max: parts})
	case "replace":
		return result(scan(first, 2), sizeAfterReplace(first, e.size(operands[1]), e.size(operands[2])))
	case "join":
		var joined checker.SizeEstimate
		if len(operands[0].Type().Parameters()) > 0 {
			joined = first.Multiply(e.itemSize(operands[0]))
		}
		if len(operands) > 1 && first.Max > 0 {
			joined = joined.Add(last.Multiply(checker.SizeEstimate{Max: first.Max - 1}))
		}
		return result(scan(joined, 1), &joined)
	case operators.Equals:
		// Two values of one of Kubernetes' own types have no size, and are compared in about one step.
		name := operands[0].Type().TypeName()
		isKnown := e.model != withoutCheapEquality && e.model != withoutEnumLength
		if isKnown && theLibrary().types[name] != nil && name == operands[1].Type().TypeName() {
			return result(checker.FixedCostEstimate(1), nil)
		}
	}
	return nil
}

// sizeAfterReplace returns the largest size of a string in which every occurrence of one text was replaced by another.
func sizeAfterReplace(whole, old, replacement checker.SizeEstimate) *checker.SizeEstimate {
	most := checker.SizeEstimate{Max: whole.Max}
	switch {
	case old.Min == 0: // an empty text occurs before each character and at the end
		most = most.Add(checker.SizeEstimate{Max: 1}).Multiply(replacement).Add(most)
	case replacement.Max > old.Min:
		most = checker.SizeEstimate{Max: whole.Max/old.Min + min(whole.Max%old.Min, 1)}.Multiply(replacement)
	}
	return &most
}
