#include "query/time/threads.h"

#include "base/buffer.h"
#include "query/filter/label_filter.h"

enum part { THREAD_ID, THREAD_NAME, PROCESS_ID, PROCESS_NAME, INPUT, CPU, PART_COUNT };

/* Of the keys for one part, the first that a sample has counts. */
static const struct {
    const char *key;
    enum part part;
} known_keys[] = {
    {"virtual_id", THREAD_ID},
    {"tid", THREAD_ID},
    {"thread id", THREAD_ID},
    {"thread.id", THREAD_ID},
    {"thread_id", THREAD_ID},
    {"thread native id", THREAD_ID},
    {"thread_name", THREAD_NAME},
    {"thread name", THREAD_NAME},
    {"thread.name", THREAD_NAME},
    {"thread", THREAD_NAME},
    {"comm", THREAD_NAME},
    {"profile", THREAD_NAME},
    {"pid", PROCESS_ID},
    {"process_id", PROCESS_ID},
    {"process.pid", PROCESS_ID},
    {"process.id", PROCESS_ID},
    {"process", PROCESS_NAME},
    {"process_name", PROCESS_NAME},
    {"process.executable.name", PROCESS_NAME},
    {"app_service", PROCESS_NAME},
    {"file", INPUT},
    {"cpu", CPU},
};

/* Ids of the threads' texts; 0 for what the labels do not say. */
struct description {
    uint32_t values[PART_COUNT], keys[PART_COUNT];
};

struct finding {
    const struct profile *profile;
    struct threads threads;
    uint32_t key_strings[COUNT_OF(known_keys)];
    struct intern_table thread_keys, process_keys;
    VECTOR(struct description) descriptions; /* by thread */
};

static uint32_t keep(struct finding *finding, struct span text) {
    return intern(&finding->threads.texts, text.data, text.length);
}

static const char *text_of(const struct finding *finding, uint32_t id) {
    return intern_get(&finding->threads.texts, id);
}

static struct description describe(struct finding *finding, struct label_set set) {
    struct description found = {0};
    for (size_t k = 0; k < COUNT_OF(known_keys); k++) {
        const enum part part = known_keys[k].part;
        for (size_t i = 0; i < set.count && !found.values[part]; i++) {
            struct short_text storage;
            if (set.items[i].key != finding->key_strings[k])
                continue;
            found.values[part] =
                keep(finding, label_value(finding->profile, &set.items[i], &storage));
            found.keys[part] = keep(finding, span_of(known_keys[k].key));
        }
    }
    /* Each processor has an idle thread, and all of them have the id 0. */
    if (strcmp(text_of(finding, found.values[THREAD_ID]), "0") != 0)
        found.values[CPU] = 0;
    if (profile_input_count(finding->profile) == 1)
        found.values[INPUT] = 0;
    return found;
}

static uint32_t add_thread(struct finding *finding, const struct description *found) {
    const uint32_t *values = found->values;
    const uint32_t process_key[] = {values[INPUT], values[PROCESS_ID],
                                    values[PROCESS_ID] ? 0 : values[PROCESS_NAME]};
    const uint32_t process = intern(&finding->process_keys, process_key, sizeof process_key);
    const enum part telling = values[THREAD_ID] ? THREAD_ID : THREAD_NAME;
    const uint32_t key[] = {process, found->keys[telling], values[telling], values[CPU]};
    const uint32_t id = intern(&finding->thread_keys, key, sizeof key);
    if (process == finding->threads.processes.count)
        VECTOR_PUSH(finding->threads.processes, (struct process){0});
    if (id == finding->threads.all.count) {
        VECTOR_PUSH(finding->descriptions, *found);
        VECTOR_PUSH(finding->threads.all,
                    (struct thread){.id = text_of(finding, values[THREAD_ID]),
                                    .process = process,
                                    .label_key = text_of(finding, found->keys[telling]),
                                    .label_value = text_of(finding, values[telling])});
    }
    /* A thread starts with its parent's name, and then takes its own. */
    if (values[THREAD_NAME])
        finding->descriptions.items[id] = *found;
    return id;
}

static void add_word(struct buffer *name, const char *prefix, const char *word) {
    if (!*word)
        return;
    buffer_separate(name, " ");
    buffer_printf(name, "%s%s", prefix, word);
}

static void name_threads_plainly(struct finding *finding, uint32_t *names) {
    struct buffer name = {0};
    for (size_t i = 0; i < finding->descriptions.count; i++) {
        const uint32_t *values = finding->descriptions.items[i].values;
        const char *given = text_of(finding, values[THREAD_NAME]);
        buffer_clear(&name);
        add_word(&name, given[strspn(given, "0123456789")] ? "" : "thread ", given);
        if (!name.length)
            add_word(&name, "thread ", text_of(finding, values[THREAD_ID]));
        if (!name.length)
            add_word(&name, "", text_of(finding, values[PROCESS_NAME]));
        if (!name.length)
            add_word(&name, "process ", text_of(finding, values[PROCESS_ID]));
        if (!name.length)
            add_word(&name, "", text_of(finding, values[INPUT]));
        names[i] = keep(finding, name.length ? buffer_span(&name) : SPAN("all"));
    }
    buffer_release(&name);
}

