/* Four workers serve requests, and each request takes a lock for a moment. After 1.2 s the
 * compactor holds that lock for 200 ms. A writer flushes now and then, without the lock. */
#define _GNU_SOURCE
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static double start_ms;

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6 - start_ms;
}

static inline __attribute__((always_inline)) void work_for(double ms) {
    for (const double end = now_ms() + ms; now_ms() < end;)
        for (volatile int i = 0; i < 20000; i++) {
        }
}

APART void parse_request(void) { work_for(1); }
APART void render_page(void) { work_for(2); }
APART void flush_batch(void) { work_for(40); }

APART void append_log(void) {
    pthread_mutex_lock(&log_lock);
    work_for(0.1);
    pthread_mutex_unlock(&log_lock);
}

APART void compact_log(void) {
    pthread_mutex_lock(&log_lock);
    work_for(200);
    pthread_mutex_unlock(&log_lock);
}

static void *serve(void *name) {
    pthread_setname_np(pthread_self(), name);
    while (now_ms() < 2400) {
        parse_request();
        append_log();
        render_page();
        usleep(6000);
    }
    return NULL;
}

static void *write_batches(void *name) {
    pthread_setname_np(pthread_self(), name);
    for (int i = 0; i < 4; i++) {
        usleep(480000);
        flush_batch();
    }
    return NULL;
}

static void *compact(void *name) {
    pthread_setname_np(pthread_self(), name);
    usleep(1200000);
    compact_log();
    return NULL;
}

int main(void) {
    static char *const names[] = {"worker-1", "worker-2", "worker-3", "worker-4", "writer", "compactor"};
    pthread_t threads[6];
    start_ms = now_ms();
    for (int i = 0; i < 6; i++)
        pthread_create(&threads[i], NULL, i < 4 ? serve : i == 4 ? write_batches : compact, names[i]);
    for (int i = 0; i < 6; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
