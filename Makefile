.PHONY: build test docs ci

build:
	go build -tags gms_pure_go -o hc ./cli/hc

test:
	go test -tags gms_pure_go ./...

docs: build
	./hc schema --format markdown > docs/schema.md

ci:
	.ci/run
