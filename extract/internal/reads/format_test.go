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
	const files, results = 30, 20
	random, disk := rand.New(rand.NewPCG(1, 0)), fakeDisk{}
	var keys []string
	for i := range results {
		keys = append(keys, fmt.Sprint(i))
	}
	var data []byte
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
		record := Open(data, disk, false)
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
		if saved := record.Save(keepAll); saved != nil {
			data = saved
		}
	}
}

func FuzzOpen(f *testing.F) {
	record := Open(nil, fakeDisk{}, false)
	record.Put("key", []byte("value"), Of(Fact{Question: Question{Kind: Content, File: "a"}}), true)
	f.Add(record.Save(keepAll))
	f.Fuzz(func(t *testing.T, data []byte) {
		record := Open(data, fakeDisk{}, false)
		record.Lookup([]string{"key"})
		record.Put("new", []byte("value"), nil, false)
		if got := Open(record.Save(keepAll), fakeDisk{}, false).Lookup([]string{"new"}); string(got[0]) != "value" {
			t.Errorf("got %q", got[0])
		}
	})
}
