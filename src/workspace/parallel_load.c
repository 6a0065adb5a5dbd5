#include "workspace/parallel_load.h"

#include "base/pool.h"
#include "workspace/side_runs.h"

struct side_load {
    const struct workspace_request *request;
    const string_vector *inputs;
    enum side side;
    struct load_monitor *monitor;

    struct run_set run_set;
    bool ok;
    struct error error;
};

static void load_side(void *argument) {
    struct side_load *load = argument;
    load->ok = side_runs_load(load->request, load->inputs, load->side, load->monitor,
                              &load->run_set, &load->error);
}

/* A server may refuse to record two profiles at once, and there is only one standard input. */
static bool are_independent(const string_vector *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i], "-") == 0 || load_is_remote(inputs->items[i]))
            return false;
    return true;
}

static void load_both(struct side_load loads[SIDE_COUNT]) {
    struct side_load *new = &loads[SIDE_NEW];
    struct load_monitor unseen = {0}; /* a monitor follows one load at a time */
    struct task task = {.run = load_side, .context = new};
    const bool is_started = are_independent(new->inputs);
    new->monitor = &unseen;
    if (is_started)
        task_start(&task);
    load_side(&loads[SIDE_BASE]);
    if (!loads[SIDE_BASE].ok) {
        task_stop(&task);
    } else if (is_started && !task_withdraw(&task)) {
        task_finish(&task);
    } else {
        new->monitor = loads[SIDE_BASE].monitor;
        load_side(new);
    }
    new->monitor = NULL;
}

bool parallel_load_sides(const struct workspace_request *request,
                         const string_vector inputs[SIDE_COUNT], struct load_monitor *monitor,
                         struct run_set *run_set, struct error *error) {
    struct side_load loads[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        loads[side] = (struct side_load){request, &inputs[side], side, .monitor = monitor};
    load_both(loads);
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
