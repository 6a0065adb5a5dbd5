#include <stdlib.h>

static void *volatile kept;

static void price(void) {
    for (volatile long i = 0; i < 30000000; i++)
        continue;
    kept = malloc(300000);
}

static void tax(void) {
    for (volatile long i = 0; i < 10000000; i++)
        continue;
    kept = malloc(100000);
}

int main(void) {
    price();
    tax();
}
