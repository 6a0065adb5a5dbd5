/* Every shape of frame that C has, between two breakpoints. */
#include <alloca.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define KEPT __attribute__((noinline))

static volatile long sink;
static volatile int three = 3;

KEPT static void touch(volatile char *bytes) {
    sink += bytes[0]++;
}

KEPT static int compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

KEPT static void sort(void) {
    int numbers[] = {5, three, 9, 1, 7};
    qsort(numbers, 5, sizeof *numbers, compare);
    sink += numbers[0];
}

/* An array of run-time size beside an overaligned one makes GCC find the frame by an expression. */
KEPT void realigned(int size, long a, long b, long c, long d, long e, long on_stack) {
    _Alignas(64) char aligned[64] = {1};
    char *sized = alloca((size_t)size);
    sized[0] = (char)(a + b + c + d + e);
    touch(aligned);
    touch(sized);
    sort();
    sink += on_stack;
}

KEPT long recurse(int depth, int frame_bytes) {
    char *frame = alloca((size_t)frame_bytes);
    touch(frame);
    return depth ? recurse(depth - 1, frame_bytes) + frame[0] * sink : 0;
}

KEPT static void on_signal(int number) {
    sink += number;
    sort();
    sink++;
}

KEPT static void tell_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    sink += now.tv_nsec;
}

/* push %rbp; mov %rsp, %rbp; call *%rdi; pop %rbp; ret */
static const char generated[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";

int main(int count, char **arguments) {
    const char *what = count > 1 ? arguments[1] : "";
    void *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, generated, sizeof generated);
    const int is_generated = !strcmp(what, "generated");
    const int is_deep = !strcmp(what, "deep");
    const int has_own_stack = !strcmp(what, "altstack");
    sigaltstack(&(stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = has_own_stack ? SA_ONSTACK : 0}, NULL);
    __asm__ volatile("int3" ::: "memory");
    if (is_generated) {
        ((void (*)(void (*)(void)))code)(sort);
    } else if (is_deep) {
        sink += recurse(20 * three, 500);
    } else {
        realigned(three, 1, 2, 3, 4, 5, 6);
        sink += recurse(three, three);
        tell_time();
        raise(SIGUSR1);
    }
    __asm__ volatile("int3" ::: "memory");
    return 0;
}
