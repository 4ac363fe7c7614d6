package probe

import (
	"fmt"
	"os"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/extract/observe"
)

func (r *run) stream(name string) observe.Output {
	if name == "stderr" {
		return r.outcome.Stderr
	}
	return r.outcome.Stdout
}

func (r *run) readProcess(p manifest.Probe) tree {
	truncated := tree{}
	seen := tree{"exit_code": number(r.outcome.ExitCode), "truncated": truncated}
	for _, name := range p.Capture {
		output := r.stream(name)
		isCut := output.Bytes > int64(r.system.CaptureLimitBytes)
		seen[name], truncated[name] = r.head(output.Head, r.system.CaptureLimitBytes), isCut
		if isCut {
			seen[name+"_digest"], seen[name+"_bytes"] = output.Digest, number(output.Bytes)
		}
	}
	return seen
}

// readJSON does not call text past the limit a parse error: two of those would drop the probe, and hide any difference.
func (r *run) readJSON(p manifest.Probe) (tree, error) {
	const leastFileLimit, headBytes = 8 << 20, 200
	output := r.stream(p.Source)
	text := output.Head
	if p.Source == "file" {
		path, info, err := r.locateFile(p.Path)
		if info == nil {
			return tree{"missing": true}, err
		}
		if limit := max(r.system.CaptureLimitBytes, leastFileLimit); info.Size() > int64(limit) {
			return nil, fmt.Errorf("%s has %d bytes, and the limit is %d; raise capture_limit_bytes", p.Path, info.Size(), limit)
		}
		if text, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	} else if output.Bytes > int64(r.system.CaptureLimitBytes) {
		return nil, fmt.Errorf("%s has %d bytes, and capture_limit_bytes is %d", p.Source, output.Bytes, r.system.CaptureLimitBytes)
	}
	value, err := exact.Parse(text)
	if err != nil {
		return tree{"parse_error": r.text(err.Error()), "text_digest": digest(text), "text_head": r.head(text[:min(len(text), headBytes+cutMargin)], headBytes)}, nil
	}
	return tree{"value": r.value("", value)}, nil
}
