// Profiles itself into the file that it is given.
package main

import (
	"os"
	"runtime/pprof"
	"syscall"
)

var sink int

func mix(x int) int { return x % 999983 * 7919 }

//go:noinline
func digest(n int) {
	for i := 0; i < n; i++ {
		sink += mix(sink + i)
	}
}

func main() {
	out, _ := os.Create(os.Args[1])
	pprof.StartCPUProfile(out)
	for usage := (syscall.Rusage{}); usage.Utime.Nano() < 300e6; syscall.Getrusage(0, &usage) {
		digest(1000000)
	}
	pprof.StopCPUProfile()
}
