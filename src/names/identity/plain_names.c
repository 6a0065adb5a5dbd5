#include "names/identity/plain_names.h"

#include "names/packed.h"

enum { FEWEST_STRINGS = 1 << 10 };
enum verdict { UNSEEN, PLAIN, NOT_PLAIN };

static bool is_plain(struct span name, struct generated_parts *parts) {
    struct unpacked_name unpacked;
    return !span_starts_with(name, "_") && !name_unpack(name, &unpacked) &&
           generated_parts_remove(parts, GENERATED_VARIANT, name, NULL).data == name.data;
}

static inline bool judge(const struct profile *profile, atomic_uchar *verdicts, uint32_t name,
                         struct generated_parts *parts) {
    unsigned char verdict = atomic_load_explicit(&verdicts[name], memory_order_relaxed);
    if (verdict == UNSEEN) {
        verdict = is_plain(profile_string(profile, name), parts) ? PLAIN : NOT_PLAIN;
        atomic_store_explicit(&verdicts[name], verdict, memory_order_relaxed);
    }
    return verdict == PLAIN;
}

bool plain_names_have(const struct plain_names *names, uint32_t name,
                      struct generated_parts *parts) {
    return judge(names->profile, names->verdicts, name, parts);
}

/* From the last frame, to meet the thread that asks. That one keeps writing beside `names` and its
 * task, so they are seldom read. */
static void judge_names(void *context) {
    const struct plain_names *names = context;
    const struct profile *profile = names->profile;
    atomic_uchar *verdicts = names->verdicts;
    struct generated_parts parts = {0};
    for (uint32_t i = profile->frames.count; i-- && (i % FRAME_CHUNK || !task_is_cancelled());)
        judge(profile, verdicts, profile_frame(profile, i)->name, &parts);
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

void plain_names_stop(struct plain_names *names) {
    task_stop(&names->task);
    free((void *)names->verdicts);
}
