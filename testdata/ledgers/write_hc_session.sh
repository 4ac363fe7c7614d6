#!/bin/sh
# Usage: write_hc_session.sh HC LEDGER PACKAGE, all absolute. Writes a session of hc assure, working in /tmp/project.
# Run it once for each new format. The files of a released format are never written again.
set -eu
program=$1 ledger=$2 package=$3
umask 022
mkdir /tmp/project
trap 'rm -rf /tmp/project' EXIT
cd /tmp/project

# assure STATUS ARGUMENT... runs hc assure, which must exit with that status.
assure() {
	wanted=$1 status=0
	shift
	env -i PATH=/usr/bin:/bin "$program" assure "$@" || status=$?
	[ "$status" = "$wanted" ]
}

mkdir old new
cat >old/fare.sh <<'END'
read -r input
case $input in *': 11}') fare=5.50 ;; *) fare=3 ;; esac
echo "{\"fare\": $fare, \"note\": \"요금 <é>\", \"pid\": $$}"
END
sed s/11/12/ old/fare.sh >new/fare.sh
cat >manifest.json <<'END'
{"schema_version": "invara.assurance.manifest/1", "session_id": "fares",
 "source_system": {"command": ["sh", "fare.sh"]}, "target_system": {"same_as_source": true},
 "input_domain": {"kind": "finite", "delivery": "stdin_json", "corpus": [{"id": "c1", "input": {"km": 10}}],
  "finite": {"parameters": {"km": {"range": [0, 1]}}}},
 "probes": [{"id": "res", "adapter": "json", "source": "stdout"}],
 "policies": [{"id": "pid", "kind": "ignore", "path": "/res/value/pid", "reason": "the process"}],
 "claims": [{"id": "same", "kind": "corpus_equivalence"}, {"id": "all", "kind": "finite_domain_proof"},
  {"id": "hunt", "kind": "counterexample_search"}, {"id": "steady", "kind": "baseline_stability"},
  {"id": "speed", "kind": "performance_envelope", "mandatory": false}]}
END
echo '{"requested_by": "reviewer", "reason": "slow", "changes": {"timeouts": {"run_seconds": 90}}}' >amendment.json
assure 1 run --manifest manifest.json --source-root old --target-root new --md new/report.md
assure 0 amend fares --amendment amendment.json
assure 0 compare fares
assure 1 complete fares
assure 0 export fares --out "$package"
cp .runtime/verify.db "$ledger"
