// Usage: post FOLDER NAME TICKS...
//
// Writes FOLDER/KIND/NAME1.pprof and so on, each after that many more ticks. A tick waits on a lock,
// makes garbage, and leaks a goroutine and a buffer.
package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strconv"
	"sync"
	"time"
)

var (
	books   sync.Mutex
	journal []*bytes.Buffer
	page    = make([]byte, 64<<10)
	scratch []byte
)

//go:noinline
func postEntry(done *sync.WaitGroup) {
	books.Lock()
	scratch = make([]byte, 1<<20)
	time.Sleep(time.Millisecond)
	books.Unlock()
	done.Done()
}

//go:noinline
func awaitReceipt(receipt chan int) { <-receipt }

//go:noinline
func idleWorker(jobs chan int) { <-jobs }

//go:noinline
func keepJournal() {
	copied := new(bytes.Buffer)
	copied.Write(page)
	journal = append(journal, copied)
}

func tick() {
	var done sync.WaitGroup
	done.Add(2)
	go postEntry(&done)
	go postEntry(&done)
	go awaitReceipt(make(chan int))
	keepJournal()
	done.Wait()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	runtime.MemProfileRate = 32 << 10
	runtime.SetMutexProfileFraction(1)
	for i := 0; i < 500; i++ {
		go idleWorker(make(chan int))
	}
	for i, argument := range os.Args[3:] {
		ticks, err := strconv.Atoi(argument)
		check(err)
		for ; ticks > 0; ticks-- {
			tick()
		}
		time.Sleep(time.Second)
		runtime.GC()
		for _, kind := range []string{"goroutine", "heap", "mutex"} {
			folder := filepath.Join(os.Args[1], kind)
			check(os.MkdirAll(folder, 0o755))
			file, err := os.Create(fmt.Sprintf("%s/%s%d.pprof", folder, os.Args[2], i+1))
			check(err)
			check(pprof.Lookup(kind).WriteTo(file, 0))
			check(file.Close())
		}
	}
}
