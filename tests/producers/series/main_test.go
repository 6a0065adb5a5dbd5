package main

import "testing"

func BenchmarkJournal(b *testing.B) {
	for i := 0; i < b.N; i++ {
		keepJournal()
	}
}
