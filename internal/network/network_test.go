package network

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

func inMemory(name, text string) *releases.Release {
	return &releases.Release{Source: name, Single: true, Files: []releases.File{releases.NewFile(name, name, []byte(text))}}
}

func preflight(spec, aws string) (*result.Report, error) {
	return Preflight(context.Background(), Request{Spec: inMemory("spec", spec), AWS: []*releases.Release{inMemory("aws", aws)}, SpecOnly: true})
}

func example(t testing.TB, names ...string) string {
	t.Helper()
	var text strings.Builder
	for _, name := range names {
		data, err := os.ReadFile("../../examples/network/" + name)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(data)
	}
	return text.String()
}

func exampleData(t testing.TB) string {
	return example(t, "aws/vpcs.json", "aws/subnets.json", "aws/route-tables.json", "aws/nat-gateways.json", "aws/vpc-endpoints.json")
}

// PowerShell saves what aws prints as UTF-16, or with a byte-order mark.
func TestDataMayHaveAnyEncoding(t *testing.T) {
	spec, data := example(t, "cluster.yaml"), strings.ReplaceAll(exampleData(t), "\n", "\r\n")
	for _, form := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		saved, err := form.NewEncoder().String(data)
		if err != nil {
			t.Fatal(err)
		}
		if report, err := preflight(spec, saved); err != nil || len(report.Findings) != 1 || report.Findings[0].Rule != "subnet-taken" {
			t.Errorf("%v: got %+v, %v; want the one conflict", form, report, err)
		}
	}
}

const clusterHead = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n  networkID: vpc-1\n  networkCIDR: 10.0.0.0/16\n  subnets:\n"

func TestCarving(t *testing.T) {
	kops, err := matrix.Builtin().Client("kops")
	if err != nil {
		t.Fatal(err)
	}
	const threeZones = "type: Private, zone: b|type: Private, zone: a|type: Private, zone: c|type: Utility, zone: b|type: Utility, zone: a"
	for _, c := range []struct{ version, subnets, want string }{
		{"1.27.0", "type: Public", "10.0.32.0/19"},
		{"1.28.0", "type: Public", "10.0.0.0/16"},
		{"1.27.0", threeZones, "10.0.64.0/19 10.0.32.0/19 10.0.96.0/19 10.0.4.0/22 10.0.0.0/22"},
		{"1.28.0", threeZones, "10.0.128.0/18 10.0.64.0/18 10.0.192.0/18 10.0.8.0/21 10.0.0.0/21"},
		{"1.27.0", "type: Public, cidr: 10.0.1.0/24|type: Public", "10.0.1.0/24 10.0.64.0/19"},
		{"1.28.0", "type: Public, cidr: 10.0.1.0/24|type: Public", "10.0.1.0/24 10.0.128.0/17"},
		{"1.28.0", "type: Public, cidr: 10.1.0.0/24|type: Public", "10.1.0.0/24 10.0.0.0/16"},
		{"1.28.0", "type: Private, ipv6CIDR: '2001:db8::/64'|type: DualStack", "2001:db8::/64 10.0.0.0/17"},
	} {
		spec, err := openSpec(inMemory("spec", clusterHead+"  - {"+strings.ReplaceAll(c.subnets, "|", "}\n  - {")+"}\n"))
		if err != nil {
			t.Fatal(err)
		}
		plan, err := spec.read(netmodel.NewCloud(), kops)
		version, versionErr := matrix.ParseVersion(c.version)
		if err != nil || versionErr != nil {
			t.Fatal(err, versionErr)
		}
		var got []string
		for _, s := range plan.VPCs[0].Subnets {
			for _, b := range s.Blocks {
				if b.By.Contains(version) {
					got = append(got, b.Text())
				}
			}
		}
		if diff := cmp.Diff(c.want, strings.Join(got, " ")); diff != "" {
			t.Errorf("kops %s, %s:\n%s", c.version, c.subnets, diff)
		}
	}
}

