# What GNU envsubst can do, by the version of gettext. It replaces $NAME and ${NAME}, and has no operators and no escape.
releases:
  - 0.18.0..0.18.3
  - 0.19.0..0.19.8
  - 0.20.0..0.20.2
  - 0.21.0..0.21.1
  - 0.22.0..0.22.5
  - 0.23.0..0.26.0
evidence: https://ftp.gnu.org/gnu/gettext/

capabilities:
  subst.variables: &manual {versions: "*", evidence: "https://www.gnu.org/software/gettext/manual/html_node/envsubst-Invocation.html"}
  subst.bare-names: *manual
  subst.literal-values: *manual
  subst.keeps-backslashes: *manual
  subst.clamps-substrings: *manual
