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

	env []string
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
	return operator{o.T, append(o.env[:len(o.env):len(o.env)], "KUBECONFIG="+server.kubeconfig)}
}

func TestPlanLeadsPastRemovedAPIs(t *testing.T) {
	old := startAPIServer(t, "1.21.2", "--authorization-mode", "RBAC")
	home := t.TempDir()
	path := []string{filepath.Dir(binary), filepath.Dir(tool(t, "helm-3.16.4", "helm")), filepath.Dir(tool(t, "kubectl-1.34.3", "kubectl")), "/usr/bin", "/bin"}
	o := operator{t, []string{"HOME=" + home, "PATH=" + strings.Join(path, ":")}}.on(old)

	repository := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(home, "repository"))))
	defer repository.Close()
	// The plan's first upgrade moves the storage version, so that its second needs a migration.
	stored := map[string][]string{"1.0.0": {"v1alpha1"}, "1.1.0": {"v1alpha1"}, "1.2.0": {"v1alpha1", "v1"}, "1.3.0": {"v1"}, "1.4.0": {"v1"}}
	for version, templates := range map[string][2]string{
		"1.0.0": {oldIngress, "v1beta1"}, "1.1.0": {lateIngress, "v1beta1"}, "1.2.0": {newIngress, "v1beta1"}, "1.3.0": {newIngress, "v1"}, "1.4.0": {newIngress, "v1"},
	} {
		chart := filepath.Join(home, version, "heron")
		saveFile(t, filepath.Join(chart, "Chart.yaml"), "apiVersion: v2\nname: heron\nversion: "+version+"\n")
		saveFile(t, filepath.Join(chart, "values.yaml"), "password: none\n")
		saveFile(t, filepath.Join(chart, "templates", "ingress.yaml"), templates[0])
		saveFile(t, filepath.Join(chart, "templates", "budget.yaml"), fmt.Sprintf(planBudget, templates[1]))
		saveFile(t, filepath.Join(chart, "templates", "crd.yaml"), `{{ if eq .Release.Name "web" }}`+"\n"+crdWith("Nest", "example.com", stored[version]...)+"{{ end }}\n")
		o.run(0, "helm package "+chart+" --destination ~/repository")
	}
	o.run(0, "helm repo index ~/repository && helm repo add birds "+repository.URL)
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

	var plan struct{ Steps []struct{ Commands []string } }
	if err := json.Unmarshal([]byte(o.run(1, "compatctl plan --to kubernetes@1.25 -o json")), &plan); err != nil {
		t.Fatal(err)
	}
	for _, step := range plan.Steps {
		for _, command := range step.Commands {
			o.run(0, command)
		}
	}
	o.expect(0, "compatctl plan --to kubernetes@1.25", "nothing must change first")
	o.run(0, "helm get values web | grep -q "+planPassword)

	// On the new version, the release that followed the plan can be upgraded. One that did not cannot, as the next plan says.
	o.run(0, "helm install late birds/heron --version 1.1.0")
	o = o.on(startAPIServerOn(t, old.etcd, "1.25.3"))
	o.run(0, "helm upgrade web birds/heron --version 1.4.0")
	o.run(0, "kubectl get nests.v1.example.com a")
	o.expect(1, "helm upgrade late birds/heron --version 1.4.0", "no matches for kind")
	o.expect(1, "compatctl plan --to kubernetes@1.25", "helm mapkubeapis late --namespace default")
}
