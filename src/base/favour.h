/* Keeps one thread, the one that takes keys, from waiting for a processor while the others have
 * them all. The process's share of a busy machine stays as it was, which a lower priority for the
 * others would not leave it. */
#pragma once

#include <poll.h>
#include <stddef.h>

/* Makes the caller that thread. It counts for the threads that start later. */
void favour_caller(void);
/* Its wait, as poll. It is wanted at once when the first descriptor can be read. */
void favour_wait(struct pollfd *fds, size_t count, int timeout_ms);

/* It must start threads and programs between these. While it is being moved it may use only one
 * processor, and they would inherit that. The pool calls them under its lock, so it must not be
 * used in between. */
void favour_forbid_moves(void);
void favour_allow_moves(void);

/* For any other thread, as it starts. */
void favour_stand_back(void);
/* For any thread, between pieces of long work: lets the favoured one go first if it may be waiting,
 * here or for another processor. It is cheap enough for every few microseconds. */
void favour_give_way(void);

/* The same in each round of a loop that would take milliseconds. */
static inline void favour_give_way_at(size_t round) {
    enum { ROUNDS_BETWEEN = 1024 };
    if (__builtin_expect(round % ROUNDS_BETWEEN == 0, 0))
        favour_give_way();
}
