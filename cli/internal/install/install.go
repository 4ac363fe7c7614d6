package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	serverName     = "hc"
	honestCodeName = "honestcode"
	// honestCodeServer is the name under which the program is HonestCode's server.
	honestCodeServer = "honestcode-mcp"
)

// serverVariables are those that decide what the server sees. Codex passes on only the ones that its entry lists.
var serverVariables = strings.Fields(`VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYTHONNOUSERSITE PYTHONUSERBASE PYENV_VERSION
	UV_PROJECT_ENVIRONMENT POETRY_CACHE_DIR POETRY_VIRTUALENVS_PATH WORKON_HOME HATCH_DATA_DIR XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME
	HC_CACHE_DIR HC_CACHE_MAX_MB HC_STATE_DIR HONESTCODE_AUTO_DEPS HONESTCODE_MEMORY_MB HONESTCODE_TIMEOUT HONESTCODE_TOOLS`)

// Options says what to install or uninstall.
type Options struct {
	// Project is the project's absolute path.
	Project string
	// Clients is empty for those that are detected, or for all when uninstalling.
	Clients []string
	// User chooses the user's files and not the project's.
	User   bool
	DryRun bool
	// Task is the contract that a stop judges, or "".
	Task string
	// HonestCode registers only a server, under that tool's names and in its files.
	HonestCode bool
}

// Result is what was done to each file.
type Result struct {
	Success bool     `json:"success"`
	DryRun  bool     `json:"dry_run"`
	Command []string `json:"command"`
	// Written lists the files that were changed, and Skipped those that a dry run would change.
	Written   []Outcome `json:"written,omitzero"`
	Skipped   []Outcome `json:"skipped,omitzero"`
	Unchanged []Outcome `json:"unchanged,omitzero"`
	Errors    []Outcome `json:"errors,omitzero"`
	// Copy is nil unless hc runs from a cache, or the copy has lost its last user.
	Copy *Copy `json:"copy,omitzero"`
}

// Outcome is about one file.
type Outcome struct {
	Client     string `json:"client"`
	Path       string `json:"path"`
	WouldWrite bool   `json:"would_write,omitzero"`
	// Removed says that nothing else was in the file.
	Removed bool   `json:"removed,omitzero"`
	Error   string `json:"error,omitzero"`
	// Holds says what belongs in the file: "server", "hooks" or both.
	Holds []string `json:"-"`
}

// ErrNoClient says that there was nothing to install into.
var ErrNoClient = errors.New("found no client; name one with --client " + strings.Join(Clients(), "|"))

// Install registers hc with each client. A file that cannot be changed is left as it is, and listed in Errors.
func (m Machine) Install(opts Options) (*Result, error) {
	if len(opts.Clients) == 0 && !opts.HonestCode {
		if opts.Clients = m.Detect(opts.Project); len(opts.Clients) == 0 {
			return nil, ErrNoClient
		}
	}
	return job{Machine: m, Options: opts}.run()
}

// Uninstall takes out what Install put in.
func (m Machine) Uninstall(opts Options) (*Result, error) {
	return job{Machine: m, Options: opts, removing: true}.run()
}

type job struct {
	Machine
	Options
	removing bool
	// copied says that Program is the lasting copy of one that runs from a cache.
	copied bool
}

func (j job) run() (_ *Result, err error) {
	if info, err := os.Stat(j.Project); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", j.Project)
	}
	result := &Result{DryRun: j.DryRun}
	if !j.removing && isInCache(j.Program) {
		if result.Copy, err = j.makeCopy(); err != nil {
			return nil, err
		}
		j.Program, j.copied = result.Copy.Path, true
	}
	result.Command = j.wanted("").words()
	if !j.HonestCode {
		result.Written, result.Skipped, result.Unchanged, result.Errors = []Outcome{}, []Outcome{}, []Outcome{}, []Outcome{}
	}
	texts := map[file]string{}
	for _, f := range j.chosenFiles() {
		outcome := Outcome{Client: f.client, Path: f.path, Holds: f.holds()}
		text, changed, err := j.change(f, &outcome)
		if err == nil {
			texts[f] = text
		}
		switch {
		case err != nil:
			outcome.Error, outcome.Removed = err.Error(), false
			result.Errors = append(result.Errors, outcome)
		case !changed && j.removing:
		case !changed && !j.HonestCode:
			result.Unchanged = append(result.Unchanged, outcome)
		case j.DryRun:
			outcome.WouldWrite = true
			result.Skipped = append(result.Skipped, outcome)
		default:
			result.Written = append(result.Written, outcome)
		}
	}
	if removed, err := j.trackCopy(texts); err != nil {
		result.Errors = append(result.Errors, Outcome{Client: serverName, Path: j.dataDir(), Error: err.Error()})
	} else if removed && j.copied {
		result.Copy = nil
	} else if removed {
		result.Copy = &Copy{Path: j.copyPath(j.programName()), Removed: true}
	}
	result.Success = len(result.Errors) == 0
	return result, nil
}