func TestRegionOf(t *testing.T) {
	for zone, want := range map[string]string{"us-west-2a": "us-west-2", "us-gov-east-1b": "us-gov-east-1", "us-west-2-lax-1a": "us-west-2", "use1-az2": "", "": ""} {
		if got := regionOf(zone); got != want {
			t.Errorf("regionOf(%q) = %q, want %q", zone, got, want)
		}
	}
}

func layout(planned, existing []netip.Prefix) (spec, aws string) {
	var subnets, listed []string
	for i, block := range planned {
		subnets = append(subnets, fmt.Sprintf("  - {name: s%d, type: Public, cidr: %s}\n", i, block))
	}
	for i, block := range existing {
		listed = append(listed, fmt.Sprintf(`{"SubnetId": "subnet-%d", "VpcId": "vpc-1", "CidrBlock": "%s"}`, i, block))
	}
	return clusterHead + strings.Join(subnets, ""),
		`{"Vpcs": [{"VpcId": "vpc-1", "CidrBlock": "10.0.0.0/16"}], "Subnets": [` + strings.Join(listed, ",") + "]}"
}

func TestConflictsAreFoundAndTheirFixesWork(t *testing.T) {
	offer := regexp.MustCompile(`write cidr: (\S+),`)
	blocks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) netip.Prefix {
		return rapid.SampledFrom(cidr.Split(netip.MustParsePrefix("10.0.0.0/18"), rapid.IntRange(2, 5).Draw(t, "size"))).Draw(t, "block")
	}), 1, 6)
	seeded.Check(t, 200, func(t *rapid.T) {
		planned, existing := blocks.Draw(t, "planned"), blocks.Draw(t, "existing")
		report, err := preflight(layout(planned, existing))
		if err != nil {
			t.Fatal(err)
		}
		fixed, reported := slices.Clone(planned), map[int]bool{}
		for _, f := range report.Findings {
			i := f.Line - strings.Count(clusterHead, "\n") - 1
			fixed[i], reported[i] = netip.MustParsePrefix(offer.FindStringSubmatch(f.Fix)[1]), true
		}
		for i, block := range planned {
			if conflict := slices.ContainsFunc(slices.Concat(existing, planned[:i]), block.Overlaps); conflict != reported[i] || fixed[i].Bits() != block.Bits() {
				t.Fatalf("%s: conflict %t, reported %t, offered %s", block, conflict, reported[i], fixed[i])
			}
		}
		if report, err = preflight(layout(fixed, existing)); err != nil || len(report.Findings) > 0 {
			t.Fatalf("after the fixes: %v, %+v", err, report)
		}
	})
}

// A stack on one line, in which any value between « and » can be made a secret.
const secretStack = `{"version":3,"deployment":{"resources":[` +
	`{"type":"aws:ec2/subnet:Subnet","urn":"a","inputs":{"vpcId":«"vpc-0c5e7a91"»,"cidrBlock":«"10.20.17.0/24"»}},` +
	`{"type":"aws:eks/cluster:Cluster","urn":"b","inputs":{"name":«"wren"»,"vpcConfig":«{"subnetIds":["subnet-0a1"]}»}},` +
	`{"type":"aws:ec2/launchTemplate:LaunchTemplate","id":"lt-1","inputs":{"userData":«"x"»,"networkInterfaces":«[]»}},` +
	`{"type":"aws:cloudformation/stack:Stack","urn":"c","inputs":{"templateBody":«"Resources: {}"»}},` +
	`{"type":"aws:eks/nodeGroup:NodeGroup","urn":"d","inputs":{"launchTemplate":«{"id":"lt-1"}»,"subnetIds":[«"subnet-0a2"»,"subnet-0b2",«"subnet-0b1"»]}}]}}`

