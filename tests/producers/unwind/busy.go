// Sorts in two goroutines.
package main

import (
	"sort"
	"strconv"
	"sync"
)

func work(done *sync.WaitGroup) {
	defer done.Done()
	for round := 0; round < 300; round++ {
		words := make([]string, 2000)
		for i := range words {
			words[i] = strconv.Itoa(i * 7919 % 2003)
		}
		sort.Slice(words, func(a, b int) bool { return words[a] < words[b] })
	}
}

func main() {
	var done sync.WaitGroup
	done.Add(2)
	go work(&done)
	go work(&done)
	done.Wait()
}
