#include "workspace/parallel_load.h"

#include "base/thread.h"

struct side_load {
    const struct workspace_request *request;
    const string_vector *inputs;
    enum side side;
    struct load_monitor *monitor;
    struct load_monitor *finished; /* cancelled once the side is loaded; may be NULL */
    struct run_set run_set;
    bool ok;
    struct error error;
};

static void *load_side(void *argument) {
    struct side_load *load = argument;
    const struct workspace_request *request = load->request;
    load->ok = true;
    for (size_t i = 0; load->ok && i < load->inputs->count; i++) {
        struct profile *profile = collection_load(&load->inputs->items[i], 1, request->combination,
                                                  &request->load, load->monitor, &load->error);
        load->ok = profile != NULL;
        if (!profile)
            break;
        struct indexed_profile *indexed = indexed_profile_new(profile);
        run_set_add(&load->run_set, indexed, load->side, &request->sides[load->side].scope);
        indexed_profile_release(indexed);
    }
    if (load->finished)
        monitor_cancel(load->finished);
    return NULL;
}

/* A server may refuse to record two profiles at once, and there is only one standard input. */
static bool are_independent(const string_vector *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i], "-") == 0 || load_find_opener(inputs->items[i]))
            return false;
    return true;
}

static void load_together(struct side_load loads[SIDE_COUNT]) {
    struct load_monitor second;
    struct load_monitor finished;
    monitor_init(&second);
    monitor_init(&finished);
    loads[SIDE_NEW].monitor = &second;
    loads[SIDE_NEW].finished = &finished;
    const pthread_t thread = thread_start(load_side, &loads[SIDE_NEW]);
    load_side(&loads[SIDE_BASE]);
    if (!loads[SIDE_BASE].ok || !monitor_wait(loads[SIDE_BASE].monitor, finished.cancel_fd, -1))
        monitor_cancel(&second);
    pthread_join(thread, NULL);
    monitor_release(&finished);
    monitor_release(&second);
}

bool parallel_load_sides(const struct workspace_request *request,
                         const string_vector inputs[SIDE_COUNT], struct load_monitor *monitor,
                         struct run_set *run_set, struct error *error) {
    struct side_load loads[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        loads[side] = (struct side_load){request, &inputs[side], side, .monitor = monitor};
    if (!request->load.read.single_threaded && are_independent(&inputs[SIDE_NEW]))
        load_together(loads);
    else
        for (size_t side = 0; side < SIDE_COUNT && (!side || loads[SIDE_BASE].ok); side++)
            load_side(&loads[side]);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < loads[side].run_set.runs.count; i++) {
            const struct run *run = &loads[side].run_set.runs.items[i];
            run_set_add(run_set, run->indexed, run->side, &run->scope);
        }
        run_set_release(&loads[side].run_set);
    }
    const bool ok = loads[SIDE_BASE].ok && loads[SIDE_NEW].ok;
    if (!ok)
        *error = loads[loads[SIDE_BASE].ok ? SIDE_NEW : SIDE_BASE].error;
    return ok;
}
