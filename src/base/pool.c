#include "base/pool.h"

#include "base/favour.h"
#include "base/memory.h"
#include "base/pages.h"
#include "base/thread.h"
#include "base/timestamp.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_changed;
    size_t places;    /* 0 until first needed */
    size_t computing; /* threads that hold one */
    size_t idle;      /* workers without a task */
    /* A thread that wants its place back queues too, as a task with nothing to run. */
    struct task *queued, *running;
    size_t watching_work, watching_changes; /* threads that are not asleep yet */
    atomic_uint calls, changes;             /* what they watch */
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER,
          .computing = 1};

static _Thread_local struct task *current;
static _Thread_local unsigned open_waits;

static void append(struct task **list, struct task *task) {
    while (*list)
        list = &(*list)->next;
    task->next = NULL;
    *list = task;
}

static void remove_from(struct task **list, const struct task *task) {
    while (*list && *list != task)
        list = &(*list)->next;
    if (*list)
        *list = task->next;
}

static bool is_cancelled(const struct task *task) {
    while (task && !task->is_cancelled)
        task = task->parent;
    return task != NULL;
}

/* The functions from here to take_place_back hold the lock. */

static size_t places(void) {
    if (!pool.places)
        pool.places = thread_processors();
    return pool.places;
}

static size_t free_places(void) {
    return places() - MIN(pool.computing, places());
}

/* Waking a processor takes as long as a round of reading, in a virtual machine above all. So a
 * thread first watches for a moment, while it has a free place's processor to do so on. */
static void await(pthread_cond_t *condition, atomic_uint *count, size_t *watching) {
    enum { WATCH_NS = 1000000 };
    const unsigned seen = *count;
    if (pool.watching_work + pool.watching_changes < free_places()) {
        ++*watching;
        pthread_mutex_unlock(&pool.lock);
        for (const int64_t end_ns = monotonic_ns() + WATCH_NS;
             *count == seen && monotonic_ns() < end_ns; favour_give_way())
            if (!pages_provide_ahead())
                sched_yield();
        pthread_mutex_lock(&pool.lock);
        --*watching;
    }
    if (*count == seen)
        pthread_cond_wait(condition, &pool.lock);
}

static void announce_change(void) {
    pool.changes++;
    pthread_cond_broadcast(&pool.has_changed);
}

static void dispatch(void);
static _Noreturn void serve(void);

static void run_here(struct task *task) {
    struct task *const outer = current;
    remove_from(&pool.queued, task);
    append(&pool.running, task);
    dispatch(); /* a place may have been kept for it */
    task->state = TASK_RUNNING;
    current = task;
    pthread_mutex_unlock(&pool.lock);
    task->run(task->context);
    pthread_mutex_lock(&pool.lock);
    current = outer;
    if (task->cancel_fd >= 0)
        close(task->cancel_fd);
    remove_from(&pool.running, task);
    task->state = TASK_IDLE;
    announce_change();
}

static bool add_worker(void) {
    const bool ok = thread_start(serve);
    pool.idle += ok;
    return ok;
}

/* Hands the free places down the queue. */
static void dispatch(void) {
    size_t left = free_places();
    size_t called = 0;
    for (struct task *task = pool.queued; task; task = task->next) {
        if (task->kind != TASK_TIMER && !left)
            continue;
        if (!task->run) {
            remove_from(&pool.queued, task);
            task->state = TASK_IDLE;
            pool.computing++;
            announce_change();
        } else if (called < pool.idle || add_worker()) {
            pool.calls++;
            if (++called > pool.watching_work)
                pthread_cond_signal(&pool.has_work);
        } else if (task->kind == TASK_BACKGROUND) {
            memory_exhausted();
        } else {
            continue;
        }
        left -= task->kind != TASK_TIMER;
    }
}

static _Noreturn void serve(void) {
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        struct task *task = pool.queued;
        while (task && (!task->run || (task->kind != TASK_TIMER && !free_places())))
            task = task->next;
        if (!task) {
            await(&pool.has_work, &pool.calls, &pool.watching_work);
            continue;
        }
        const bool needs_place = task->kind != TASK_TIMER;
        open_waits = !needs_place;
        pool.computing += needs_place;
        pool.idle--;
        run_here(task);
        pool.idle++;
        pool.computing -= needs_place;
        dispatch();
    }
}

static void wait_until_idle(const struct task *task) {
    while (task->state != TASK_IDLE)
        await(&pool.has_changed, &pool.changes, &pool.watching_changes);
}

static void give_place_up(void) {
    if (open_waits++)
        return;
    pool.computing--;
    dispatch();
}

static void take_place_back(void) {
    if (--open_waits)
        return;
    struct task claim = {.state = TASK_QUEUED};
    append(&pool.queued, &claim);
    dispatch();
    wait_until_idle(&claim);
}

void pool_set_threads(size_t count) {
    pthread_mutex_lock(&pool.lock);
    pool.places = MAX(count, 1);
    dispatch();
    pthread_mutex_unlock(&pool.lock);
}

