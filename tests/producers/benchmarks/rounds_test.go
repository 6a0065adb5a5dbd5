// Benchmarks of the forms that make a count of operations hard to find. SLOW=1 doubles the work
// of checksum and the allocation of buffers.
package rounds

import (
	"fmt"
	"os"
	"testing"
	"time"
)

var factor = 1 + len(os.Getenv("SLOW"))
var sink uint64
var kept []byte

//go:noinline
func spin(n int) (x uint64) {
	for i := 0; i < n; i++ {
		x = x*6364136223846793005 + 1
	}
	return x
}

func checksum(n int) uint64 { return spin(n * factor) }
func steady(n int) uint64   { return spin(n) }
func prepare() uint64       { return spin(80000000) }

func buffers() {
	for i := 0; i < 4*factor; i++ {
		kept = make([]byte, 1024)
	}
}

func BenchmarkChecksum(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = checksum(70000)
	}
}

func BenchmarkSteady(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = steady(100000)
	}
}

func BenchmarkTiny(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = checksum(100)
	}
}

func BenchmarkPrepared(b *testing.B) {
	sink = prepare()
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		sink = checksum(70000)
	}
}

func BenchmarkParallel(b *testing.B) {
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			checksum(70000)
		}
	})
}

func BenchmarkSleepy(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sink = checksum(1000000)
		time.Sleep(2 * time.Millisecond)
	}
}

func BenchmarkBuffers(b *testing.B) {
	for i := 0; i < b.N; i++ {
		buffers()
	}
}

func BenchmarkSizes(b *testing.B) {
	for _, size := range []int{1000, 100000} {
		b.Run(fmt.Sprint("size=", size), func(b *testing.B) {
			for i := 0; i < b.N; i++ {
				sink = checksum(size)
			}
		})
	}
}

func BenchmarkPair(b *testing.B) {
	b.Run("steady", func(b *testing.B) {
		for i := 0; i < b.N; i++ {
			sink = steady(100000)
		}
	})
	b.Run("checksum", func(b *testing.B) {
		for i := 0; i < b.N; i++ {
			sink = checksum(70000)
		}
	})
}
