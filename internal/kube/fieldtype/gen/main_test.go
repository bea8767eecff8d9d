package main

import (
	"os"
	"strings"
	"testing"
)

func TestTableIsFresh(t *testing.T) {
	committed, err := os.ReadFile("../builtin.txt")
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(committed), "\r\n", "\n") != generate() {
		t.Error("builtin.txt does not match k8s.io/api; run go generate ./internal/kube/fieldtype")
	}
}