/* Adds a part to the names that it tells apart; for PART_COUNT, their place in the list. */
static void tell_apart(struct finding *finding, uint32_t *names, enum part part) {
    const size_t count = finding->descriptions.count;
    const size_t text_count = intern_count(&finding->threads.texts);
    uint32_t *first_plus_one = allocate_zeroed(text_count, sizeof *first_plus_one);
    bool *differs = allocate_zeroed(text_count, sizeof *differs);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = part == PART_COUNT ? i : finding->descriptions.items[i].values[part];
        if (!first_plus_one[names[i]])
            first_plus_one[names[i]] = value + 1;
        differs[names[i]] |= first_plus_one[names[i]] != value + 1;
    }
    struct buffer name = {0};
    for (size_t i = 0; i < count; i++) {
        if (!differs[names[i]])
            continue;
        buffer_clear(&name);
        buffer_add_text(&name, text_of(finding, names[i]));
        if (part == PART_COUNT)
            buffer_printf(&name, " #%zu", i + 1);
        else
            add_word(&name,
                     part == CPU         ? "cpu "
                     : part == THREAD_ID ? ""
                                         : "in ",
                     text_of(finding, finding->descriptions.items[i].values[part]));
        names[i] = keep(finding, buffer_span(&name));
    }
    buffer_release(&name);
    free(differs);
    free(first_plus_one);
}

static void name_threads(struct finding *finding) {
    static const enum part parts[] = {THREAD_ID, CPU, PROCESS_NAME, PROCESS_ID, INPUT, PART_COUNT};
    uint32_t *names = allocate_zeroed(finding->descriptions.count, sizeof *names);
    name_threads_plainly(finding, names);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        tell_apart(finding, names, parts[i]);
    for (size_t i = 0; i < finding->threads.all.count; i++)
        finding->threads.all.items[i].name = text_of(finding, names[i]);
    free(names);
}

/* One without a name of its own is called after its main thread, whose id it shares. */
static void name_processes(struct finding *finding) {
    struct buffer name = {0};
    for (size_t i = 0; i < finding->threads.all.count; i++) {
        const uint32_t *values = finding->descriptions.items[i].values;
        struct process *process =
            &finding->threads.processes.items[finding->threads.all.items[i].process];
        const bool is_main = values[PROCESS_ID] && values[PROCESS_ID] == values[THREAD_ID];
        const uint32_t given =
            values[PROCESS_NAME] || !is_main ? values[PROCESS_NAME] : values[THREAD_NAME];
        if (process->name && !given)
            continue;
        buffer_clear(&name);
        add_word(&name, "", text_of(finding, given));
        add_word(&name, given ? "" : "process ", text_of(finding, values[PROCESS_ID]));
        add_word(&name, name.length ? "in " : "", text_of(finding, values[INPUT]));
        process->name = text_of(finding, keep(finding, buffer_span(&name)));
    }
    buffer_release(&name);
}

struct threads threads_find(const struct profile *profile) {
    struct finding finding = {.profile = profile};
    keep(&finding, SPAN(""));
    for (size_t k = 0; k < COUNT_OF(known_keys); k++)
        finding.key_strings[k] =
            intern_find(&profile->strings, known_keys[k].key, strlen(known_keys[k].key));
    const uint32_t set_count = intern_count(&profile->label_sets);
    finding.threads.of_labels = allocate(set_count, sizeof(uint32_t));
    for (uint32_t set = 0; set < set_count; set++) {
        const struct description found = describe(&finding, profile_labels(profile, set));
        finding.threads.of_labels[set] = add_thread(&finding, &found);
    }
    name_threads(&finding);
    name_processes(&finding);
    intern_release(&finding.thread_keys);
    intern_release(&finding.process_keys);
    VECTOR_RELEASE(finding.descriptions);
    return finding.threads;
}

void threads_release(struct threads *threads) {
    VECTOR_RELEASE(threads->all);
    VECTOR_RELEASE(threads->processes);
    free(threads->of_labels);
    intern_release(&threads->texts);
    *threads = (struct threads){0};
}

uint32_t threads_named(const struct threads *threads, const char *name) {
    for (uint32_t i = 0; name && i < threads->all.count; i++)
        if (strcmp(threads->all.items[i].name, name) == 0)
            return i;
    return NO_THREAD;
}
