package exact

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// MaxDigits bounds both the significant digits of a number and its exponent.
const MaxDigits = 10000

// Number returns the normal spelling of a JSON number. An integer keeps its digits. A fraction is
// spelled as Python spells a float, with as many digits as it has. Zero has no sign.
func Number(text string) (json.Number, error) {
	unsigned := strings.TrimPrefix(text, "-")
	sign := text[:len(text)-len(unsigned)]
	if IsInteger(json.Number(text)) {
		if len(unsigned) > MaxDigits {
			return "", outOfRange(text)
		} else if unsigned == "0" {
			return "0", nil
		}
		return json.Number(text), nil
	}
	mantissa, power, _ := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	written, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 32)
	exponent := int(written) + len(digits) - len(fraction) - 1 // of the first digit
	if digits = strings.TrimRight(digits, "0"); digits == "" && err == nil {
		return "0.0", nil
	}
	if err != nil || len(digits) > MaxDigits || max(exponent, -exponent) > MaxDigits {
		return "", outOfRange(text)
	}
	return json.Number(sign + spell(digits, exponent)), nil
}

func outOfRange(text string) error {
	return fmt.Errorf("the number %.24s has more than %d digits, or a larger exponent", text, MaxDigits)
}

func spell(digits string, exponent int) string {
	const smallestFloat, largestFloat = -324, 308
	switch {
	case exponent >= 0 && exponent < 16:
		digits += strings.Repeat("0", max(0, exponent+2-len(digits)))
		return digits[:exponent+1] + "." + digits[exponent+1:]
	case exponent < 0 && exponent >= -4:
		return "0." + strings.Repeat("0", -exponent-1) + digits
	case len(digits) == 1 && exponent >= smallestFloat && exponent <= largestFloat:
		return fmt.Sprintf("%se%+03d", digits, exponent)
	}
	return fmt.Sprintf("%s.%se%+03d", digits[:1], cmp.Or(digits[1:], "0"), exponent)
}

// IsInteger reports whether a number is written as an integer: 1 is, and 1.0 is not.
func IsInteger(number json.Number) bool { return !strings.ContainsAny(string(number), ".eE") }

// Rat returns the value of a number that Parse gave, and zero for anything that is no number.
func Rat(number json.Number) *big.Rat {
	if value, ok := new(big.Rat).SetString(string(number)); ok {
		return value
	}
	return new(big.Rat)
}
