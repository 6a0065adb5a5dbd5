#include "names/identity/plain_names.h"

#include "names/generated_names.h"
#include "names/packed.h"

enum { FEWEST_STRINGS = 1 << 10 };
enum verdict { UNSEEN, PLAIN, NOT_PLAIN };

static bool is_plain(struct span name, struct generated_parts *parts) {
    struct unpacked_name unpacked;
    return !span_starts_with(name, "_") && !name_unpack(name, &unpacked) &&
           generated_parts_remove(parts, GENERATED_VARIANT, name, NULL).data == name.data;
}

static void judge_names(void *context) {
    const struct profile *profile = ((struct plain_names *)context)->profile;
    atomic_uchar *verdicts = ((struct plain_names *)context)->verdicts;
    struct generated_parts parts = {0};
    for (uint32_t i = 0; i < intern_count(&profile->frames); i++) {
        const uint32_t name = profile_frame(profile, i)->name;
        if (atomic_load_explicit(&verdicts[name], memory_order_relaxed) != UNSEEN)
            continue;
        if (task_is_cancelled())
            break;
        atomic_store_explicit(&verdicts[name],
                              is_plain(profile_string(profile, name), &parts) ? PLAIN : NOT_PLAIN,
                              memory_order_relaxed);
    }
    generated_parts_release(&parts);
}

void plain_names_start(struct plain_names *names, const struct profile *profile) {
    const size_t count = intern_count(&profile->strings);
    *names = (struct plain_names){profile,
                                  allocate_zeroed(count, sizeof *names->verdicts),
                                  {.run = judge_names, .context = names}};
    if (count >= FEWEST_STRINGS)
        task_start(&names->task);
}

bool plain_names_have(const struct plain_names *names, uint32_t string) {
    return atomic_load_explicit(&names->verdicts[string], memory_order_relaxed) == PLAIN;
}

void plain_names_stop(struct plain_names *names) {
    task_stop(&names->task);
    free((void *)names->verdicts);
}