func (f file) holds() (parts []string) {
	if f.server {
		parts = append(parts, "server")
	}
	if f.hooks {
		parts = append(parts, "hooks")
	}
	return parts
}

func (j job) chosenFiles() (files []file) {
	clients := j.Clients
	if len(clients) == 0 {
		if clients = Clients(); j.HonestCode {
			clients = []string{Cursor, VSCode, Claude}
		}
	}
	for _, client := range clients {
		project := j.Project
		if j.User || j.HonestCode && client == Claude {
			project = ""
		}
		all := j.files(client, project)
		if j.HonestCode {
			all = []file{{client: client, path: all[0].path, server: true}}
		}
		if all[0].path != "" || !j.removing {
			files = append(files, all...)
		}
	}
	return files
}

func (j job) name() string {
	if j.HonestCode {
		return honestCodeName
	}
	return serverName
}

func (j job) programName() string {
	if j.HonestCode {
		return honestCodeServer
	}
	return serverName
}

// wanted returns the client's entry. A project's files get committed, so they name no path if they need not.
func (j job) wanted(client string) server {
	entry := server{Command: j.Program, Args: []string{"mcp"}}
	switch {
	case j.HonestCode && j.copied:
		entry.Args = []string{}
	case j.HonestCode:
		entry = server{Command: honestCodeServer, Args: []string{}}
	case hasNoProjects(client):
		// It has neither a project nor the shell's PATH.
		entry.Args = append(entry.Args, "--root", j.Project)
	case j.isAlwaysOnPath():
		entry.Command = "hc"
	}
	if client == VSCode || client == Cursor && !j.HonestCode {
		entry.Type = "stdio"
	}
	if client == Codex {
		entry.Variables = serverVariables
	}
	return entry
}

// change returns the text that the file then has, or would have.
func (j job) change(f file, outcome *Outcome) (after string, changed bool, err error) {
	before, exists, err := read(f.path)
	if err != nil || j.removing && isBlank(before) {
		return before, false, err
	}
	receipt, edit := j.loadReceipt(f.path), j.installed
	if j.removing {
		edit = j.uninstalled
	} else if isBlank(before) {
		if receipt = newReceipt(); exists {
			receipt.Blank = &before
		}
	}
	after, err = edit(f, before, receipt)
	if err != nil || after == before {
		return before, false, err
	}
	if j.removing {
		if isBlank(after) && receipt.Blank != nil {
			after = *receipt.Blank
		} else if isBlank(after) && target(f.path) == f.path {
			outcome.Removed = true
		} else if isBlank(after) && !strings.HasSuffix(f.path, ".toml") {
			after = "{}\n" // removing it would break the link
		}
		receipt = newReceipt()
	}
	switch {
	case j.DryRun:
		return after, true, nil
	case outcome.Removed:
		err = os.Remove(f.path)
		if !j.User && !hasNoProjects(f.client) {
			removeEmpty(filepath.Dir(f.path), j.Project)
		}
	default:
		err = write(f.path, after, !j.User && !hasNoProjects(f.client) && filepath.Base(f.path) != ".claude.json")
	}
	if err == nil {
		j.storeReceipt(f.path, receipt)
	}
	return after, true, err
}

func (j job) installed(f file, text string, receipt *receipt) (string, error) {
	s, err := j.parse(f, text, receipt)
	entry := j.wanted(f.client)
	program := entry.Command
	if err == nil && f.server {
		if old, found := s.entry(j.name()); found && !j.HonestCode {
			entry, err = j.merged(old, entry)
		}
		if err == nil {
			text, err = s.withServer(j.name(), &entry)
		}
	}
	if err == nil && f.hooks {
		text, err = s.withHooks(j.hookCommand(program, f.client, j.Task))
	}
	return text, err
}

func (j job) uninstalled(f file, text string, receipt *receipt) (string, error) {
	s, err := j.parse(f, text, receipt)
	if err == nil && f.hooks {
		text, err = s.withoutHooks()
	}
	if err != nil || !f.server {
		return text, err
	}
	entry, found := s.entry(j.name())
	isOurs, _ := j.runs(entry.words(), "mcp")
	root, _ := flagValue(entry.Args, "--root")
	servesAnother := hasNoProjects(f.client) && !j.User && len(j.Clients) == 0 && cmp.Or(root, j.Project) != j.Project
	if !found || !isOurs && !j.HonestCode || servesAnother {
		return text, nil
	}
	return s.withServer(j.name(), nil)
}
