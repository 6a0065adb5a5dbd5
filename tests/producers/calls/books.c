/* Has a recursion, a mutual one, inlined code from another file, and a cycle in which no function
 * recurs. An argument makes checksum do more. */
#include "mix.h"

#include <stdlib.h>

static volatile unsigned kept;
static void *notes[64];
static unsigned rounds = 200;

void checksum(unsigned times) {
    for (unsigned i = 0; i < times * rounds; i++)
        kept = mix(kept, i);
}

void compound(unsigned years) {
    checksum(1);
    if (years)
        compound(years - 1);
}

void parse_term(unsigned depth);

void parse_sum(unsigned depth) {
    checksum(2);
    parse_term(depth);
}

void parse_term(unsigned depth) {
    checksum(3);
    if (depth)
        parse_sum(depth - 1);
}

void credit(int passes_on);

void debit(int passes_on) {
    checksum(passes_on ? 1 : 20);
    if (passes_on)
        credit(0);
}

void credit(int passes_on) {
    checksum(passes_on ? 7 : 2);
    if (passes_on)
        debit(0);
}

void remember(unsigned count, size_t bytes) {
    for (unsigned i = 0; i < count; i++)
        notes[i] = malloc(bytes);
}

void forget(unsigned count) {
    for (unsigned i = 0; i < count; i++)
        free(notes[i]);
}

void close_books(void) {
    compound(9);
    parse_sum(4);
    debit(1);
    credit(1);
}

int main(int count, char **words) {
    rounds += count > 1 && *words[1];
    remember(40, 1000);
    close_books();
    forget(40);
    remember(3, 100);
    return 0;
}
