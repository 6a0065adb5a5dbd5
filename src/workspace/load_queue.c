#include "workspace/load_queue.h"

#include "base/pool.h"

#include <pthread.h>
#include <sys/stat.h>

/* Joining a large file takes as long as loading tens of small ones. */
enum { LOADS_A_THREAD = 24, BYTES_A_THREAD = 4 << 20, LARGEST_SMALL_FILE = 2 << 20 };

struct spent_builder {
    struct builder *builder;
    pthread_t maker;
};

struct early_load {
    struct task task;
    struct load_queue *queue;
    pthread_t maker;
    const char *input; /* NULL if it is not loaded ahead */
    size_t bytes;      /* of its file, if it is */
    struct load_options options;
    struct option_uses uses; /* its own, so that they are told in order */
    struct builder *builder;
    struct error error;
    atomic_bool is_done;
};

struct load_queue {
    char *const *inputs;
    size_t count;
    const struct load_options *options;
    struct load_monitor *monitor;
    size_t first, end; /* the inputs that have a place in `loads` */
    size_t room;
    size_t bytes, most_bytes; /* of their files */
    struct early_load *loads;
    pthread_t last_maker; /* of the builder that was taken last */
    pthread_mutex_t lock; /* for `spent` */
    VECTOR(struct spent_builder) spent;
};

struct load_queue *load_queue_new(char *const *inputs, size_t count,
                                  const struct load_options *options,
                                  struct load_monitor *monitor) {
    struct load_queue *queue = allocate(1, sizeof *queue);
    const size_t room = pool_threads() * LOADS_A_THREAD;
    *queue = (struct load_queue){inputs,
                                 count,
                                 options,
                                 monitor,
                                 .room = room,
                                 .most_bytes = pool_threads() * BYTES_A_THREAD,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .loads = allocate(room, sizeof *queue->loads)};
    return queue;
}

static struct early_load *load_at(const struct load_queue *queue, size_t index) {
    return &queue->loads[index % queue->room];
}

/* NULL if this thread made none of them. */
static struct builder *take_own_spent(struct load_queue *queue) {
    struct builder *builder = NULL;
    pthread_mutex_lock(&queue->lock);
    for (size_t i = 0; !builder && i < queue->spent.count; i++) {
        if (!pthread_equal(queue->spent.items[i].maker, pthread_self()))
            continue;
        builder = queue->spent.items[i].builder;
        queue->spent.items[i] = queue->spent.items[--queue->spent.count];
    }
    pthread_mutex_unlock(&queue->lock);
    return builder;
}

static void run_load(void *context) {
    struct early_load *load = context;
    struct load_monitor unseen = {0};
    for (struct builder *spent; (spent = take_own_spent(load->queue));)
        builder_free(spent);
    load->maker = pthread_self();
    load->builder = load_input(load->input, &load->options, &unseen, &load->error);
    load->is_done = true;
}

/* Sets `bytes` if it does. */
static bool suits_loading_ahead(const struct load_queue *queue, const char *input, size_t *bytes) {
    struct stat status;
    if (queue->count < 2 || queue->room == LOADS_A_THREAD || queue->monitor->follow ||
        strcmp(input, "-") == 0 || stat(input, &status) != 0 || !S_ISREG(status.st_mode) ||
        !status.st_size || status.st_size > LARGEST_SMALL_FILE || load_is_remote(input))
        return false;
    *bytes = (size_t)status.st_size;
    return true;
}

static void start_next(struct load_queue *queue) {
    struct early_load *load = load_at(queue, queue->end);
    const char *input = queue->inputs[queue->end++];
    *load = (struct early_load){
        .task = {.run = run_load, .context = load}, .queue = queue, .options = *queue->options};
    load->options.uses = &load->uses;
    if (!suits_loading_ahead(queue, input, &load->bytes))
        return;
    load->input = input;
    queue->bytes += load->bytes;
    task_start(&load->task);
}

static struct early_load *pass_first(struct load_queue *queue) {
    struct early_load *load = load_at(queue, queue->first++);
    queue->bytes -= load->bytes;
    return load;
}

static void drop_first(struct load_queue *queue) {
    struct early_load *load = pass_first(queue);
    task_stop(&load->task);
    builder_free(load->builder);
}

/* Does later loads rather than wait. */
static void finish_first(const struct load_queue *queue) {
    struct early_load *first = load_at(queue, queue->first);
    for (size_t i = queue->first; i < queue->end && !first->is_done; i++)
        if (task_withdraw(&load_at(queue, i)->task))
            run_load(load_at(queue, i));
    task_finish(&first->task);
}

bool load_queue_has_begun(const struct load_queue *queue, size_t index) {
    return index >= queue->first && index < queue->end && load_at(queue, index)->input;
}

struct builder *load_queue_take(struct load_queue *queue, size_t index, struct error *error) {
    while (queue->first < MIN(index, queue->end))
        drop_first(queue);
    queue->first = index;
    queue->end = MAX(queue->end, index);
    while (queue->end < MIN(index + queue->room, queue->count) && queue->bytes < queue->most_bytes)
        start_next(queue);
    struct early_load *load = load_at(queue, index);
    queue->last_maker = pthread_self();
    if (!load->input)
        return load_input(queue->inputs[index], queue->options, queue->monitor, error);
    finish_first(queue);
    pass_first(queue);
    queue->last_maker = load->maker;
    option_uses_join(queue->options->uses, &load->uses);
    if (!load->builder)
        *error = load->error;
    return load->builder;
}

void load_queue_discard(struct load_queue *queue, struct builder *builder) {
    if (!builder || pthread_equal(queue->last_maker, pthread_self())) {
        builder_free(builder);
        return;
    }
    pthread_mutex_lock(&queue->lock);
    VECTOR_PUSH(queue->spent, (struct spent_builder){builder, queue->last_maker});
    pthread_mutex_unlock(&queue->lock);
}

void load_queue_free(struct load_queue *queue) {
    while (queue->first < queue->end)
        drop_first(queue);
    for (size_t i = 0; i < queue->spent.count; i++)
        builder_free(queue->spent.items[i].builder);
    VECTOR_RELEASE(queue->spent);
    free(queue->loads);
    free(queue);
}
