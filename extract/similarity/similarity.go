// Package similarity says how alike two names are. It is not for outside use.
package similarity

// Ratio is the Ratcliff-Obershelp ratio, as Python's difflib has it.
func Ratio(a, b []rune) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return 2 * float64(matched(a, b)) / float64(len(a)+len(b))
}

// matched counts the characters in the longest common run, and in those on either side of it.
func matched(a, b []rune) int {
	startA, startB, length := 0, 0, 0
	for i := range a {
		for j := range b {
			run := 0
			for i+run < len(a) && j+run < len(b) && a[i+run] == b[j+run] {
				run++
			}
			if run > length {
				startA, startB, length = i, j, run
			}
		}
	}
	if length == 0 {
		return 0
	}
	return length + matched(a[:startA], b[:startB]) + matched(a[startA+length:], b[startB+length:])
}
