.PHONY: build test bench docs ci

build:
	go build -tags gms_pure_go -o hc ./cli/hc

test:
	go test -tags gms_pure_go ./...

bench:
	go run ./cli/hcbench

docs: build
	./hc schema --format markdown > docs/schema.md

ci:
	.ci/run
