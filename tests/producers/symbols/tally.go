// Has calls that are inlined two deep.
package main

import "os"

func scale(n int) int { return n * n % 1009 }

func weigh(n int) int {
	return scale(n) + scale(n+7)
}

//go:noinline
func tally(limit int) (sum int) {
	for i := 0; i < limit; i++ {
		sum += weigh(i)
	}
	return sum
}

func main() { os.Exit(tally(len(os.Args))) }
