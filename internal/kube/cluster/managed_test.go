package cluster

import "testing"

func TestAppliedBy(t *testing.T) {
	const object = `{"apiVersion":"v1","kind":"Pod","metadata":{"managedFields":[
		{"manager":"injector","operation":"Update","fieldsV1":{"f:spec":{}}},
		{"manager":"kubectl","operation":"Apply","fieldsV1":{"f:spec":{"f:nodeSelector":{},"f:containers":{"k:{\"name\":\"a\"}":{".":{},"f:name":{}}}}}}]},
		"spec":{"nodeName":"n","nodeSelector":{"a":"b"},"containers":[{"name":"proxy"},{"name":"a","tty":true}]}}`
	want := `{"apiVersion":"v1","kind":"Pod","spec":{"containers":[{"name":"a"}],"nodeSelector":{"a":"b"}}}`
	if got := AppliedBy([]byte(object), "kubectl"); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := AppliedBy([]byte(object), "injector"); got != nil {
		t.Errorf("an update counts as an apply: %s", got)
	}
}
