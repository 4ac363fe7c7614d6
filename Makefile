.PHONY: build test bench docs wheels ci

build:
	go build -tags gms_pure_go -o hc ./cli/hc

test:
	go test -tags gms_pure_go ./...

bench:
	go run ./cli/hcbench

docs: build
	./hc schema --format markdown > docs/schema.md

wheels:
	python3 integrations/python/backend/hc_wheels.py

ci:
	.ci/run
