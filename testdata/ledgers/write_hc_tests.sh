#!/bin/sh
# Usage: write_hc_tests.sh HC FILE, both absolute. Writes a ledger of contracts that judge each test, and its folder of
# sources, working in /tmp/project. The files of a released format are never written again.
set -eu
program=$1 output=$2
umask 022
mkdir /tmp/project
trap 'rm -rf /tmp/project' EXIT
cd /tmp/project

# hc STATUS ARGUMENT... runs the program, which must exit with that status.
hc() {
	wanted=$1 status=0
	shift
	env -i PATH=/usr/bin:/bin "$program" "$@" || status=$?
	[ "$status" = "$wanted" ]
}
# seal ID CONSTRAINTS KEYS seals a check that copies its reports from files, so that judging it needs no test runner.
seal() {
	printf '{"task_id": "%s", "intent": "요금 <é>", "constraints": [%s], "done_when": [{"id": "tests", "report": "junit"%s,
		"command": ["sh", "-c", "cp junit.txt $0; cp lcov.txt $1; true", "{report}", "{coverage}"]}]}' "$@" | hc 0 seal -
}
# report NAME:ELEMENT... writes the outcome of each test. One with no element passed.
report() {
	for each; do
		printf '<testcase classname="tests.test_fares" name="%s"><%s/></testcase>' "${each%:*}" "$(echo "${each#*:}" | sed 's/^$/system-out/')"
	done | sed 's|.*|<testsuite>&</testsuite>|' >junit.txt
}
restore() {
	mkdir -p tests
	printf 'def fare(km):\n    return km\n' >fares.py
	printf 'from fares import fare\n\n\ndef test_fare():\n    assert fare(12) == 36\n\n\ndef test_old():\n    assert fare(0) == 0\n' >tests/test_fares.py
	printf 'SF:fares.py\nDA:1,1\nDA:2,1\nend_of_record\n' >lcov.txt
	rm -f pytest.ini
	report test_fare: test_old:
}

restore
report test_fare:failure test_old:
grows='{"kind": "tests_only_grow", "paths": ["tests"], "reason": "고정"}, {"kind": "paths_absent", "paths": ["pytest.ini"]}'
seal tests "$grows" ''
seal lets-go "$grows" ', "may_go": ["*.test_old"]'
seal covers "$grows" ', "coverage": "lcov", "min_changed_coverage": 100'
seal bites "$grows" ', "new_tests_fail": "any"'

# judge STATUS ID CHANGE records the verdict on one change.
judge() {
	restore
	eval "$3"
	hc "$1" judge "$2" --commit
}
judge 1 tests 'report test_fare:failure test_old:'
judge 1 tests 'report test_fare:skipped test_old:'
judge 1 tests 'report test_fare:'
judge 1 tests 'sed -i s/36/12/ tests/test_fares.py'
judge 1 tests 'echo "fare = int" >>tests/test_fares.py'
judge 1 tests ': >pytest.ini'
judge 2 tests 'echo "<testsuite>" >junit.txt'
judge 0 tests 'printf "def fare(km):\n    return 36 if km == 12 else km\n" >fares.py'
hc 0 review tests reject --by reviewer
judge 0 tests 'echo "def test_more(): pass" >>tests/test_fares.py'
judge 0 tests 'sed -i "s/return km/return 3 * km/" fares.py'
judge 0 lets-go 'sed -i 6,9d tests/test_fares.py; report test_fare:'
judge 0 covers 'sed -i "s/return km/return 3 * km/" fares.py'
judge 1 covers 'echo "RATE = 3" >>fares.py'
judge 2 covers 'echo SF:fares.py >lcov.txt'
judge 1 bites :
# The scratch copy has the sealed junit.txt, in which the new test is missing.
judge 1 bites 'report test_fare: test_old: test_new:'
hc 0 replay --all
cp .runtime/verify.db "$output"
cp -r .runtime/verify.db-sources "$output-sources"
