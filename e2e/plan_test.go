//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

const (
	planPassword = "correct-horse-battery"

	oldIngress = `apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: {{ .Release.Name }}, annotations: {password: {{ .Values.password | quote }}}}
spec: {backend: {serviceName: web, servicePort: 80}}
`
	newIngress = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: {{ .Release.Name }}, annotations: {password: {{ .Values.password | quote }}}}
spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
`
	// lateIngress renders for each version, and still leaves the old API in a manifest that is stored before the hop.
	lateIngress = `{{ if semverCompare ">=1.22-0" .Capabilities.KubeVersion.Version }}
` + newIngress + "{{ else }}\n" + oldIngress + "{{ end }}\n"
	planBudget = `apiVersion: policy/%s
kind: PodDisruptionBudget
metadata: {name: {{ .Release.Name }}}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
`
	planCronJob = `apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: backup, namespace: default}
spec:
  schedule: "0 3 * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: backup, image: backup, args: [` + planPassword + `]}]}}}}
`
	// endlessHook never ends, since the test's cluster runs no pods.
	endlessHook = `apiVersion: batch/v1
kind: Job
metadata: {name: {{ .Release.Name }}, annotations: {helm.sh/hook: pre-upgrade}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: wait, image: wait}]}}}
`
	planRole = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: compatctl}
rules:
- {apiGroups: ["*"], resources: ["*"], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: compatctl}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: compatctl}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: planner}]
`
)

// operator runs shell commands with real programs, one home, and one cluster.
type operator struct {
	*testing.T

	home string
	env  []string
}

func newOperator(t *testing.T) operator {
	t.Helper()
	path := []string{filepath.Dir(binary), filepath.Dir(tool(t, "helm-3.16.4", "helm")), filepath.Dir(tool(t, "kubectl-1.34.3", "kubectl")), "/usr/bin", "/bin"}
	home := t.TempDir()
	return operator{t, home, []string{"HOME=" + home, "PATH=" + strings.Join(path, ":")}}
}

// publish packages a version of the chart heron with these files.
func (o operator) publish(version string, files map[string]string) {
	o.Helper()
	chart := filepath.Join(o.home, version, "heron")
	saveFile(o, filepath.Join(chart, "Chart.yaml"), "apiVersion: v2\nname: heron\nversion: "+version+"\n")
	saveFile(o, filepath.Join(chart, "values.yaml"), "password: none\n")
	for name, text := range files {
		saveFile(o, filepath.Join(chart, name), text)
	}
	o.run(0, "helm package "+chart+" --destination ~/repository")
}

// addRepository serves what was published, and adds it to Helm as birds.
func (o operator) addRepository() {
	o.Helper()
	repository := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(o.home, "repository"))))
	o.Cleanup(repository.Close)
	o.run(0, "helm repo index ~/repository && helm repo add birds "+repository.URL)
}

// follow runs the commands of a plan in which something must change, and expects that nothing then does.
func (o operator) follow(goal string) {
	o.Helper()
	var plan struct{ Steps []struct{ Commands []string } }
	if err := json.Unmarshal([]byte(o.run(1, "compatctl plan -o json --to "+goal)), &plan); err != nil {
		o.Fatal(err)
	}
	for _, step := range plan.Steps {
		for _, command := range step.Commands {
			o.run(0, command)
		}
	}
	o.expect(0, "compatctl plan --to "+goal, "nothing must change first")
}

func (o operator) run(status int, command string) string {
	o.Helper()
	got := run(o, o.env, "/bin/sh", "-c", command)
	if got.status != status || strings.Contains(command, "compatctl") && strings.Contains(got.stdout+got.stderr, planPassword) {
		o.Fatalf("%s: status %d, want %d and no password\n%s%s", command, got.status, status, got.stdout, got.stderr)
	}
	return got.stdout + got.stderr
}

func (o operator) expect(status int, command string, texts ...string) {
	o.Helper()
	output := o.run(status, command)
	o.Logf("$ %s\n%s", command, output)
	for _, text := range texts {
		if !strings.Contains(output, text) {
			o.Errorf("%s does not say %q", command, text)
		}
	}
}

func (o operator) on(server *apiServer) operator {
	return operator{o.T, o.home, append(o.env[:len(o.env):len(o.env)], "KUBECONFIG="+server.kubeconfig)}
}

