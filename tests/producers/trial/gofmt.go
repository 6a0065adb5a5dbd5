// Formats two large Go files over and over. See tests/bench/trial/programs.py.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"strconv"
	"strings"
	"syscall"

	"example.org/gofmt/go/format"
	"example.org/gofmt/trial"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func main() {
	kind := must(strconv.Atoi(os.Getenv("TRIAL_KIND")))
	sources := [][]byte{must(os.ReadFile("input/nodes.go.txt")), must(os.ReadFile("input/scanner.go.txt"))}
	if len(os.Args) > 1 {
		check(pprof.StartCPUProfile(must(os.Create(os.Args[1]))))
		defer pprof.StopCPUProfile()
	}
	var times []string
	for _, rate := range strings.Fields(os.Getenv("TRIAL_RATES")) {
		trial.Rate[kind] = must(strconv.ParseFloat(rate, 64))
		start := cpuSeconds()
		for _, source := range sources {
			must(format.Source(source))
		}
		times = append(times, fmt.Sprint(cpuSeconds()-start))
	}
	fmt.Println(strings.Join(times, " "))
}
