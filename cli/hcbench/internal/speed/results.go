package speed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// JobCosts holds each tool's cost for one job. The first tool is hc.
type JobCosts struct {
	Job   string  `json:"job"`
	Costs []Cost  `json:"costs"`
	Lead  float64 `json:"lead,omitempty"` // the fastest peer's time over hc's
}

func lead(costs []Cost) float64 {
	if len(costs) < 2 {
		return 0
	}
	fastest := slices.MinFunc(costs[1:], func(a, b Cost) int { return cmp.Compare(a.Millis, b.Millis) })
	return fastest.Millis / costs[0].Millis
}

func (c Cost) String() string { return fmt.Sprintf("%6.0f ms %4.0f MiB", c.Millis, c.PeakMiB) }

// Timings is the result of Trial.Speed.
type Timings struct {
	File string     `json:"file"`
	Runs int        `json:"runs"`
	Jobs []JobCosts `json:"jobs"`
}

// String gives each job a line.
func (t *Timings) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: median time of %d run(s), and peak memory\n", t.File, t.Runs)
	for _, job := range t.Jobs {
		fmt.Fprintf(&out, "%-12s", job.Job)
		for _, cost := range job.Costs {
			fmt.Fprintf(&out, " | %s %s", cost.Tool, cost)
		}
		if job.Lead > 0 {
			fmt.Fprintf(&out, " | lead %.2fx", job.Lead)
		}
		out.WriteString("\n")
	}
	return out.String()
}

// Ratio compares one tool's cost for a job in the large project with that in the small one.
type Ratio struct {
	Job    string  `json:"job"`
	One    Cost    `json:"one"`
	Many   Cost    `json:"many"`
	Time   float64 `json:"time_ratio"`
	Memory float64 `json:"memory_ratio"`
}

func ratios(small, large []JobCosts) []Ratio {
	var all []Ratio
	for j, job := range small {
		for i, one := range job.Costs {
			many := large[j].Costs[i]
			ratio := Ratio{Job: job.Job, One: one, Many: many, Time: many.Millis / one.Millis}
			if one.PeakMiB > 0 {
				ratio.Memory = many.PeakMiB / one.PeakMiB
			}
			all = append(all, ratio)
		}
	}
	return all
}

// Growth is the result of Trial.Scale.
type Growth struct {
	File   string  `json:"file"`
	Runs   int     `json:"runs"`
	Copies int     `json:"copies"`
	Jobs   []Ratio `json:"jobs"`
}

// String gives each job and tool a line.
func (g *Growth) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: median time of %d run(s), and peak memory\n", g.File, g.Runs)
	for _, r := range g.Jobs {
		fmt.Fprintf(&out, "%-12s %-7s | 1 copy %s | %d copies %s | time %.1fx, memory %.1fx\n",
			r.Job, r.One.Tool, r.One, g.Copies, r.Many, r.Time, r.Memory)
	}
	return out.String()
}
