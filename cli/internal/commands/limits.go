package commands

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hc/hc/engine"
)

// limitFlags adds the flags of a command that runs SQL under limits.
func (a *app) limitFlags(command *cobra.Command) {
	a.options.QueryTimeout, a.options.QueryMemory = engine.DefaultQueryTimeout, engine.DefaultQueryMemory
	command.Flags().Var((*timeLimit)(&a.options.QueryTimeout), "timeout", "stop a query after this long, such as 30s or 5m")
	command.Flags().Var((*memoryLimit)(&a.options.QueryMemory), "max-memory", "stop a query that holds more than this, such as 512MiB or 4GiB")
}

type timeLimit time.Duration

func (t *timeLimit) String() string { return time.Duration(*t).String() }
func (t *timeLimit) Type() string   { return "duration" }

func (t *timeLimit) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("give a time above zero, in seconds or with its unit, such as 30s or 5m")
	}
	*t = timeLimit(limit)
	return nil
}

type memoryLimit int64

func (m *memoryLimit) String() string { return strconv.FormatInt(int64(*m>>20), 10) + "MiB" }
func (m *memoryLimit) Type() string   { return "size" }

func (m *memoryLimit) Set(text string) error {
	text = strings.ToLower(text)
	digits := strings.TrimRight(text, "mgib ")
	count, err := strconv.ParseFloat(digits, 64)
	switch strings.TrimSpace(text[len(digits):]) {
	case "m", "mb", "mib":
	case "g", "gb", "gib":
		count *= 1 << 10
	default:
		count = 0
	}
	if inRange := count >= 1 && count <= 1<<30; err != nil || !inRange {
		return errors.New("give a size of at least 1MiB with its unit, such as 512MiB or 4GiB")
	}
	*m = memoryLimit(count * (1 << 20))
	return nil
}
