package main

import (
	"strconv"
	"strings"
)

var ruleDepth int

// rule evaluates a discount formula by recursive descent: sum, term and factor call each other.
type rule struct {
	tokens []string
	price  float64
}

func (r *rule) accept(token string) bool {
	if len(r.tokens) == 0 || r.tokens[0] != token {
		return false
	}
	r.tokens = r.tokens[1:]
	return true
}

func (r *rule) sum() float64 {
	value := r.term()
	for r.accept("+") {
		value += r.term()
	}
	return value
}

func (r *rule) term() float64 {
	value := r.factor()
	for r.accept("*") {
		value *= r.factor()
	}
	return value
}

func (r *rule) factor() float64 {
	if r.accept("(") {
		value := r.sum()
		r.accept(")")
		return value
	}
	if r.accept("price") {
		return r.price
	}
	value, err := strconv.ParseFloat(r.tokens[0], 64)
	check(err)
	r.tokens = r.tokens[1:]
	return value
}

func discount(price float64) (best float64) {
	formula := strings.Repeat("0.0125 + 0.375 * ( ", ruleDepth) + "price" + strings.Repeat(" )", ruleDepth)
	tokens := strings.Fields(formula)
	for range 8 {
		best = max(best, (&rule{tokens, price}).sum())
	}
	return best
}