size_t pool_threads(void) {
    pthread_mutex_lock(&pool.lock);
    const size_t count = places();
    pthread_mutex_unlock(&pool.lock);
    return count;
}

size_t pool_parts(size_t worth) {
    return worth > 1 ? MIN(worth, pool_threads()) : 1;
}

int pool_begin_wait(void) {
    pthread_mutex_lock(&pool.lock);
    if (current && current->cancel_fd < 0)
        current->cancel_fd = eventfd(is_cancelled(current), EFD_CLOEXEC);
    give_place_up();
    pthread_mutex_unlock(&pool.lock);
    return current ? current->cancel_fd : -1;
}

void pool_end_wait(void) {
    pthread_mutex_lock(&pool.lock);
    take_place_back();
    pthread_mutex_unlock(&pool.lock);
}

bool pool_wait_for(int fd, int timeout_ms) {
    struct pollfd fds[] = {{.fd = fd, .events = POLLIN},
                           {.fd = pool_begin_wait(), .events = POLLIN}};
    while (poll(fds, COUNT_OF(fds), timeout_ms) < 0 && errno == EINTR)
        continue;
    pool_end_wait();
    return fds[0].revents != 0;
}

void task_start(struct task *task) {
    pthread_mutex_lock(&pool.lock);
    task->state = TASK_QUEUED;
    task->parent = current;
    task->is_cancelled = false;
    task->cancel_fd = -1;
    append(&pool.queued, task);
    dispatch();
    pthread_mutex_unlock(&pool.lock);
}

void task_cancel(struct task *task) {
    pthread_mutex_lock(&pool.lock);
    task->is_cancelled = true;
    for (const struct task *other = pool.running; other; other = other->next)
        if (other->cancel_fd >= 0 && is_cancelled(other))
            eventfd_write(other->cancel_fd, 1);
    pthread_mutex_unlock(&pool.lock);
}

bool task_withdraw(struct task *task) {
    pthread_mutex_lock(&pool.lock);
    const bool is_queued = task->state == TASK_QUEUED;
    if (is_queued) {
        remove_from(&pool.queued, task);
        task->state = TASK_IDLE;
        dispatch();
    }
    pthread_mutex_unlock(&pool.lock);
    return is_queued;
}

static struct task *first_queued_by(const struct task *starter) {
    struct task *task = pool.queued;
    while (task && (task->parent != starter || task->kind != TASK_SHARED))
        task = task->next;
    return task;
}

void task_finish(struct task *task) {
    pthread_mutex_lock(&pool.lock);
    /* Else another thread would be woken for what this one could do while it waits. */
    for (struct task *part;
         task->state == TASK_RUNNING && !open_waits && (part = first_queued_by(task));)
        run_here(part);
    if (task->state == TASK_QUEUED) {
        run_here(task);
    } else if (task->state == TASK_RUNNING) {
        give_place_up();
        wait_until_idle(task);
        take_place_back();
    }
    pthread_mutex_unlock(&pool.lock);
}

void task_stop(struct task *task) {
    task_cancel(task);
    if (!task_withdraw(task))
        task_finish(task);
}

bool task_is_cancelled(void) {
    favour_give_way();
    return is_cancelled(current);
}

bool task_check(struct error *error) {
    return !task_is_cancelled() || error_set(error, "cancelled");
}

struct loop {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void run_loop(void *context) {
    struct loop *loop = context;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        favour_give_way();
        loop->work(loop->context, index);
    }
}

void pool_for_each(size_t count, void (*work)(void *context, size_t index), void *context) {
    struct loop loop = {work, context, count, 0};
    const size_t helper_count = pool_parts(count) - 1;
    struct task *helpers = helper_count ? allocate(helper_count, sizeof *helpers) : NULL;
    for (size_t i = 0; i < helper_count; i++) {
        helpers[i] = (struct task){.run = run_loop, .context = &loop};
        task_start(&helpers[i]);
    }
    run_loop(&loop);
    for (size_t i = 0; i < helper_count; i++)
        task_finish(&helpers[i]);
    free(helpers);
}

enum { RANGE_LENGTH = 1 << 15 };

struct ranges {
    size_t count;
    void (*work)(void *context, size_t first, size_t end);
    void *context;
};

static void work_on_range(void *context, size_t index) {
    const struct ranges *ranges = context;
    ranges->work(ranges->context, index * RANGE_LENGTH,
                 MIN((index + 1) * RANGE_LENGTH, ranges->count));
}

void pool_for_ranges(size_t count, void (*work)(void *context, size_t first, size_t end),
                     void *context) {
    pool_for_each((count + RANGE_LENGTH - 1) / RANGE_LENGTH, work_on_range,
                  &(struct ranges){count, work, context});
}

/* A range is of words, so that it has enough pages to be worth a system call. */
static void provide_words(void *words, size_t first, size_t end) {
    pages_provide((uint64_t *)words + first, (end - first) * sizeof(uint64_t));
}

void *pool_allocate(size_t count, size_t size) {
    void *array = allocate(count, size);
    pool_for_ranges(count * size / sizeof(uint64_t), provide_words, array);
    return array;
}
