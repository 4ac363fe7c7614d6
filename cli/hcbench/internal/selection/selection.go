// Package selection measures how many tests hc affected saves on a checkout, and how many failing ones it leaves out.
package selection

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/child"
)

//go:embed measure.py
var script []byte

// Config says what to measure. Work is an empty folder, and Results one that keeps pytest's results between runs.
type Config struct {
	HC, Python, Checkout, Work, Results string
	Seed, Mutants                       int
}

// Mutant is one broken definition, and what became of the tests that passed before.
type Mutant struct {
	Mutant  string `json:"mutant"`
	Tests   int    `json:"tests"`
	Failing int    `json:"failing"`
	File    Choice `json:"file"`
	Symbol  Choice `json:"symbol"`
}

// Choice is what one way of selecting did.
type Choice struct {
	Selected int      `json:"selected"`
	LeftOut  []string `json:"left_out"`
}

// Scoreboard is every mutant under which the suite came to an end.
type Scoreboard []Mutant

// Run works in a clone of the checkout's HEAD.
func (c Config) Run(ctx context.Context) (Scoreboard, error) {
	path, clone := filepath.Join(c.Work, "measure.py"), filepath.Join(c.Work, "clone")
	_, err := child.Command{Argv: []string{"git", "clone", "-q", "--", c.Checkout, clone}, Timeout: time.Hour}.Run(ctx)
	if err = errors.Join(err, os.WriteFile(path, script, 0o644), os.MkdirAll(c.Results, 0o755)); err != nil {
		return nil, err
	}
	result, err := child.Command{
		Argv: []string{c.Python, path, c.HC, clone, strconv.Itoa(c.Seed), strconv.Itoa(c.Mutants), c.Results},
		Env:  []string{"HC_CACHE_DIR=" + filepath.Join(c.Work, "cache")}, Timeout: 24 * time.Hour,
	}.Run(ctx)
	var board Scoreboard
	for lines := json.NewDecoder(bytes.NewReader(result.Stdout)); err == nil && lines.More(); {
		board = append(board, Mutant{})
		err = lines.Decode(&board[len(board)-1])
	}
	if err == nil && len(board) == 0 {
		err = errors.New("found nothing to break: the checkout needs Python files in a folder")
	}
	return board, err
}

func (b Scoreboard) String() string {
	var text, misses strings.Builder
	failing, caught := 0, 0
	for _, m := range b {
		failing, caught = failing+m.Failing, caught+min(m.Failing, 1)
	}
	fmt.Fprintf(&text, "%d tests. %d of %d mutants fail some: %d failures in all.\n", b[0].Tests, caught, len(b), failing)
	for _, way := range []string{"file", "symbol"} {
		var shares []float64
		sum, leftOut, mutants := 0.0, 0, 0
		for _, m := range b {
			choice := m.File
			if way == "symbol" {
				choice = m.Symbol
			}
			share := 100 * float64(choice.Selected) / float64(m.Tests)
			shares, sum, leftOut = append(shares, share), sum+share, leftOut+len(choice.LeftOut)
			if len(choice.LeftOut) > 0 {
				mutants++
				fmt.Fprintf(&misses, "By %s, %s: %d of %d left out, such as %s\n", way, m.Mutant, len(choice.LeftOut), m.Failing, choice.LeftOut[0])
			}
		}
		slices.Sort(shares)
		fmt.Fprintf(&text, "By %s: selects a mean of %.0f%% and a median of %.0f%%; leaves out %d failures, of %d mutants.\n",
			way, sum/float64(len(b)), (shares[(len(b)-1)/2]+shares[len(b)/2])/2, leftOut, mutants)
	}
	return text.String() + misses.String()
}
