/* Rewrites folded stacks as the text of `perf script`: bench_perf_script BYTES <FOLDED
 *
 * Each line becomes one sample with its own time, on one of 64 threads and 16 CPUs. A caller has
 * one address, and a leaf any of a thousand. It stops after about BYTES. */
#include "base/buffer.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 64, CPUS = 16, FUNCTION_BYTES = 1024, SAMPLE_GAP_US = 63, MICROSECONDS = 1000000 };

static void add_sample(struct buffer *out, uint64_t index, struct span stack) {
    const uint64_t bits = XXH3_64bits(&index, sizeof index);
    const unsigned thread = bits % THREADS;
    const uint64_t time_us = index * SAMPLE_GAP_US;
    buffer_printf(
        out, "worker %u  4100/%-5u [%03u] %" PRIu64 ".%06" PRIu64 ": %10d cpu-clock:pppH: \n",
        thread, 4100 + thread, (unsigned)(bits / THREADS % CPUS), 81000 + time_us / MICROSECONDS,
        time_us % MICROSECONDS, SAMPLE_GAP_US * CPUS * 1000);
    for (bool is_leaf = true; stack.length; is_leaf = false) {
        const size_t semicolon = span_find_last(stack, ';');
        const struct span name = span_from(stack, semicolon == SPAN_NOT_FOUND ? 0 : semicolon + 1);
        const uint64_t hash = XXH3_64bits(name.data, name.length);
        const uint64_t offset = ((is_leaf ? bits : hash) >> 32) % FUNCTION_BYTES;
        buffer_printf(out, "\t%16" PRIx64 " %.*s+0x%" PRIx64 " (/srv/backend)\n",
                      (hash & 0xfffff) * FUNCTION_BYTES + offset, (int)name.length, name.data,
                      offset);
        stack.length = semicolon == SPAN_NOT_FOUND ? 0 : semicolon;
    }
    buffer_add_byte(out, '\n');
}

int main(int argc, char **argv) {
    struct span size = span_of(argc == 2 ? argv[1] : "");
    uint64_t wanted = 0;
    if (!span_take_unsigned(&size, 10, &wanted) || size.length) {
        fputs("Usage: bench_perf_script BYTES <FOLDED\n", stderr);
        return 2;
    }
    struct buffer out = {0};
    char *line = NULL;
    size_t capacity = 0;
    for (uint64_t index = 0, written = 0; written < wanted && getline(&line, &capacity, stdin) > 0;
         index++) {
        buffer_clear(&out);
        add_sample(&out, index, span_head(span_of(line), span_find_last(span_of(line), ' ')));
        written += out.length;
        fwrite(out.data, 1, out.length, stdout);
    }
    free(line);
    buffer_release(&out);
    return fflush(stdout) != 0 || ferror(stdout);
}
