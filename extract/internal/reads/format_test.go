package reads

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// fakeDisk has each file's content, which also answers every question about that file.
type fakeDisk map[string]uint64

func (fakeDisk) Stamp(string) uint64        { return 0 }
func (d fakeDisk) Answer(q Question) uint64 { return d[q.File] }

func (fakeDisk) Each(count int, work func(int)) {
	for i := range count {
		work(i)
	}
}

func keepAll(string) bool { return true }

// Results rest on files through random unions. After any changes and saves, just those with a changed file are gone.
func TestAResultHoldsUntilOneOfItsFilesChanges(t *testing.T) {
	const files, results = 100, 60
	random, disk := rand.New(rand.NewPCG(1, 0)), fakeDisk{}
	var keys []string
	for i := range results {
		keys = append(keys, fmt.Sprint(i))
	}
	var base, recent []byte
	restsOn := make([][]string, results)
	for round := range 200 {
		changed := fmt.Sprint(random.IntN(files))
		disk[changed] = uint64(round + 1)
		var sets []*Set
		for i := range files {
			sets = append(sets, Of(Fact{Question: Question{Kind: Content, File: fmt.Sprint(i)}, Content: disk[fmt.Sprint(i)]}))
		}
		for range files {
			sets = append(sets, Union(sets[random.IntN(len(sets))], sets[random.IntN(len(sets))]))
		}
		record := Open(base, recent, disk, false)
		for i, value := range record.Lookup(keys) {
			if want := round > 0 && !slices.Contains(restsOn[i], changed); (value != nil) != want || want && string(value) != keys[i] {
				t.Fatalf("round %d: result %d rests on %v, %s changed, and it is %q", round, i, restsOn[i], changed, value)
			} else if !want {
				set := Union(sets[random.IntN(len(sets))], sets[random.IntN(len(sets))])
				restsOn[i] = nil
				set.Facts(func(f *Fact) { restsOn[i] = append(restsOn[i], f.File) })
				record.Put(keys[i], []byte(keys[i]), set, false)
			}
		}
		if saved, isBase := record.Save(keepAll); isBase {
			base, recent = saved, nil
		} else if saved != nil {
			recent = saved
		}
	}
}

func FuzzOpen(f *testing.F) {
	record := Open(nil, nil, fakeDisk{}, false)
	record.Put("key", []byte("value"), Of(Fact{Question: Question{Kind: Content, File: "a"}}), true)
	seed, _ := record.Save(keepAll)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		record := Open(seed, data, fakeDisk{}, false)
		record.Lookup([]string{"key"})
		record.Put("new", []byte("value"), nil, false)
		saved, _ := record.Save(keepAll)
		if got := Open(saved, nil, fakeDisk{}, false).Lookup([]string{"new"}); string(got[0]) != "value" {
			t.Errorf("got %q", got[0])
		}
	})
}
