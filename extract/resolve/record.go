package resolve

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/hc/hc/extract/internal/graph"
	"github.com/hc/hc/extract/internal/past"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/project"
)

// RecordStore keeps records between runs.
type RecordStore interface {
	Load(kind, key string) ([]byte, bool)
	Store(kind, key string, value []byte)
	// Stamp returns a number that any change to a file after a moment must alter, or 0.
	Stamp(path string, since time.Time) uint64
}

const recentSuffix = ", recent"

// Reads is what a result rests on.
type Reads = *reads.Set

// Record keeps each file's result of one job, for as long as all that it rests on stays the same. A nil *Record keeps nothing.
type Record struct {
	*Program
	kept     *reads.Record
	job, key string
	// touched holds the files that have one of the words, whose results may thus depend on the earlier state.
	words   []string
	touched map[string]bool
}

// OpenRecord returns nil unless the program has a store for records. The job's name must cover all its options.
func (p *Program) OpenRecord(job string) *Record {
	return p.openRecord(job, disk{Program: p}, p.past.Words())
}

func (p *Program) openRecord(job string, now disk, words []string) *Record {
	if !p.world.Tracked {
		return nil
	}
	in := p.world.Project
	r := &Record{Program: p, job: job, words: words, key: fmt.Sprintf("%q %+v %t", in.Root, in.Config, in.TrustsDeclared())}
	base, _ := p.records.Load(job, r.key)
	recent, _ := p.records.Load(job+recentSuffix, r.key)
	r.kept = reads.Open(base, recent, now, in.IsOverlaid())
	return r
}

// Lookup returns each file's result, or nil where there is none that still holds.
func (r *Record) Lookup(files []project.File) [][]byte {
	if r == nil {
		return make([][]byte, len(files))
	}
	rels := make([]string, len(files))
	for i, file := range files {
		rels[i] = file.Rel
	}
	r.touched = r.mentioning(files, r.words)
	results := r.kept.Lookup(rels)
	for i, file := range files {
		if file.Problem != "" || r.touched[file.Rel] {
			results[i] = nil
		}
	}
	return results
}

func (p *Program) mentioning(files []project.File, words []string) map[string]bool {
	if len(words) == 0 {
		return nil
	}
	mentions := make([]bool, len(files))
	p.world.Workers.Each(len(files), func(i int) {
		text := norm.NFKC.Bytes([]byte(p.world.Project.Project.Text(files[i])))
		mentions[i] = slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	})
	found := map[string]bool{}
	for i, file := range files {
		found[file.Rel] = mentions[i]
	}
	return found
}

// Put keeps the result of a file that was looked up. citesLines says whether it may hold line numbers of other files.
func (r *Record) Put(rel string, result []byte, read Reads, citesLines bool) {
	if r != nil && !r.touched[rel] {
		r.kept.Put(rel, result, read, citesLines)
	}
}

// Save ends the record's use.
func (r *Record) Save() {
	if r == nil {
		return
	}
	in := r.world.Project
	exists := func(rel string) bool {
		path := filepath.Join(in.Root, rel)
		return in.Rel(path) != "" || in.Exists(path)
	}
	data, isBase := r.kept.Save(exists)
	if r.Halted() != nil {
		return
	}
	if isBase {
		r.records.Store(r.job, r.key, data)
		r.records.Store(r.job+recentSuffix, r.key, nil)
	} else if data != nil {
		r.records.Store(r.job+recentSuffix, r.key, data)
	}
}

// keep is a graph.Keep.
func (p *Program) keep(job string, files []project.File, subclasses func(string) uint64, compute func(project.File) []byte) ([][]byte, error) {
	record := p.openRecord(job, disk{p, subclasses}, nil)
	results, read := record.Lookup(files), make([]Reads, len(files))
	err := p.world.Workers.Try(len(files), func(i int) string { return files[i].Rel }, func(i int) {
		if results[i] == nil && p.Halted() == nil {
			read[i] = reads.During(func() { results[i] = compute(files[i]) })
		}
	})
	if err = cmp.Or(p.Halted(), err); err != nil {
		return nil, err
	}
	for i, file := range files {
		if read[i] != nil && file.Problem == "" {
			record.Put(file.Rel, results[i], read[i], false)
		}
	}
	record.Save()
	return results, nil
}

// disk answers a record's questions.
type disk struct {
	*Program
	subclasses func(string) uint64
}

func (d disk) Each(count int, work func(i int)) { d.world.Workers.Each(count, work) }

func (d disk) Stamp(path string) uint64 {
	if in := d.world.Project; !in.Holds(path) {
		in.Note(path)
		return d.records.Stamp(path, d.began)
	}
	return 0
}

func (d disk) Answer(q reads.Question) uint64 {
	switch q.Kind {
	case past.AbsenceFact:
		return d.past.Answer()
	case graph.SubclassesFact:
		return d.subclasses(q.Key)
	default:
		return d.world.Answer(q)
	}
}
