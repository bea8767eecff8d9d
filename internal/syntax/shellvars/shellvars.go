// Package shellvars finds the variables that a shell script sets. It reads scripts as they are written in a template:
// with YAML's quotes and escapes, and with placeholders. A real shell parser would reject those.
package shellvars

import (
	"slices"
	"strings"
)

// maxCommandBytes is how much of a command is read.
const maxCommandBytes = 256

// systemdEnvironment is what comes before the assignments of a systemd unit.
const systemdEnvironment = "Environment="

// prefixWords are the words after which a command or an assignment may still follow.
var prefixWords = []string{
	"!", "{", "bash", "/bin/bash", "/bin/sh", "declare", "do", "elif", "else", "env", "export", "for", "if", "let", "local",
	"readonly", "sh", "sudo", "then", "typeset", "until", "while",
}

// Assigned returns the names of the variables that the script assigns. A name may be repeated.
// NAME=${NAME} does not count, since it only passes a template variable to the script.
func Assigned(script string) []string {
	var names []string
	for at := 0; at < len(script); at++ {
		if at == 0 || strings.IndexByte("\n;&|()`", script[at-1]) >= 0 || strings.HasSuffix(script[:at], `\n`) {
			names = assignedBy(names, script[at:min(at+maxCommandBytes, len(script))])
		}
	}
	return names
}

// assignedBy appends the names that the first command of text sets.
func assignedBy(names []string, text string) []string {
	for previous := ""; ; {
		text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, " \t"), `\"`), `"'`)
		name := text[:nameLength(text)]
		rest := strings.TrimPrefix(text[len(name):], "+")
		word := text[:wordLength(text)]
		switch {
		case strings.HasPrefix(text, systemdEnvironment):
			word = systemdEnvironment
		case name != "" && strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "=="):
			if !mentions(word, name) {
				names = append(names, name)
			}
		case name != "" && (previous == "for" || previous == "select"):
			return append(names, name)
		case word == "read" || word == "mapfile" || word == "readarray" || word == "getopts":
			return append(names, argumentNames(text[len(word):])...)
		case word == "printf" && strings.HasPrefix(rest, " -v "):
			all := argumentNames(rest)
			return append(names, all[:min(1, len(all))]...)
		case word == "" || word[0] != '-' && word != "select" && !slices.Contains(prefixWords, word):
			return names
		}
		previous = word
		text = text[len(word):]
	}
}

// argumentNames returns the bare names among the arguments of a command such as read.
func argumentNames(arguments string) []string {
	var names []string
	for {
		arguments = strings.TrimLeft(arguments, " \t")
		word := arguments[:wordLength(arguments)]
		if word == "" || word[0] == '<' || word[0] == '#' {
			return names
		}
		if name := strings.TrimRight(word, `"'`); nameLength(name) == len(name) && name != "" {
			names = append(names, name)
		}
		arguments = arguments[len(word):]
	}
}

func nameLength(text string) int {
	n := 0
	for n < len(text) && (text[n] == '_' || 'a' <= text[n]|0x20 && text[n]|0x20 <= 'z' || n > 0 && '0' <= text[n] && text[n] <= '9') {
		n++
	}
	return n
}

// wordLength returns the length of the first shell word, including quoted and bracketed parts. It stops at the line's end.
func wordLength(text string) int {
	depth := 0
	var quote byte
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\n' || c == '\r' || strings.HasPrefix(text[i:], `\n`):
			return i
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case i > 0 && (c == '(' || c == '{'):
			depth++
		case depth > 0 && (c == ')' || c == '}'):
			depth--
		case depth == 0 && strings.IndexByte(" \t;&|()", c) >= 0:
			return i
		}
	}
	return len(text)
}

// mentions reports whether word holds a placeholder for name that is not escaped.
func mentions(word, name string) bool {
	for {
		before, after, found := strings.Cut(word, "${")
		if !found {
			return false
		}
		word = strings.TrimLeft(after, " ")
		if word[:nameLength(word)] == name && !strings.HasSuffix(before, "$") {
			return true
		}
	}
}

// IsSetByShell reports whether every shell, or bash, sets a variable of that name by itself.
func IsSetByShell(name string) bool {
	return strings.HasPrefix(name, "BASH_") || slices.Contains([]string{
		"EUID", "FUNCNAME", "HOME", "HOSTNAME", "IFS", "LINENO", "OLDPWD", "OPTARG", "OPTIND", "OSTYPE", "PATH",
		"PIPESTATUS", "PPID", "PWD", "RANDOM", "REPLY", "SECONDS", "SHELL",
	}, name)
}
