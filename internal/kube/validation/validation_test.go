package validation

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/testutil/probes"
	"github.com/compatctl/compatctl/matrix"
)

// defaultGate returns the versions in which a gate is on by default. One that the data lacks is taken to be on.
func defaultGate(name string) table.Versions {
	if gate, known := schema.LookupGate(name); known {
		return gate.On
	}
	return table.All
}

func objectOf(t testing.TB, probe probes.Probe) *Object {
	t.Helper()
	document, err := yamldoc.Parse(probe.JSON)
	kind, known := schema.LookupKind(probe.APIVersion, probe.Kind)
	server, _ := matrix.Builtin().Client("kubernetes")
	if err != nil || !known {
		t.Fatalf("%s: known is %t, %v", probe.ID, known, err)
	}
	o := &Object{Node: document.Root, Kind: kind, Gate: defaultGate, IsDummy: func(*yamldoc.Node) bool { return false }}
	for _, text := range probe.Servers {
		api := probe.APIVersion + "." + probe.Kind
		if v, _ := matrix.ParseVersion(text); server.Has(v, "api."+api) && !server.Has(v, "optional."+api) {
			o.Served |= 1 << probes.Minor(text)
		}
	}
	return o
}

// foretell returns the versions that refuse an object, and those that drop something of it that matters.
func foretell(o *Object) (outcome probes.Outcome, reasons []string) {
	for _, f := range Faults(o) {
		if f.Ignored {
			outcome.Dropped |= f.Versions
		} else if !f.Deferred {
			outcome.Refused |= f.Versions
			reasons = append(reasons, f.Path+" "+f.Problem)
		}
	}
	for _, lost := range Fields(o).Lost {
		if lost.Loss != Nothing {
			outcome.Dropped |= (lost.Unknown | lost.GateOff) & lost.Reaches
		}
	}
	outcome.Dropped &^= outcome.Refused
	return outcome, reasons
}

func TestAgreesWithRealServers(t *testing.T) {
	recorded := probes.Recorded()
	var asked table.Versions // every server that was asked has refused something
	for _, outcome := range recorded {
		asked |= outcome.Refused
	}
	var refusals, found int
	for _, probe := range append(probes.Written(), probes.Mutated()...) {
		o := objectOf(t, probe)
		o.Served &= asked
		got, reasons := foretell(o)
		want := probes.Outcome{Refused: recorded[probe.ID].Refused & o.Served, Dropped: recorded[probe.ID].Dropped & o.Served}
		if got.Refused&^want.Refused != 0 || probe.Exact && got != want {
			t.Errorf("%s\ngot %v %q, and the servers gave %v", probe.ID, got, reasons, want)
		}
		if want.Refused != 0 {
			refusals++
		}
		if want.Refused != 0 && got.Refused == want.Refused {
			found++
		} else if want.Refused != 0 && testing.Verbose() {
			t.Logf("missed in %v: %s", want.Refused&^got.Refused, probe.ID)
		}
	}
	if t.Logf("found %d of %d refusals", found, refusals); found*100 < refusals*95 {
		t.Errorf("found only %d of %d refusals", found, refusals)
	}
}

// Whatever a probe's fault is, it lies in a value that could as well be a stand-in.
func TestAStandInCausesNoFault(t *testing.T) {
	for _, probe := range probes.Mutated() {
		if !strings.HasSuffix(probe.ID, `!"`) && !strings.HasSuffix(probe.ID, "=70000") {
			continue
		}
		o := objectOf(t, probe)
		o.IsDummy = func(n *yamldoc.Node) bool { return n.Value == "Bad_Value!" || n.Value == "70000" }
		if faults := Faults(o); len(faults) > 0 {
			t.Errorf("%s: %s %s", probe.ID, faults[0].Path, faults[0].Problem)
		}
	}
}

