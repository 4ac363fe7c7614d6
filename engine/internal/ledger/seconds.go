package ledger

import (
	"math"
	"time"

	"github.com/hc/hc/engine/internal/canon"
)

// Seconds is a time as the ledger holds it: seconds since 1970.
type Seconds float64

// Now is to the microsecond.
func Now() Seconds { return Seconds(float64(time.Now().UnixMicro()) / 1e6) }

// Time returns it in UTC.
func (s Seconds) Time() time.Time { return time.UnixMicro(int64(math.Round(float64(s) * 1e6))).UTC() }

// String gives it to the minute.
func (s Seconds) String() string { return s.Time().Format("2006-01-02 15:04 UTC") }

// Cell gives it as the SQL tables do.
func (s Seconds) Cell() string { return s.Time().Format(time.DateTime) }

// MarshalJSON keeps it fractional.
func (s Seconds) MarshalJSON() ([]byte, error) { return canon.Float(s).MarshalJSON() }
