package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/child"
	"github.com/hc/hc/cli/hcbench/internal/corpus"
)

// Files of the checkout.
const (
	packagesFile = ".ci/packages.txt"
	baselineFile = ".ci/baseline.json"
)

// bench is the state of one run of hcbench.
type bench struct {
	options
	stdout, stderr io.Writer

	work     string
	env      corpus.Env
	tools    []checker.Checker // hc, then the peers
	sections map[string]any    // the results, when they are to be printed as JSON
}

func (b *bench) notify(format string, args ...any) {
	_, _ = fmt.Fprintf(b.stderr, "hcbench: "+format+"\n", args...)
}

func (b *bench) setUp(ctx context.Context) error {
	var peers []checker.Peer
	for _, name := range b.peers {
		peer, err := checker.FindPeer(name)
		if err != nil {
			return err
		}
		peers = append(peers, peer)
	}
	if err := b.openEnv(ctx); err != nil {
		return err
	}
	if err := b.makeWorkFolder(); err != nil {
		return err
	}
	var err error
	if b.hc, err = b.findHC(ctx); err != nil {
		return err
	}
	b.addTool(checker.NewHC(b.hc, b.env))
	for _, peer := range peers {
		if err := b.addPeer(ctx, peer); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) addTool(tool checker.Checker) {
	tool.Timeout = b.timeout
	b.tools = append(b.tools, tool)
}

func (b *bench) addPeer(ctx context.Context, peer checker.Peer) error {
	dir := b.peersDir
	if dir == "" {
		installer, err := b.installer()
		if err != nil {
			return err
		}
		if dir, err = peer.Install(ctx, installer, b.env.Python()); err != nil {
			return err
		}
	}
	tool, err := peer.In(dir, b.env)
	if err == nil {
		b.addTool(tool)
	}
	return err
}

func (b *bench) makeWorkFolder() (err error) {
	if b.work, err = os.MkdirTemp("", "hcbench-"); err != nil {
		return err
	}
	// Pyright names files by their real paths.
	real, err := filepath.EvalSymlinks(b.work)
	if err == nil {
		b.work, err = filepath.Abs(real)
	}
	return err
}

func (b *bench) cleanUp() error {
	if b.keep && b.work != "" {
		b.notify("the projects are in %s", b.work)
		return nil
	}
	return os.RemoveAll(b.work)
}

func (b *bench) installer() (corpus.Installer, error) {
	cache, err := os.UserCacheDir()
	return corpus.Installer{Home: filepath.Join(cache, "hcbench"), Notify: b.notify}, err
}

func (b *bench) openEnv(ctx context.Context) (err error) {
	if b.envDir != "" {
		b.env, err = corpus.Open(b.envDir)
		return err
	}
	path, err := inCheckout(packagesFile)
	if err != nil {
		return err
	}
	pins, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	installer, err := b.installer()
	if err != nil {
		return err
	}
	b.env, err = installer.Install(ctx, "packages", strings.Fields(string(pins)))
	return err
}

func (b *bench) findHC(ctx context.Context) (string, error) {
	if b.hc != "" {
		return findProgram("--hc", b.hc)
	}
	source, err := inCheckout("cli/hc")
	if err != nil {
		return "", err
	}
	b.notify("building hc")
	program := filepath.Join(b.work, "hc")
	argv := []string{"go", "build", "-tags", "gms_pure_go", "-o", program, "."}
	_, err = child.Command{Argv: argv, Dir: source, Timeout: 20 * time.Minute}.Run(ctx)
	return program, err
}

func findProgram(flag, name string) (string, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s: %w", flag, err)
	}
	return filepath.Abs(program)
}

// inCheckout returns the full name of a path in the checkout that holds the working directory.
func inCheckout(path string) (string, error) {
	dir, err := os.Getwd()
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, packagesFile)); err == nil {
			return filepath.Join(dir, path), nil
		}
		if dir == filepath.Dir(dir) {
			err = errors.New("the working directory is not in a checkout of hc")
		}
	}
	return "", fmt.Errorf("looking for %s: %w", path, err)
}
