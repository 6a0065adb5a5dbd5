// Prints what Go's regexp makes of some chosen patterns and of N seeded random ones.
// The first line has the subjects, in hex. Each other line has a pattern, a tab, and either
// "invalid" or a digit for each subject that says whether it matches.
package main

import (
	"fmt"
	"math/rand"
	"os"
	"regexp"
	"strconv"
	"strings"
)

var subjects = []string{"", "a", "A", "b", "aa", "ab", "aab", "a\n", "\na", "a\nb", "\n", "\r", "\v", "\t", " ",
	"-", "]", "[", "\\", "^", ":", "_", "7", ".", "k", "K", "\u212a", "\u017f", "é", "É", "aéb", "λ", "\u0342",
	"٣", "\u0085", "\U0001F600", "a{,2}", "a{01}", "{", "a b", "main;shop-api.price"}

var chosen = strings.Fields(`^main;[\w-.]+price$ [\d-z] [a-\d] \v [\v] \s \S a$ (?m)^$ (?m)a$ \n(?m)^ a\z \Z
	(?P<1>a)(?P<1>b) (?<n>a) (?P<>a) \Qa.\E* \Q. [\Q]\E] \E \pN \p{^L} \P{^Greek} \p{Letter} \p{lowercase_letter}
	\p{ASCII} \p{Assigned} (?i)\p{Lu} (?i)\W (?i)[^\W] (?i)[[:^lower:]] (?i)[[:upper:]] [:alpha:] [[.a.]] [[=a=]]
	a{,2} a{01} a{1001} a{2,1} a** a*+ a*(?i)+ ^* \b+ $? (?i-i)A (?-) (?) (?U)a+ a(?i)|b \7 \12 \141 \8 \_ \x{d800}
	[\x{d7ff}-\x{d800}] [^\x00-\x{10ffff}] (?=a) (a)\1 \C \h \e (*UTF) []a] [^]a] [a-] [\b]`)

var pieces = strings.Fields(`a a a b A k K s é É λ - - ] [ [ [^ ^ $ . . : _ 7 { } , | | ( ( ) ) ) (?: (?i) (?i) (?m) (?s)
	(?U) (?i: (?-i) (?ms-i: (?P<n> (?<1> (? * * + ? *? +? ?? {2} {0} {1,} {0,2} {,2} {01} \ \d \D \s \S \w \W \b \B
	\A \z \Q \E \n \v \t \r \- \] \\ \. \_ \0 \12 \101 \x41 \x{e9} \x{212a} \x4 \pL \PL \pN \p{Lu} \P{Ll} \p{Greek}
	\p{^Latin} \pC \p{Any} [:alpha:] [:^upper:] [:space:] [:^word:] [:punct:] [:no:] a-z A-K`)

func main() {
	count, _ := strconv.Atoi(os.Args[1])
	random := rand.New(rand.NewSource(1))
	some := func(most int) (text string) {
		for n := 1 + random.Intn(most); n > 0; n-- {
			text += pieces[random.Intn(len(pieces))]
		}
		return
	}
	forms := []string{"%s%s", "%s%s", "^[%s]$|^%s$", "(?i)^[^%s]%.0s$", "^(%s)%s$", "(?im)%s%s"}
	patterns := chosen
	for i := 0; i < count; i++ {
		patterns = append(patterns, fmt.Sprintf(forms[i%len(forms)], some(4), some(3)))
	}
	for _, subject := range subjects {
		fmt.Printf("%x,", subject)
	}
	fmt.Println()
	for _, pattern := range patterns {
		verdict := "invalid"
		if re, err := regexp.Compile(pattern); err == nil {
			verdict = ""
			for _, subject := range subjects {
				verdict += map[bool]string{false: "0", true: "1"}[re.MatchString(subject)]
			}
		}
		fmt.Printf("%s\t%s\n", pattern, verdict)
	}
}
