package samples

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/cli/hcbench/internal/checker"
)

// Row is one tool's score. The row "samples" holds the totals.
type Row struct {
	Tool string `json:"tool"`
	// Alarms counts the working programs that got a report.
	Alarms int `json:"alarms"`
	// Caught counts crashes by class, and as "core" and "all".
	Caught map[string]int `json:"caught"`
}

// Scoreboard has the totals, and then the tools' rows.
type Scoreboard []Row

// NewScoreboard counts the samples.
func NewScoreboard(samples []Sample) Scoreboard {
	return Scoreboard{count("samples", samples, func(Sample) bool { return true })}
}

// With adds a tool's two rows: what it reports by default or as an absence, and then all that it reports.
func (b Scoreboard) With(tool string, samples []Sample, reports []checker.Report) Scoreboard {
	byFile := map[string][]checker.Report{}
	for _, report := range reports {
		byFile[path.Clean(report.File)] = append(byFile[path.Clean(report.File)], report)
	}
	syntax := regexp.MustCompile(`^SyntaxError: |\[(invalid-syntax|parse-error|syntax)\]|syntax-error`)
	hits := func(all bool) func(Sample) bool {
		return func(s Sample) bool {
			return slices.ContainsFunc(byFile[s.file], func(r checker.Report) bool {
				isSyntax := r.Syntax || syntax.MatchString(r.Message)
				switch {
				case !all && (r.Likely || !r.Alarm && !isSyntax):
					return false
				case s.Class == "syntax":
					return isSyntax
				}
				return s.Class == "" || s.statement[0] <= r.Line && r.Line <= s.statement[1]
			})
		}
	}
	wide := tool + "/all"
	if tool == checker.HC {
		wide = checker.HCLikely
	}
	return append(b, count(tool, samples, hits(false)), count(wide, samples, hits(true)))
}

func count(tool string, samples []Sample, hit func(Sample) bool) Row {
	row := Row{Tool: tool, Caught: map[string]int{}}
	for _, s := range samples {
		switch {
		case !hit(s):
		case s.Class == "":
			row.Alarms++
		default:
			row.Caught[s.Class]++
			if row.Caught["all"]++; slices.Contains(classes[:4], s.Class) {
				row.Caught["core"]++
			}
		}
	}
	return row
}

func (b Scoreboard) String() string {
	var text strings.Builder
	columns := append([]string{"core", "all"}, classes...)
	line := func(tool string, alarms any, cell func(column string) any) {
		fmt.Fprintf(&text, "%-12s%7v", tool, alarms)
		for _, column := range columns {
			fmt.Fprintf(&text, "%10v", cell(column))
		}
		text.WriteByte('\n')
	}
	line("", "alarms", func(column string) any { return column })
	for i, row := range b {
		line(row.Tool, row.Alarms, func(column string) any {
			switch total := b[0].Caught[column]; {
			case i == 0:
				return total
			case total == 0:
				return "-"
			default:
				return fmt.Sprintf("%.1f%%", 100*float64(row.Caught[column])/float64(total))
			}
		})
	}
	return text.String()
}
