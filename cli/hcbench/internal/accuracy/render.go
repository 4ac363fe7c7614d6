package accuracy

import (
	"fmt"
	"strings"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/plant"
)

// String lays the scores out as a table.
func (b *Scoreboard) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %d lines, %d inventions, seed %s\n", strings.Join(b.Packages, ","), b.Lines, b.Inventions, b.Seed)
	fmt.Fprintf(&out, "%-10s %7s %7s %7s", "tool", "caught", "alarms", "absent")
	for _, kind := range plant.Kinds() {
		fmt.Fprintf(&out, " %9s", kind)
	}
	out.WriteString("  version\n")
	for _, row := range b.Rows {
		fmt.Fprintf(&out, "%-10s %7s %7d %7d", row.Name, percent(row.Caught, b.Inventions, 1), row.AlarmCount, row.Absent)
		for _, kind := range plant.Kinds() {
			fmt.Fprintf(&out, " %9s", percent(row.CaughtByKind[kind], b.InventionsByKind[kind], 0))
		}
		fmt.Fprintf(&out, "  %s\n", row.Version)
	}
	return out.String()
}

func percent(part, whole, decimals int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.*f%%", decimals, 100*float64(part)/float64(whole))
}

// Entry is an alarm or a miss.
type Entry struct {
	Row string `json:"row"`
	plant.Place
	Kind string `json:"kind,omitempty"` // of a miss
	Text string `json:"text"`           // an alarm's message, or the line that was missed
}

// Listing is a list of alarms or of misses.
type Listing []Entry

// String gives each entry a line.
func (l Listing) String() string {
	var out strings.Builder
	for _, entry := range l {
		label := strings.TrimSpace(entry.Row + " " + entry.Kind)
		fmt.Fprintf(&out, "%s: %s: %s\n", label, entry.Place, strings.Join(strings.Fields(entry.Text), " "))
	}
	return out.String()
}

// ListAlarms lists the alarms of every row.
func (b *Scoreboard) ListAlarms() Listing {
	listing := Listing{}
	for _, row := range b.Rows {
		for _, alarm := range row.Alarms {
			listing = append(listing, Entry{Row: row.Name, Place: alarm.Place, Text: alarm.Message})
		}
	}
	return listing
}

// ListMisses lists the inventions that row hc missed.
func (b *Scoreboard) ListMisses() Listing {
	listing := Listing{}
	for _, miss := range b.row(checker.HC).Misses {
		listing = append(listing, Entry{Row: checker.HC, Place: miss.Place, Kind: miss.Kind, Text: miss.Source})
	}
	return listing
}
