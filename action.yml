name: compatctl
description: Fail a release that a client version which must work cannot take.
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: A release's folder, a chart, or a folder with several units. Default is `artifacts` in compatctl.yaml, else every unit of the repository.
    default: ""
  release:
    description: The release's version. Default is a chart's own, the pushed tag, the name of the notes file that the pull request adds, or the next patch release.
    default: ""
  previous:
    description: A source as for --previous, or `none`. Default is a pull request's base or each unit's last tag, and for one release, the highest earlier one on GitHub.
    default: ""
  policy:
    description: The policy file. Default is each unit's nearest compatctl.yaml.
    default: ""
  exclude:
    description: Files to leave out, as patterns of .gitignore, one a line.
    default: ""
  changed:
    description: Whether to gate only the units that changed. Default is true for a pull request or a merge queue, if the path holds several units.
    default: ""
  clients:
    description: Versions that must work, as NAME@VERSION or NAME@RANGE, one a line.
    default: ""
  values:
    description: Values files for a chart, one a line.
    default: ""
  set:
    description: Values for a chart as for `helm --set`, one a line.
    default: ""
  explore:
    description: Whether to also render a chart with its switches turned, one at a time.
    default: "false"
  crds:
    description: Files, folders or releases with more CRDs to check custom resources against, one a line.
    default: ""
  fail-on:
    description: The level that fails the step, one of error, warning and never.
    default: error
  comment:
    description: Whether to keep the report in a comment on the pull request. Needs `pull-requests:write`.
    default: "false"
  token:
    description: For reading releases and for the comment. A read-only token is enough for all but the comment and drafts.
    default: ${{ github.token }}

outputs:
  verdict:
    description: compatible, incompatible, or unknown if the gate could not tell.
    value: ${{ steps.gate.outputs.verdict }}
  release:
    description: The version that was judged.
    value: ${{ steps.gate.outputs.release }}
  minimum-versions:
    description: A JSON object with the minimum version of each client.
    value: ${{ steps.gate.outputs.minimum-versions }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.report }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.gate.outputs.sarif }}
  notes:
    description: The path of the Compatibility section for the release notes.
    value: ${{ steps.gate.outputs.notes }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/internal/action/install.sh"
    - id: gate
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_PREVIOUS: ${{ inputs.previous }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_CHANGED: ${{ inputs.changed }}
        INPUT_CLIENTS: ${{ inputs.clients }}
        INPUT_VALUES: ${{ inputs.values }}
        INPUT_SET: ${{ inputs.set }}
        INPUT_EXPLORE: ${{ inputs.explore }}
        INPUT_CRDS: ${{ inputs.crds }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$RUNNER_TEMP/compatctl-bin/compatctl" action'
