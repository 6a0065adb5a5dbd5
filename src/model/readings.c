#include "model/readings.h"

/* A scaled estimate may dip, and a producer may leave out a small stack. Taking that for a restart
 * would count everything twice, so a fall must be clear: of the total, or of stacks that matter. */
#define TOTAL_FALL 0.01
#define STACK_FALL 0.1
#define FALLEN_WEIGHT 0.02
#define FALLEN_STACKS 0.05
enum { FEWEST_FALLEN_STACKS = 3 };

uint32_t readings_sizeless_labels(const struct profile *profile, uint32_t labels,
                                  struct intern_table *sets) {
    const struct label_set set = profile_labels(profile, labels);
    struct label *kept = allocate(set.count + 1, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++)
        if (!span_is(profile_string(profile, set.items[i].key), "bytes"))
            kept[count++] = set.items[i];
    const uint32_t id = intern(sets, kept, count * sizeof *kept);
    free(kept);
    return id;
}

int64_t readings_sum(struct readings readings, int64_t *sums) {
    int64_t total = 0;
    for (const struct reading *reading = readings.first; reading < readings.end; reading++)
        sums[reading->stack] = 0;
    for (const struct reading *reading = readings.first; reading < readings.end; reading++) {
        sums[reading->stack] += reading_count(readings.values, reading);
        total += reading_count(readings.values, reading);
    }
    return total;
}

/* Objects are estimated from their mean size, so one large one can halve a stack's count. */
bool readings_can_show_restart(const struct profile *profile, uint32_t type) {
    return type != profile_find_type(profile, "alloc_objects") ||
           profile_find_type(profile, "alloc_space") == NO_TYPE;
}

/* As readings_sum, with `absent` for the stacks that only `others` have. */
static int64_t sum_beside(struct readings readings, struct readings others, int64_t absent,
                          int64_t *sums) {
    for (const struct reading *reading = others.first; reading < others.end; reading++)
        sums[reading->stack] = absent;
    return readings_sum(readings, sums);
}

/* A new process may have passed the old one's total already, but seldom in every stack. */
bool readings_have_fallen(struct readings before, struct readings after, int64_t *old,
                          int64_t *new) {
    const double old_total = (double)readings_sum(before, old);
    const double new_total = (double)sum_beside(after, before, 0, new);
    double lost = 0;
    double stacks = 0;
    double fallen = 0;
    for (const struct reading *reading = before.first; reading < before.end; reading++) {
        const double was = (double)old[reading->stack];
        const double fall = was - (double)new[reading->stack];
        old[reading->stack] = 0; /* so that it counts once */
        stacks += was > 0;
        if (fall > STACK_FALL * was) {
            lost += fall;
            fallen++;
        }
    }
    return old_total - new_total > TOTAL_FALL * old_total || lost > FALLEN_WEIGHT * old_total ||
           fallen >= MAX(FALLEN_STACKS * stacks, FEWEST_FALLEN_STACKS);
}

bool readings_mark_turns(struct readings before, struct readings after, int64_t *old, int64_t *new,
                         bool *is_leaving, bool *is_low) {
    enum { ABSENT = -1 };
    bool has_fall = false;
    sum_beside(before, after, ABSENT, old);
    sum_beside(after, before, ABSENT, new);
    for (const struct reading *reading = before.first; reading < before.end; reading++) {
        is_leaving[reading->sample] = new[reading->stack] == ABSENT;
        has_fall |= new[reading->stack] < old[reading->stack];
    }
    for (const struct reading *reading = after.first; reading < after.end; reading++)
        is_low[reading->sample] |=
            old[reading->stack] == ABSENT || new[reading->stack] < old[reading->stack];
    return has_fall;
}

struct reading_tallies reading_tallies_new(size_t stack_count, size_t sized_stack_count) {
    return (struct reading_tallies){.stacks = allocate(stack_count, sizeof(int64_t)),
                                    .owed = allocate(stack_count, sizeof(int64_t)),
                                    .sized_stacks = allocate(sized_stack_count, sizeof(int64_t)),
                                    .sized_owed = allocate(sized_stack_count, sizeof(int64_t))};
}

void reading_tallies_clear(const struct reading_tallies *tallies, struct readings process) {
    for (const struct reading *reading = process.first; reading < process.end; reading++)
        tallies->stacks[reading->stack] = tallies->sized_stacks[reading->sized_stack] = 0;
}

void reading_tallies_release(struct reading_tallies *tallies) {
    free(tallies->stacks);
    free(tallies->owed);
    free(tallies->sized_stacks);
    free(tallies->sized_owed);
}

static int64_t pay(int64_t *value, int64_t most) {
    const int64_t paid = MIN(MAX(*value, 0), most);
    *value -= paid;
    return paid;
}

void readings_subtract_earlier(struct readings snapshot, int64_t *values,
                               const struct reading_tallies *tallies) {
    for (const struct reading *reading = snapshot.first; reading < snapshot.end; reading++) {
        tallies->owed[reading->stack] = tallies->stacks[reading->stack];
        tallies->sized_owed[reading->sized_stack] = tallies->sized_stacks[reading->sized_stack];
    }
    readings_sum(snapshot, tallies->stacks);
    for (const struct reading *reading = snapshot.first; reading < snapshot.end; reading++)
        tallies->sized_stacks[reading->sized_stack] = 0;
    for (const struct reading *reading = snapshot.first; reading < snapshot.end; reading++) {
        int64_t *owed = &tallies->owed[reading->stack];
        int64_t *sized_owed = &tallies->sized_owed[reading->sized_stack];
        tallies->sized_stacks[reading->sized_stack] += reading_count(values, reading);
        const int64_t paid = pay(&values[reading->sample], MIN(*owed, *sized_owed));
        *owed -= paid;
        *sized_owed -= paid;
    }
    for (const struct reading *reading = snapshot.first; reading < snapshot.end; reading++)
        tallies->owed[reading->stack] -=
            pay(&values[reading->sample], tallies->owed[reading->stack]);
}