// Each gate that a real server has off, on a field that it serves by default, is tried on that server.
func TestEveryGatedFieldHasAProbe(t *testing.T) {
	tried := map[string]bool{}
	served := map[schema.Type]table.Versions{}
	for _, probe := range append(probes.Written(), probes.Mutated()...) {
		if probe.Exact || !strings.Contains(probe.ID, "=") {
			o := objectOf(t, probe)
			served[o.Kind.Type] |= o.Served
			for _, lost := range Fields(o).Lost {
				tried[lost.Field.Gate+" "+lost.Field.Name] = true
			}
		}
	}
	type visit struct {
		t       schema.Type
		reaches table.Versions
	}
	seen := map[visit]bool{}
	var walk func(schema.Type, table.Versions)
	walk = func(at schema.Type, reaches table.Versions) {
		d := schema.Type(strings.TrimLeft(string(at), "[]{}?")).Definition()
		if d == nil || d.IsEnum || seen[visit{at, reaches}] {
			return
		}
		seen[visit{at, reaches}] = true
		for _, field := range d.Members {
			if off := reaches & field.In &^ defaultGate(field.Gate); off != 0 && !tried[field.Gate+" "+field.Name] {
				t.Errorf("no probe has %s.%s, whose gate %s is off in %v", d.Name, field.Name, field.Gate, off)
			}
			if field.Name != "status" {
				walk(field.Type, reaches&field.In&defaultGate(field.Gate))
			}
		}
	}
	for kind, versions := range served {
		walk(kind, versions)
	}
}

// A misspelt name would switch a check off, or on for every version.
func TestChecksNameOnlyKnownThings(t *testing.T) {
	types, err := os.ReadFile(filepath.Join("..", "schema", "types.txt"))
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for name := range table.NewIndex(string(types)) {
		if d := schema.Type(name).Definition(); d != nil && strings.Count(name, ".") == 2 && !strings.Contains(name, "/") {
			names[d.Name] = true
			for _, member := range d.Members {
				names[member.Name] = true
			}
		}
	}
	for name := range checks() {
		if !names[name] {
			t.Errorf("no struct is named %s", name)
		}
	}
	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		source, _ := os.ReadFile(file)
		for _, match := range regexp.MustCompile(`(?:\.on\(|Unsupported\(|Since\(values, )"([\w-]+)"`).FindAllStringSubmatch(string(source), -1) {
			if _, known := schema.LookupGate(match[1]); !known {
				t.Errorf("%s: no gate is named %s", file, match[1])
			}
		}
		calls := regexp.MustCompile(`(?:\.get|\.above|\.column|equires|requireAll|nums|nonNegative|One)\(((?:"[\w.]+",? ?)+)\)`)
		for _, match := range calls.FindAllStringSubmatch(string(source), -1) {
			for name := range strings.SplitSeq(strings.ReplaceAll(match[1], `"`, ""), ", ") {
				if !names[name] {
					t.Errorf("%s: no field or struct is named %s", file, name)
				}
			}
		}
	}
}

func FuzzFaults(f *testing.F) {
	for i, probe := range probes.Written() {
		if i%20 == 0 {
			f.Add(probe.JSON)
		}
	}
	f.Fuzz(func(_ *testing.T, text string) {
		document, err := yamldoc.Parse(text)
		if err != nil || document.Root == nil {
			return
		}
		kind, _ := schema.LookupKind(document.Root.Text("apiVersion"), document.Root.Text("kind"))
		o := &Object{Node: document.Root, Kind: kind, Served: table.All, Gate: defaultGate, IsDummy: func(n *yamldoc.Node) bool { return n.Value == "x" }}
		Faults(o)
		Fields(o)
	})
}

func BenchmarkDeployment(b *testing.B) {
	o := objectOf(b, probes.Mutated()[0])
	o.Served = table.Since(9)
	gates := map[string]table.Versions{}
	o.Gate = func(name string) table.Versions {
		if _, known := gates[name]; !known {
			gates[name] = defaultGate(name)
		}
		return gates[name]
	}
	for b.Loop() {
		Faults(o)
		Fields(o)
	}
}
