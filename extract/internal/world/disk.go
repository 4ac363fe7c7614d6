package world

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/project"
)

// Project is a project whose answers are noted as facts. Checking may use only the methods that are declared here,
// and those that read nothing; TestCheckingReadsOnlyWhatIsTracked holds it to that.
type Project struct {
	*project.Project

	world    *World
	answers  memo.Table[reads.Question, any]
	contents memo.Table[string, uint64]
	folders  func() map[string][]string
	rels     func() map[string]string
}

// Env is an environment whose answers are noted as facts.
type Env struct {
	*project.Environment

	project *Project
	// file is one that runs on it, by which a later run finds it again.
	file string
}

// ask answers a question once, and notes that as a fact.
func ask[T any](p *Project, kind reads.Kind, key ...string) T {
	q := reads.Question{Kind: kind, Key: strings.Join(key, "\x00")}
	return (*p.answers.Get(q, func() (answer *any) {
		reads.Apart(func() { answer = new(p.answer(kind, key)) })
		reads.Note(reads.Of(reads.Fact{Question: q, Digest: func() uint64 { return digestOf(*answer) }}))
		return answer
	})).(T)
}

// found is an answer that may be absent.
type found[T any] struct {
	Value T
	OK    bool
}

func foundIf[T any](value T, ok bool) found[T] { return found[T]{value, ok} }

// inEnv is an answer about one environment.
type inEnv[T any] struct {
	Prefix string
	found[T]
}

func (p *Project) answer(kind reads.Kind, key []string) any {
	raw, first := p.Project, key[0]
	switch kind {
	case "locate":
		return foundIf(raw.Locate(key[1:], first))
	case "context":
		return raw.Context(first)
	case "fallbacks":
		return raw.Context(first).Fallbacks()
	case "module name":
		return raw.ModuleName(first)
	case "modules in":
		return raw.ModulesIn(key[1:])
	case "package files":
		return raw.PackageFiles(key[1:])
	case "package":
		return p.world.indexOfPackage(key[1:])
	case "exists":
		return raw.Exists(first)
	case "names":
		names, err := raw.Names(first)
		return listing{names, err}
	case "declared":
		return raw.Declared(first, raw.Text(project.File{Path: first}))
	case "uninstalled":
		return raw.Uninstalled(key)
	case "shares name":
		return raw.SharesName(first, key[1])
	case "template folders":
		return raw.TemplateFolders()
	case "other files":
		return raw.OtherFiles()
	case "folders with":
		return p.folders()[first]
	case "rel":
		return p.rels()[first]
	case "excluded":
		return raw.IsExcluded(first)
	case "users":
		return p.world.findUsers(first)
	case "binary":
		return readCompiled(first)
	}
	switch env := raw.Context(first).Env; {
	case env == nil:
		return nil
	case kind == "owner":
		return inEnv[project.Distribution]{env.Prefix, foundIf(env.Owner(key[1]))}
	case kind == "editable":
		return inEnv[string]{env.Prefix, foundIf(env.Editable(key[1]))}
	default:
		return inEnv[[]string]{env.Prefix, foundIf(env.PytestPlugins(), true)}
	}
}

type listing struct {
	Names []string
	Err   error
}

func digestOf(answer any) uint64 {
	switch value := answer.(type) {
	case []byte:
		return xxhash.Sum64(value)
	case interface{ Digest() uint64 }:
		return value.Digest()
	case *project.Context:
		if answer = []any{value.Roots, value.MinMinor}; value.Env != nil {
			answer = []any{answer, value.Env.Prefix, value.Env.Minor, value.Env.SitePaths}
		}
	}
	return xxhash.Sum64(fmt.Appendf(nil, "%q", answer))
}

// anyFileIn stands for each file of a folder, where they all get the same answer. No file has such a name.
func anyFileIn(dir string) string { return dir + string(filepath.Separator) + "\x01" }

func (p *Project) Locate(dirs []string, name string) (project.Location, bool) {
	at := ask[found[project.Location]](p, "locate", append([]string{name}, dirs...)...)
	return at.Value, at.OK
}

func (p *Project) Context(path string) *project.Context {
	return ask[*project.Context](p, "context", anyFileIn(filepath.Dir(path)))
}

// Fallbacks is that of a file's context.
func (p *Project) Fallbacks(path string) []string {
	return ask[[]string](p, "fallbacks", anyFileIn(filepath.Dir(path)))
}

func (p *Project) ModuleName(path string) string { return ask[string](p, "module name", path) }

func (p *Project) ModulesIn(dirs []string) []string {
	names := ask[[]string](p, "modules in", append([]string{""}, dirs...)...)
	return names[:len(names):len(names)]
}

