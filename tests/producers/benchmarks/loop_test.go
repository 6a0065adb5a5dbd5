//go:build go1.24

package rounds

import "testing"

func BenchmarkLoop(b *testing.B) {
	sink = prepare() + prepare() + prepare() + prepare()
	for b.Loop() {
		sink = checksum(70000)
	}
}
