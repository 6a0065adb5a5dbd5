package main

import (
	"fmt"
	"html"
	"math/rand"
	"regexp"
	"sort"
	"strings"
)

type product struct {
	SKU    string   `json:"sku"`
	Title  string   `json:"title"`
	Price  float64  `json:"price"`
	Rating float64  `json:"rating"`
	Tags   []string `json:"tags"`
}

type category struct {
	name     string
	children []*category
}

var words = strings.Fields("red steel compact wireless oak travel kettle lamp chair boots camera tent")
var wanted = regexp.MustCompile(`(?i)(steel|oak|wireless) \w+ (kettle|lamp|chair|tent)`)

func newCatalog(random *rand.Rand) []product {
	catalog := make([]product, 20000)
	for i := range catalog {
		title := make([]string, 6)
		for j := range title {
			title[j] = words[random.Intn(len(words))]
		}
		catalog[i] = product{fmt.Sprintf("SKU-%06d", i), strings.Join(title, " "),
			random.Float64() * 200, random.Float64() * 5, title[:3]}
	}
	return catalog
}

func newCategory(name string, depth int) *category {
	c := &category{name: name}
	for i := 0; depth > 0 && i < 4; i++ {
		c.children = append(c.children, newCategory(words[(depth*4+i)%len(words)]+" & more", depth-1))
	}
	return c
}

func score(p *product) float64 { return p.Rating*p.Rating/(1+p.Price) + float64(len(p.Tags)) }

func rank(products []product) {
	sort.Slice(products, func(i, j int) bool { return score(&products[i]) > score(&products[j]) })
}

func matchTitles(products []product) (found []product) {
	for _, p := range products {
		if wanted.MatchString(p.Title) {
			found = append(found, p)
		}
	}
	return found
}

func (s *server) search(r request) {
	rank(append(matchTitles(s.catalog[:r.size]), s.catalog[:r.size*6]...))
}

func (c *category) render(page *strings.Builder) {
	fmt.Fprintf(page, "<li>%s<ul>", html.EscapeString(c.name))
	for _, child := range c.children {
		child.render(page)
	}
	page.WriteString("</ul></li>")
}

func (s *server) renderMenu(r request) {
	for range r.size / 100 {
		s.root.render(&strings.Builder{})
	}
}

func (s *server) reindex() {
	s.index = map[string][]int{}
	for i, p := range s.catalog[:8000] {
		for _, word := range strings.Fields(strings.ToUpper(p.Title)) {
			s.index[word] = append(s.index[word], i)
		}
	}
}
