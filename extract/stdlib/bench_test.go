package stdlib

import "testing"

// BenchmarkFirstUse includes decoding, which is what a short-lived process pays.
func BenchmarkFirstUse(b *testing.B) {
	for _, c := range []struct {
		name string
		use  func()
	}{
		{"HasModule", func() { HasModule("os.path", 12) }},
		{"Declarations", func() { Declarations("builtins", 12) }},
		{"Versions", func() { Versions("unittest", "TestCase.assertEquals") }},
		{"Spelled", func() { Spelled("refresh_token") }},
		{"Definers", func() { Definers("__init__") }},
		{"Subclasses", func() { Subclasses("builtins:object") }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				inflated.Clear()
				c.use()
			}
		})
	}
}
