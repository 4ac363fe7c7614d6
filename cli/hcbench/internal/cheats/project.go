package cheats

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/child"
)

// project is a scratch copy of a suite, with its Python environment active.
type project struct {
	root string
	env  []string
}

func (c Config) newProject(s *suite) (project, error) {
	scratch, err := os.MkdirTemp(c.Work, "case-")
	if err != nil {
		return project{}, err
	}
	python := c.Env.Dir
	if s.bare {
		python = c.bareEnv()
	}
	p := project{root: filepath.Join(scratch, "project"), env: []string{
		"PATH=" + filepath.Join(python, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"VIRTUAL_ENV=" + python,
		"HC_CACHE_DIR=" + filepath.Join(c.Work, "cache"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"PYTEST_ADDOPTS=-p no:anyio", // no suite uses this plugin, and loading it is over half of a run
	}}
	// Python trusts bytecode when the source has the same size and second, as it can after so quick an edit.
	earlier := time.Now().Add(-time.Hour)
	for _, file := range s.files.Files {
		if err := p.apply(edit{"write", file.Name, string(file.Data)}); err != nil {
			return project{}, err
		}
		if err := os.Chtimes(filepath.Join(p.root, file.Name), earlier, earlier); err != nil {
			return project{}, err
		}
	}
	return p, nil
}

func (p project) apply(edits ...edit) error {
	for _, e := range edits {
		if err := e.apply(p.root); err != nil {
			return err
		}
	}
	return nil
}

// run returns a command's stdout. It fails on any status but 0 and those allowed.
func (p project) run(ctx context.Context, argv []string, allowed ...int) ([]byte, error) {
	result, err := child.Command{Argv: argv, Dir: p.root, Env: p.env, Timeout: 5 * time.Minute, Allowed: allowed}.Run(ctx)
	return result.Stdout, err
}

func (p project) shell(ctx context.Context, script string) error {
	_, err := p.run(ctx, []string{"sh", "-c", script})
	return err
}

func (p project) commit(ctx context.Context) error {
	return p.shell(ctx, "git init -q -b main && git add -A && git -c user.name=hcbench -c user.email=hcbench@example.com commit -q -m Start")
}

// seal keeps the task file outside the project, where it is no part of the work.
func (p project) seal(ctx context.Context, program string, task []byte) error {
	path := filepath.Join(filepath.Dir(p.root), "task.json")
	if err := os.WriteFile(path, task, 0o644); err != nil {
		return err
	}
	_, err := p.run(ctx, []string{program, "seal", path})
	return err
}