func TestPlanLeadsPastRemovedAPIs(t *testing.T) {
	old := startAPIServer(t, "1.21.2", "--authorization-mode", "RBAC")
	o := newOperator(t).on(old)
	home := o.home

	// The plan's first upgrade moves the storage version, so that its second needs a migration.
	stored := map[string][]string{"1.0.0": {"v1alpha1"}, "1.1.0": {"v1alpha1"}, "1.2.0": {"v1alpha1", "v1"}, "1.3.0": {"v1"}, "1.4.0": {"v1"}}
	for version, templates := range map[string][2]string{
		"1.0.0": {oldIngress, "v1beta1"}, "1.1.0": {lateIngress, "v1beta1"}, "1.2.0": {newIngress, "v1beta1"}, "1.3.0": {newIngress, "v1"}, "1.4.0": {newIngress, "v1"},
	} {
		o.publish(version, map[string]string{
			"templates/ingress.yaml": templates[0], "templates/budget.yaml": fmt.Sprintf(planBudget, templates[1]),
			"templates/crd.yaml": `{{ if eq .Release.Name "web" }}` + "\n" + crdWith("Nest", "example.com", stored[version]...) + "{{ end }}\n",
		})
	}
	o.addRepository()
	o.run(0, "helm install web birds/heron --version 1.0.0 --set password="+planPassword)
	o.run(0, "helm install gone birds/heron --version 1.0.0 && helm uninstall gone --keep-history")
	o.run(0, "kubectl apply --validate=false -f "+saveFile(t, filepath.Join(home, "cronjob.yaml"), planCronJob))

	o.run(0, "kubectl wait --for condition=established crd/nests.example.com && "+
		`echo '{"apiVersion": "example.com/v1alpha1", "kind": "Nest", "metadata": {"name": "a"}}' | kubectl create --validate=false -f -`)

	o.expect(0, "compatctl scan cluster:", "1 Helm release")
	o.expect(1, "compatctl scan cluster: --client kubernetes@1.25",
		"cluster:/default/helm/web/stored/Ingress/web", "cluster:/default/helm/web/chart/templates/budget.yaml", "cluster:/default/CronJob/backup")
	o.expect(1, "compatctl plan --to kubernetes@1.25", "from heron 1.0.0 to 1.2.0", "nests.example.com may hold objects in v1alpha1",
		"from heron 1.2.0 to 1.3.0", "CronJob objects from batch/v1beta1 to batch/v1")

	// The manual's role is enough, and without it nothing passes in silence.
	asPlanner := "sed 's/^    token:/    as: planner\\n    token:/' $KUBECONFIG > ~/planner && KUBECONFIG=~/planner compatctl plan --to kubernetes@1.25"
	o.expect(2, asPlanner, "nothing could be listed")
	o.run(0, "kubectl apply --validate=false -f "+saveFile(t, filepath.Join(home, "role.yaml"), planRole))
	o.expect(1, asPlanner, "from heron 1.0.0 to 1.2.0")

	o.follow("kubernetes@1.25")
	o.run(0, "helm get values web | grep -q "+planPassword)

	// On the new version, the release that followed the plan can be upgraded. One that did not cannot, as the next plan says.
	o.run(0, "helm install late birds/heron --version 1.1.0")
	o = o.on(startAPIServerOn(t, old.etcd, "1.25.3"))
	o.run(0, "helm upgrade web birds/heron --version 1.4.0")
	o.run(0, "kubectl get nests.v1.example.com a")
	o.expect(1, "helm upgrade late birds/heron --version 1.4.0", "no matches for kind")
	o.expect(1, "compatctl plan --to kubernetes@1.25", "helm mapkubeapis late --namespace default")
}

// Each upgrade that the plan passes over or prepares is one that the real Helm refuses.
func TestPlanOffersOnlyWhatHelmCarriesOut(t *testing.T) {
	o := newOperator(t).on(startAPIServer(t, "1.21.2"))
	const nest = "apiVersion: example.com/v1\nkind: Nest\nmetadata: {name: {{ .Release.Name }}}\n"
	crd := crdWith("Nest", "example.com", "v1")
	o.publish("1.0.0", map[string]string{"templates/ingress.yaml": oldIngress})
	o.publish("1.1.0", map[string]string{"templates/ingress.yaml": newIngress, "templates/nest.yaml": nest})
	o.publish("1.2.0", map[string]string{"templates/ingress.yaml": newIngress, "templates/nest.yaml": nest, "templates/crd.yaml": crd})
	o.publish("1.3.0", map[string]string{"templates/ingress.yaml": newIngress, "templates/nest.yaml": nest, "crds/nest.yaml": crd})
	o.publish("0.9.0", map[string]string{"templates/ingress.yaml": oldIngress, "templates/hook.yaml": endlessHook})
	o.addRepository()
	o.run(0, "helm install first birds/heron --version 1.0.0 && helm install second birds/heron --version 1.0.0")
	o.expect(1, "helm upgrade first birds/heron --version 0.9.0 --timeout 1s", "pre-upgrade hooks failed")
	for _, version := range []string{"1.1.0", "1.2.0", "1.3.0"} {
		o.expect(1, "helm upgrade first birds/heron --version "+version, "no matches for kind")
	}
	o.run(0, `helm upgrade second birds/heron --version 0.9.0 --timeout 2m >/dev/null 2>&1 &
		until kubectl get job second || ! kill -0 $!; do sleep 0.2; done; kill -KILL $!`)
	o.expect(1, "helm upgrade second birds/heron --version 1.0.0", "another operation")

	o.expect(1, "compatctl plan --to kubernetes@1.22", "1. Apply the CRDs that heron 1.3.0 needs", "revision 2 has failed",
		"helm rollback second 1", "default/first from heron 1.0.0 to 1.3.0", "default/second from heron 1.0.0 to 1.1.0")
	o.follow("kubernetes@1.22")
	o.run(0, "kubectl get nests first second")
	o.expect(1, "helm upgrade second birds/heron --version 1.2.0", "invalid ownership metadata")
}

func TestPlanLeadsToAnotherHelm(t *testing.T) {
	o := newOperator(t).on(startAPIServer(t, "1.34.3"))
	const guard = `{{ if semverCompare ">=4.0.0" .Capabilities.HelmVersion.Version }}{{ fail "use Helm 3" }}{{ end }}`
	o.publish("1.0.0", map[string]string{"templates/ingress.yaml": newIngress, "templates/guard.yaml": guard})
	o.publish("1.1.0", map[string]string{"templates/ingress.yaml": newIngress})
	o.addRepository()
	o.run(0, "helm install web birds/heron --version 1.0.0")
	upgrade := tool(t, "helm-4.2.0", "helm") + " upgrade web birds/heron --version "
	o.expect(1, upgrade+"1.0.0", "use Helm 3")
	o.follow("helm@4.2.0 --client helm@3.16.4")
	o.expect(0, "helm list", "heron-1.1.0")
	o.run(0, upgrade+"1.1.0")
}
