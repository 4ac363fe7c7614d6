#!/bin/sh
# Usage: write_hc.sh HC FILE, both absolute. Writes a ledger of HC's format, working in /tmp/project.
# Run it once for each new format. The file of a released format is never written again.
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
seal() {
	printf '{"task_id": "%s", "intent": "요금 <é>", "constraints": [%s], "done_when": [%s]}' "$@" | hc 0 seal -
}
restore() {
	rm -rf tests src stray.txt
	mkdir tests src
	echo one >tests/é.txt
	echo two >tests/b.txt
	printf 'def fare(km):\n    return km\n' >src/fares.py
}

mkdir -p .venv/lib/python3.13/site-packages
echo 'version = 3.13.0' >.venv/pyvenv.cfg
echo fixed >LICENSE
: >pyproject.toml
restore
ok='{"id": "ok", "command": ["true"]}'
license='{"paths": ["LICENSE"], "reason": "fixed"}'
seal folder '{"paths": ["tests"], "reason": "고정"}' "$ok"
seal scope '{"kind": "changes_only_in", "paths": ["src"]}' "$ok"
seal sql "$license" '{"id": "grounded", "query": "select * from findings where message not like '"'%encoding%'"'", "expect": "no_new_rows"},
	{"id": "api", "query": "select name from symbols where name = '"'fare'"'", "expect": "same_rows"},
	{"id": "none", "query": "select name from symbols where name = '"'debug'"'", "expect": "empty"}'
seal fails "$license" '{"id": "tests", "command": ["sh", "-c", "printf é%.0s $(seq 300); exit 4"]}'
seal unrunnable "$license" '{"id": "tool", "command": ["no-such-tool"]}'
seal meddles '{"paths": ["tests/*.txt"]}' '{"id": "edit", "command": ["cp", "LICENSE", "tests/b.txt"]}'
seal person "$license" "$ok"', {"id": "look", "command": ["look"], "human": true}'

for id in folder scope sql; do
	hc 0 judge $id
	hc 0 judge $id --commit
done
hc 1 judge fails --commit
hc 2 judge unrunnable --commit
hc 0 judge person --commit
hc 0 review person reject --by reviewer --note 'é'
hc 0 review person reject --by reviewer
hc 0 review person approve --by reviewer
hc 1 judge meddles --commit

for change in 'echo 1 >tests/b.txt; echo 2 >tests/c.txt; echo 3 >tests/d.txt; rm tests/é.txt' \
	'chmod +x tests/b.txt' 'cp tests/b.txt stray.txt; ln -sf ../stray.txt tests/b.txt'; do
	restore
	eval "$change"
	hc 1 judge folder --commit
done
restore
echo 'x = 1' >src/more.py
hc 0 judge scope --commit
echo 1 >stray.txt
hc 1 judge scope --commit
restore
printf 'def debug():\n    return undefined\n' >src/fares.py
hc 1 judge sql --commit
restore
printf '# coding: no-such-encoding\n' >src/unreadable.py
hc 2 judge sql --commit
hc 0 replay --all
cp .runtime/verify.db "$output"
