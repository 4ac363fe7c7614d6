package startup

import (
	"slices"
	"testing"
)

func TestOnlyUnchangedReadOnlyPagesOfTheProgramAreReleased(t *testing.T) {
	const smaps = `1000-2000 r-xp 00000000 fe:00 7   /my bin/hc
Rss:          4 kB
Anonymous:    0 kB
2000-3000 r--p 00001000 fe:00 7   /my bin/hc
Anonymous:   40 kB
3000-4000 rw-p 00002000 fe:00 7   /my bin/hc
Anonymous:    0 kB
4000-5000 r--p 00000000 fe:00 8   /lib/libc.so.6
Anonymous:    0 kB
5000-6000 r--p 00003000 fe:00 7   /my bin/hc
Anonymous:    0 kB
6000-7000 r--p 00000000 00:00 0
Anonymous:    0 kB
`
	got := unchangedMappings([]byte(smaps), "/my bin/hc")
	if want := []mapping{{0x1000, 0x2000}, {0x5000, 0x6000}}; !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
