// Writes each of Go's profiles as text and as protobuf, then crashes if asked to.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"syscall"
	"time"
)

var kept [][]byte

type queue[T any] struct{ items chan T }

//go:noinline
func (q *queue[T]) take() T { return <-q.items }

func nap() { time.Sleep(time.Hour) }

//go:noinline
func descend(depth int) {
	if depth == 0 {
		select {}
	}
	descend(depth - 1)
}

func block(size int) []byte { return make([]byte, size) }

//go:noinline
func cache() {
	for range 300 {
		kept = append(kept, block(20000))
	}
}

//go:noinline
func churn() {
	for range 20000 {
		kept[0] = block(500)
	}
}

//go:noinline
func contend(lock *sync.Mutex, done *sync.WaitGroup) {
	for range 50 {
		lock.Lock()
		time.Sleep(100 * time.Microsecond)
		lock.Unlock()
	}
	done.Done()
}

func write(name, file string, level int) {
	out, err := os.Create(file)
	if err != nil {
		panic(err)
	}
	defer out.Close()
	pprof.Lookup(name).WriteTo(out, level)
}

func main() {
	runtime.MemProfileRate = 65536
	runtime.SetMutexProfileFraction(5)
	runtime.SetBlockProfileRate(1)
	jobs := &queue[int]{make(chan int)}
	pprof.Do(context.Background(), pprof.Labels("tenant", "a \"b\", é\t"), func(context.Context) {
		for range 3 {
			go jobs.take()
		}
	})
	go nap()
	go nap()
	if len(os.Args) > 1 {
		go descend(150)
		time.Sleep(50 * time.Millisecond)
		if os.Args[1] == "quit" {
			syscall.Kill(os.Getpid(), syscall.SIGQUIT)
			time.Sleep(time.Hour)
		}
		panic("out of stock")
	}
	var lock sync.Mutex
	var done sync.WaitGroup
	done.Add(4)
	for range 4 {
		go contend(&lock, &done)
	}
	done.Wait()
	cache()
	churn()
	runtime.GC()
	// Freeze the profiles, so that both forms hold the same data.
	debug.SetGCPercent(-1)
	runtime.SetBlockProfileRate(0)
	for _, name := range []string{"mutex", "block", "heap", "goroutine"} {
		write(name, name+".txt", 1)
		write(name, name+".pb.gz", 0)
	}
	write("threadcreate", "threadcreate.txt", 1)
	write("goroutine", "dump.txt", 2)
}
