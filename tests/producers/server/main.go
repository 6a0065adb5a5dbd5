// A server with net/http/pprof at the address given. It keeps one core a little busy, and each
// request for /leak holds on to 8 MiB.
package main

import (
	"log"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"
	"time"
)

var held [][]byte

func leak(http.ResponseWriter, *http.Request) {
	held = append(held, make([]byte, 8<<20))
	// A heap profile is as of the collection before last.
	runtime.GC()
	runtime.GC()
}

//go:noinline
func spin() {
	for start := time.Now(); time.Since(start) < 30*time.Millisecond; {
	}
}

func main() {
	runtime.MemProfileRate = 1
	go func() {
		for {
			spin()
			time.Sleep(30 * time.Millisecond)
		}
	}()
	http.HandleFunc("/leak", leak)
	http.HandleFunc("/quit", func(http.ResponseWriter, *http.Request) { os.Exit(0) })
	log.Fatal(http.ListenAndServe(os.Args[1], nil))
}
