//go:build unix

package cache

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

const childFiles = 200

// TestMain makes the test binary double as a process that uses the cache.
func TestMain(m *testing.M) {
	role := os.Getenv("CACHE_TEST_ROLE")
	if role == "" {
		os.Exit(m.Run())
	}
	if err := child(role, os.Getenv("CACHE_TEST_GROUP")); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func child(role, group string) error {
	paths := groupPaths(group, childFiles)
	for round := 0; role == "endless" || round < 15; round++ {
		c := openLater(os.Getenv("HC_CACHE_DIR"))
		switch role {
		case "sharing": // overlapping subsets keep replacing the pack and the delta; trims run too
			c.limit = 1 << 20
			paths = groupPaths(group, 1+(os.Getpid()*31+round*67)%childFiles)
			value := bytes.Repeat([]byte{byte(round)}, 50_000)
			c.Store("round", fmt.Sprint(round), value)
			if got, ok := c.Load("round", fmt.Sprint(round)); ok && !bytes.Equal(got, value) {
				return fmt.Errorf("wrong blob in round %d", round)
			}
		case "endless":
			_ = os.Remove(c.pathOf(group, packExtension))
		}
		if err := compare(paths, c.Summaries(group, paths, 2, digest)); err != nil {
			return err
		}
		c.Close()
	}
	return nil
}

func childCommand(t *testing.T, role, dir, group string) *exec.Cmd {
	program, err := os.Executable()
	must(t, err)
	command := exec.CommandContext(t.Context(), program)
	command.Env = append(os.Environ(), "CACHE_TEST_ROLE="+role, "HC_CACHE_DIR="+dir, "CACHE_TEST_GROUP="+group)
	command.Stdout, command.Stderr = t.Output(), t.Output()
	return command
}

func TestEightProcessesShareACache(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, childFiles)
	var children []*exec.Cmd
	for range 8 {
		command := childCommand(t, "sharing", dir, group)
		must(t, command.Start())
		children = append(children, command)
	}
	for _, command := range children {
		if err := command.Wait(); err != nil {
			t.Error(err)
		}
	}
	must(t, childCommand(t, "plain", dir, group).Run())
	expectSummarised(t, 0, openAt(dir), group, paths)
}

func TestProcessKilledMidWrite(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, childFiles)
	unfinished := func() bool {
		found, _ := filepath.Glob(filepath.Join(openAt(dir).store(), "*"+temporaryExtension))
		return len(found) > 0
	}
	for deadline := time.Now().Add(time.Minute); !unfinished(); {
		if time.Now().After(deadline) {
			t.Fatal("no kill landed inside a write")
		}
		command := childCommand(t, "endless", dir, group)
		must(t, command.Start())
		for !unfinished() && time.Now().Before(deadline) {
			continue
		}
		must(t, command.Process.Kill())
		_ = command.Wait()
		run(t, openAt(dir), group, paths)
	}
	expectSummarised(t, 0, openAt(dir), group, paths)
}

func TestReadOnlyCache(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, childFiles)
	c := openAt(dir)
	run(t, c, group, paths)
	writeFile(t, paths[0], "edited")
	for _, file := range c.storedFiles("") {
		must(t, os.Chmod(file.path, 0o444))
	}
	must(t, os.Chmod(c.store(), 0o555))
	t.Cleanup(func() { must(t, os.Chmod(c.store(), 0o700)) })

	command := childCommand(t, "plain", dir, group)
	if os.Getuid() == 0 { // modes do not bind the superuser
		program, err := os.ReadFile(command.Path)
		must(t, err)
		command.Path, command.Dir = filepath.Join(dir, "child"), dir
		must(t, os.WriteFile(command.Path, program, 0o755))
		must(t, os.Chmod(filepath.Dir(dir), 0o755))
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	must(t, command.Run())
	if files := c.storedFiles(""); len(files) != 1 {
		t.Errorf("the read-only cache now holds %v", files)
	}
}

func TestFIFOsNeverBlock(t *testing.T) {
	c := openAt(t.TempDir())
	group, paths := newGroup(t, 2)
	must(t, os.Remove(paths[1]))
	must(t, os.MkdirAll(c.store(), 0o700))
	for _, path := range []string{paths[1], c.pathOf(group, packExtension), c.tallyPath()} {
		must(t, syscall.Mkfifo(path, 0o600))
	}
	if got := c.Summaries(group, paths, 1, digest); got[0] == nil || got[1] != nil {
		t.Errorf("summaries have %d and %d bytes", len(got[0]), len(got[1]))
	}
	c.Close()
}