func TestSecretsAreNeverShown(t *testing.T) {
	data, slot := exampleData(t), regexp.MustCompile("«[^»]*»")
	seeded.Check(t, 200, func(t *rapid.T) {
		stack := slot.ReplaceAllStringFunc(secretStack, func(marked string) string {
			return rapid.SampledFrom([]string{
				strings.Trim(marked, "«»"), `"` + unknownValue + `"`, `"[secret]"`,
				`{"plaintext":"\"hunter2\"","` + signatureKey + `":"1b47061264138c4ac30d75fd1eb44270"}`,
				`{"` + signatureKey + `":"1b47061264138c4ac30d75fd1eb44270","value":"hunter2"}`,
			}).Draw(t, "value")
		})
		report, err := preflight(stack, data)
		if err != nil {
			t.Fatal(err)
		}
		if text := fmt.Sprintf("%+v", report); strings.Contains(text, "hunter") || strings.Contains(text, unknownValue) || !strings.Contains(text, "subnet-0b2, which has no default route") {
			t.Fatalf("a secret is shown, or hides a fault beside it: %s", text)
		}
	})
}

func exampleSpecs(t testing.TB) []string {
	carved := regexp.MustCompile(` +cidr: .*\n`).ReplaceAllString(example(t, "cluster.yaml"), "")
	return []string{example(t, "cluster.yaml"), carved, example(t, "eksctl.yaml"), strings.NewReplacer("«", "", "»", "").Replace(secretStack)}
}

// checkWellFormed accepts any refusal that names a file, and any report whose findings have a place and a fix.
func checkWellFormed(t rapid.TB, spec, aws string) {
	report, err := preflight(spec, aws)
	if err != nil {
		if !strings.HasPrefix(err.Error(), "spec") && !strings.HasPrefix(err.Error(), "--aws: aws") {
			t.Fatalf("the error names no file: %v", err)
		}
		return
	}
	for _, finding := range report.Findings {
		if finding.Line == 0 || finding.Fix == "" {
			t.Fatalf("no position or no fix: %+v", finding)
		}
	}
}

func TestAnyValueMayHaveAnyShape(t *testing.T) {
	specs, data := exampleSpecs(t), exampleData(t)
	scalar := regexp.MustCompile(`(?m)(?:": ?|: )("[^"]*"|[\w./-]+$)`)
	odd := rapid.SampledFrom([]string{
		`null`, `""`, `[]`, `{}`, `[null]`, `7`, `true`, `"?"`, `"0.0.0.0/0"`, `"::/0"`, `"10.20.0.1/32"`, `"10.20.0.0/30"`,
		`"2001:db8::/128"`, `"::ffff:10.20.0.0/112"`, `"/64#1"`, `"/255#0"`, `"subnet-0a1"`, `"nat-0e2"`,
	})
	seeded.Check(t, 1000, func(t *rapid.T) {
		texts := []string{rapid.SampledFrom(specs).Draw(t, "spec"), data}
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			text := &texts[rapid.IntRange(0, 1).Draw(t, "file")]
			at := rapid.SampledFrom(scalar.FindAllStringSubmatchIndex(*text, -1)).Draw(t, "place")
			*text = (*text)[:at[2]] + odd.Draw(t, "value") + (*text)[at[3]:]
		}
		checkWellFormed(t, texts[0], texts[1])
	})
}

func FuzzPreflight(f *testing.F) {
	for _, spec := range exampleSpecs(f) {
		f.Add(spec, exampleData(f))
	}
	f.Fuzz(func(t *testing.T, spec, aws string) { checkWellFormed(t, spec, aws) })
}

func BenchmarkManyConflicts(b *testing.B) {
	blocks := cidr.Split(netip.MustParsePrefix("10.0.0.0/17"), 11)
	spec, aws := layout(blocks, blocks)
	for b.Loop() {
		if report, err := preflight(spec, aws); err != nil || len(report.Findings) != len(blocks) {
			b.Fatal(err)
		}
	}
}

func TestEndpointsOfEveryPartition(t *testing.T) {
	for _, prefix := range []string{
		"com.amazonaws.us-west-2", "cn.com.amazonaws.cn-north-1", "gov.ic.c2s.us-iso-east-1", "gov.sgov.sc2s.us-isob-east-1",
		"uk.adc-e.cloud.eu-isoe-west-1", "gov.ic.hci.csp.us-isof-south-1", "eu.amazonaws.eusc-de-east-1",
	} {
		if got := serviceOf("", prefix+".ecr.api").Name; got != "ecr.api" {
			t.Errorf("%s gives %q", prefix, got)
		}
	}
}
