/* A sampling profiler to preload into a program. It ends the program once it has enough samples,
 * and prints the executable mappings and then each frame as "ADDRESS LINKED_ADDRESS". The linked
 * address comes from the dynamic loader, so it owes nothing to the mappings. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { SAMPLES = 60, DEPTH = 32, HANDLER_FRAMES = 2 };

static void *stacks[SAMPLES][DEPTH];
static int depths[SAMPLES];
static int taken;

static void print_frame(const char *address) {
    Dl_info info;
    struct link_map *object = NULL;
    if (dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP))
        printf("frame %lx %lx\n", (unsigned long)address, (unsigned long)address - object->l_addr);
}

/* The sampled programs only compute, so nothing that the signal interrupts holds a lock. */
static void finish(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[4096]; maps && fgets(line, sizeof line, maps);)
        if (strstr(line, " r-xp "))
            printf("map %s", line);
    for (int i = 0; i < SAMPLES; i++)
        for (int j = HANDLER_FRAMES; j < depths[i]; j++) /* a return address is after its call */
            print_frame((const char *)stacks[i][j] - (j > HANDLER_FRAMES));
    _exit(fflush(stdout) != 0);
}

static void take_sample(int signal) {
    (void)signal;
    depths[taken] = backtrace(stacks[taken], DEPTH);
    if (++taken == SAMPLES)
        finish();
}

__attribute__((constructor)) static void start(void) {
    backtrace(stacks[0], DEPTH); /* the first call loads a library */
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = take_sample}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}
