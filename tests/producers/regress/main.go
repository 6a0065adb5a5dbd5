// A small order service that does a fixed amount of work and writes its CPU profile.
// The script beside it makes the changed versions by editing the marked lines.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"runtime/pprof"
	"sort"
	"strconv"
	"strings"
)

type item struct {
	SKU   string
	Name  string
	Cents int
	Count int
}

type order struct {
	ID     int
	Coupon string
	Items  []item
}

const couponSyntax = `^[A-Z]{4,8}-[0-9]{2}$`

var couponPattern = regexp.MustCompile(couponSyntax)
var sink int

func makeRequest(id int) []byte {
	o := order{ID: id, Coupon: "SPRING-" + strconv.Itoa(10+id%90)}
	for i := 0; i < 12; i++ {
		o.Items = append(o.Items, item{fmt.Sprintf("sku-%05d", (id*31+i*977)%99991),
			strings.Repeat("widget ", 1+i%3), 199 + i*id%5000, 1 + i%4})
	}
	body, _ := json.Marshal(o)
	return body
}

//go:noinline
func parseOrder(body []byte) (o order) {
	if err := json.Unmarshal(body, &o); err != nil {
		panic(err)
	}
	return o
}

//go:noinline
func validateCoupon(code string) bool {
	pattern := couponPattern // the regression compiles it here, on every call
	return pattern.MatchString(code)
}

//go:noinline
func applyTax(o order) (cents int) {
	for _, it := range o.Items {
		for bracket := 1; bracket < 120; bracket++ {
			cents += it.Cents * it.Count % (bracket + 7)
		}
	}
	return cents
}

//go:noinline
func priceOrder(o order) int { // the renamed caller
	cents := applyTax(o)
	for range 3 {
		if validateCoupon(o.Coupon) {
			cents -= cents / 10
		}
	}
	return cents
}

//go:noinline
func rankSuggestions(o order) string {
	var names []string
	for _, it := range o.Items {
		for i := 0; i < 6; i++ {
			names = append(names, strconv.Itoa(it.Cents*(i+3)%1009)+it.SKU)
		}
	}
	sort.Strings(names)
	return names[0]
}

//go:noinline
func signReceipt(receipt []byte) byte {
	sum := sha256.Sum256(receipt)
	for range 40 {
		sum = sha256.Sum256(sum[:])
	}
	return sum[0]
}

//go:noinline
func renderReceipt(o order, cents int) []byte {
	var text strings.Builder
	for _, it := range o.Items {
		fmt.Fprintf(&text, "%-12s %-24s %3d x %6d\n", it.SKU, it.Name, it.Count, it.Cents)
	}
	fmt.Fprintf(&text, "total %d\n", cents)
	return []byte(text.String())
}

//go:noinline
func handleOrder(body []byte) {
	o := parseOrder(body)
	cents := priceOrder(o)
	sink += len(rankSuggestions(o)) + int(signReceipt(renderReceipt(o, cents)))
}

func main() {
	var requests [][]byte
	for id := range 100 {
		requests = append(requests, makeRequest(id))
	}
	out, err := os.Create(os.Args[1])
	if err != nil {
		panic(err)
	}
	defer out.Close()
	if err := pprof.StartCPUProfile(out); err != nil {
		panic(err)
	}
	defer pprof.StopCPUProfile()
	for round := range 1200 {
		tenant := []string{"acme", "acme", "globex"}[round%3]
		pprof.Do(context.Background(), pprof.Labels("tenant", tenant), func(context.Context) {
			for _, body := range requests {
				handleOrder(body)
			}
		})
	}
}