func (p *Project) PackageFiles(dirs []string) []string {
	return ask[[]string](p, "package files", append([]string{""}, dirs...)...)
}

func (p *Project) Exists(path string) bool { return ask[bool](p, "exists", path) }

func (p *Project) Names(dir string) ([]string, error) {
	folder := ask[listing](p, "names", dir)
	return folder.Names, folder.Err
}

func (p *Project) SharesName(importer, dir string) bool {
	return ask[bool](p, "shares name", anyFileIn(filepath.Dir(importer)), dir)
}

func (p *Project) TemplateFolders() []string {
	dirs := ask[[]string](p, "template folders", "")
	return dirs[:len(dirs):len(dirs)]
}

func (p *Project) OtherFiles() []project.File { return ask[[]project.File](p, "other files", "") }

// declarer returns a file's own path if it may declare dependencies itself.
func declarer(f *File) string {
	if f.IsNotebook() || f.File != nil && f.Mentions("/// script") {
		return f.Path
	}
	return anyFileIn(filepath.Dir(f.Path))
}

// DeclaredFor returns the dependencies of a file.
func (p *Project) DeclaredFor(f *File) *project.Dependencies {
	return ask[*project.Dependencies](p, "declared", declarer(f))
}

// UninstalledFor returns those that are not installed.
func (p *Project) UninstalledFor(f *File) []string {
	return ask[[]string](p, "uninstalled", declarer(f))
}

func (p *Project) IsExcluded(path string) bool { return ask[bool](p, "excluded", path) }

// Rel returns a file's name in the tables, or "" if it is not one of the project's.
func (p *Project) Rel(path string) string { return ask[string](p, "rel", path) }

func (p *Project) findRels() map[string]string {
	rels := map[string]string{}
	for _, file := range p.Files() {
		rels[file.Path] = file.Rel
	}
	return rels
}

// FoldersWith returns the project's folders that hold a module or folder of this name.
func (p *Project) FoldersWith(name string) []string { return ask[[]string](p, "folders with", name) }

func (p *Project) findFolders() map[string][]string {
	folders, seen := map[string][]string{}, map[string]bool{}
	for _, file := range p.Files() {
		if notebook.IsName(file.Rel) {
			continue
		}
		for entry := strings.TrimSuffix(file.Rel, path.Ext(file.Rel)); entry != "." && entry != "/" && !seen[entry]; entry = path.Dir(entry) {
			seen[entry] = true
			folders[path.Base(entry)] = append(folders[path.Base(entry)], path.Dir(entry))
		}
	}
	return folders
}

func contentDigest(src []byte, err error) uint64 {
	if err != nil {
		return xxhash.Sum64String(err.Error()) + 1
	}
	return xxhash.Sum64(src)
}

// noteContent comes before the read, so that a write in between leaves a fact that does not hold.
func (p *Project) noteContent(path string) uint64 {
	if !p.world.Tracked {
		return 0
	}
	return *p.contents.Get(path, func() *uint64 {
		digest := contentDigest(p.Project.Read(path))
		reads.Note(reads.Of(reads.Fact{Question: reads.Question{Kind: reads.Content, File: path}, Content: digest}))
		return &digest
	})
}

func (p *Project) Read(path string) ([]byte, error) {
	p.noteContent(path)
	return p.Project.Read(path)
}

func (p *Project) ReadText(path string) (string, error) {
	p.noteContent(path)
	return p.Project.ReadText(path)
}

func (p *Project) Text(file project.File) string {
	p.noteContent(file.Path)
	return p.Project.Text(file)
}

func (e *Env) Owner(top string) (project.Distribution, bool) {
	owner := ask[inEnv[project.Distribution]](e.project, "owner", e.file, top)
	return owner.Value, owner.OK
}

func (e *Env) Editable(top string) (dir string, ok bool) {
	at := ask[inEnv[string]](e.project, "editable", e.file, top)
	return at.Value, at.OK
}

func (e *Env) PytestPlugins() []string {
	return ask[inEnv[[]string]](e.project, "pytest plugins", e.file).Value
}

// Answer puts a question of an earlier run again, and returns the digest of the answer.
func (w *World) Answer(q reads.Question) uint64 {
	switch {
	case q.Kind == reads.Content:
		return w.Project.noteContent(q.File)
	case q.File != "":
		if f := w.File(q.File); f.parts != nil && f.content == w.Project.noteContent(q.File) {
			return f.digestOf(q.Kind, q.Key)
		}
		return 0
	case strings.HasPrefix(string(q.Kind), "index"):
		return w.ProjectIndex().Answer(q)
	}
	return digestOf(w.Project.answer(q.Kind, strings.Split(q.Key, "\x00")))
}
