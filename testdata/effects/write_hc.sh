#!/bin/sh
# Writes hc-1.db, a store of format 1. Run it in this folder, with an hc that writes that format.
rm -f hc-1.db
run() { hc effect run --store hc-1.db --scope order-1 --action charge --target "$1" --approve -- sh -c "$2"; }
run done 'echo paid'
run failed 'printf "\377"; exit 3'
run crashed 'kill -9 $$'
exit 0
