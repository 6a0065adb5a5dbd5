#include "workspace/parallel_load.h"

#include "base/thread.h"

struct side_load {
    const struct workspace_request *request;
    const string_vector *inputs;
    enum side side;
    struct watch *watch;
    struct watch *finished; /* cancelled once the side is loaded; may be NULL */
    struct subject subject;
    bool ok;
    struct error error;
};

static void *load_side(void *argument) {
    struct side_load *load = argument;
    const struct workspace_request *request = load->request;
    load->ok = true;
    for (size_t i = 0; load->ok && i < load->inputs->count; i++) {
        struct profile *profile = collection_load(&load->inputs->items[i], 1, request->combination,
                                                  &request->load, load->watch, &load->error);
        load->ok = profile != NULL;
        if (!profile)
            break;
        struct dataset *dataset = dataset_new(profile);
        subject_add(&load->subject, dataset, load->side, &request->sides[load->side].scope);
        dataset_release(dataset);
    }
    if (load->finished)
        watch_cancel(load->finished);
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
    struct watch second;
    struct watch finished;
    watch_init(&second);
    watch_init(&finished);
    loads[SIDE_NEW].watch = &second;
    loads[SIDE_NEW].finished = &finished;
    const pthread_t thread = thread_start(load_side, &loads[SIDE_NEW]);
    load_side(&loads[SIDE_BASE]);
    if (!loads[SIDE_BASE].ok || !watch_wait(loads[SIDE_BASE].watch, finished.cancel_fd, -1))
        watch_cancel(&second);
    pthread_join(thread, NULL);
    watch_release(&finished);
    watch_release(&second);
}

bool parallel_load_sides(const struct workspace_request *request,
                         const string_vector inputs[SIDE_COUNT], struct watch *watch,
                         struct subject *subject, struct error *error) {
    struct side_load loads[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        loads[side] = (struct side_load){request, &inputs[side], side, .watch = watch};
    if (!request->load.read.single_threaded && are_independent(&inputs[SIDE_NEW]))
        load_together(loads);
    else
        for (size_t side = 0; side < SIDE_COUNT && (!side || loads[SIDE_BASE].ok); side++)
            load_side(&loads[side]);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < loads[side].subject.runs.count; i++) {
            const struct run *run = &loads[side].subject.runs.items[i];
            subject_add(subject, run->dataset, run->side, &run->scope);
        }
        subject_release(&loads[side].subject);
    }
    const bool ok = loads[SIDE_BASE].ok && loads[SIDE_NEW].ok;
    if (!ok)
        *error = loads[loads[SIDE_BASE].ok ? SIDE_NEW : SIDE_BASE].error;
    return ok;
}
