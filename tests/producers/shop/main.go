// A small shop service that answers made-up requests and profiles itself.
package main

import (
	"context"
	"flag"
	"log"
	"math/rand"
	"os"
	"runtime"
	"runtime/pprof"
	"syscall"
	"time"
)

type request struct {
	tenant, endpoint string
	size             int
}

type server struct {
	catalog  []product
	root     *category
	sessions [][]byte
	receipts [][]byte
	index    map[string][]int
}

var tenants = []string{"acme", "acme", "acme", "globex", "globex", "initech", "umbrella"}
var endpoints = []string{"/orders", "/orders", "/search", "/search", "/checkout", "/login", "/menu"}

func (s *server) route(r request) {
	switch r.endpoint {
	case "/orders":
		s.listOrders(r)
	case "/search":
		s.search(r)
	case "/checkout":
		s.checkout(r)
	case "/login":
		s.login(r)
	default:
		s.renderMenu(r)
	}
}

func (s *server) serve(r request) {
	labels := pprof.Labels("tenant", r.tenant, "endpoint", r.endpoint)
	if r.endpoint == "/login" { // nobody is known yet
		labels = pprof.Labels("endpoint", r.endpoint)
	}
	pprof.Do(context.Background(), labels, func(context.Context) { s.route(r) })
}

func cpuUsed() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func create(path string) *os.File {
	file, err := os.Create(path)
	check(err)
	return file
}

func main() {
	name := flag.String("name", "shop", "the profiles are NAME.cpu.pprof and NAME.heap.pprof")
	budget := flag.Duration("cpu", 8*time.Second, "processor time to use")
	flag.IntVar(&ruleDepth, "nesting", 3, "depth of the brackets in the discount rule")
	flag.Parse()

	random := rand.New(rand.NewSource(1))
	s := &server{catalog: newCatalog(random), root: newCategory("shop", 5)}
	cpu := create(*name + ".cpu.pprof")
	check(pprof.StartCPUProfile(cpu))
	for i := 0; cpuUsed() < *budget; i++ {
		r := request{tenants[random.Intn(len(tenants))], endpoints[random.Intn(len(endpoints))], 200}
		if r.tenant == "globex" && r.endpoint == "/search" {
			r.size *= 3
		}
		s.serve(r)
		if i%25 == 0 {
			s.reindex()
		}
	}
	pprof.StopCPUProfile()
	check(cpu.Close())

	runtime.GC()
	heap := create(*name + ".heap.pprof")
	check(pprof.WriteHeapProfile(heap))
	check(heap.Close())
	runtime.KeepAlive(s)
}
