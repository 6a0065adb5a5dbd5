#include "base/paths/plan.h"

#include "base/hash.h"
#include "base/paths/order.h"

enum { CHUNK_BYTES = 128 };
/* The last few lookups of a batch have no others to overlap with. A place in it is one byte. */
enum { BATCH_PATHS = UINT8_MAX + 1 };
/* A prefetch that misses the TLB stalls the code some way after it, so such misses overlap only in
 * a burst. A burst of a whole batch is slower again. */
enum { KEYS_FORESEEN_AT_ONCE = 8 };

struct absent_prefix {
    struct key_entry key; /* its value is the path's place in the batch */
    uint32_t start, end;  /* of its last step */
};

struct lookup {
    struct span path;
    struct span before; /* the path before it */
    size_t shared;      /* how far the two are the same */
    size_t first_chunk; /* in the plan's chunks, which are of its first 0, 1, 2... whole ones */
    size_t length;      /* of the longest prefix that is still to be tried */
    struct path_route *route;
};

struct batch {
    const struct key_table *table;
    const struct path_syntax *syntax;
    struct path_plan *plan;
    struct lookup lookups[BATCH_PATHS];
    uint8_t open[BATCH_PATHS]; /* the lookups that have not ended */
    size_t open_count;
};

static inline struct fingerprint append(struct fingerprint before, const char *bytes,
                                        size_t length) {
    const XXH128_hash_t piece = XXH3_128bits(bytes, MIN(length, CHUNK_BYTES));
    return (struct fingerprint){before.low ^ piece.low64, before.high ^ piece.high64};
}

/* It is stirred, so that the order of chunks counts. */
static inline struct fingerprint append_chunk(struct fingerprint before, const char *bytes) {
    const struct fingerprint sum = append(before, bytes, CHUNK_BYTES);
    return (struct fingerprint){key_mix(sum.low), key_mix(sum.high)};
}

/* `earlier` is the lookup of the path before, if that is in the batch. */
__attribute__((flatten)) static void hash_chunks(struct path_plan *plan, struct lookup *lookup,
                                                 const struct lookup *earlier) {
    const size_t whole = lookup->path.length / CHUNK_BYTES;
    const size_t known = earlier ? lookup->shared / CHUNK_BYTES : 0;
    lookup->first_chunk = plan->chunks.count;
    VECTOR_RESERVE(plan->chunks, plan->chunks.count + whole + 1);
    plan->chunks.count += whole + 1;
    struct fingerprint *chunks = &plan->chunks.items[lookup->first_chunk];
    chunks[0] = (struct fingerprint){1, 2};
    if (known)
        memcpy(chunks + 1, &plan->chunks.items[earlier->first_chunk + 1], known * sizeof *chunks);
    for (size_t i = known; i < whole; i++)
        chunks[i + 1] = append_chunk(chunks[i], lookup->path.data + i * CHUNK_BYTES);
}

static inline struct key_entry key_of_prefix(const struct path_plan *plan,
                                             const struct lookup *lookup, size_t length) {
    const size_t rest = length % CHUNK_BYTES;
    const struct fingerprint fingerprint =
        append(plan->chunks.items[lookup->first_chunk + length / CHUNK_BYTES],
               lookup->path.data + length - rest, rest);
    return (struct key_entry){.key = fingerprint.high, .check = (uint32_t)fingerprint.low};
}

/* Whether the prefix that is being tried is one of the path before. */
static bool is_shared(const struct batch *batch, const struct lookup *lookup) {
    return lookup->length <= lookup->shared &&
           (lookup->length == lookup->before.length ||
            batch->syntax->begins_step(span_from(lookup->before, lookup->length)));
}

static void note_absent(struct batch *batch, uint8_t place, struct key_entry key) {
    struct lookup *lookup = &batch->lookups[place];
    const size_t start = batch->syntax->last_step((struct span){lookup->path.data, lookup->length});
    key.value = place;
    VECTOR_PUSH(batch->plan->absent,
                (struct absent_prefix){key, (uint32_t)start, (uint32_t)lookup->length});
    lookup->route->step_count++;
    lookup->length = start;
}

/* Tries the next prefix of every open lookup. Which of them are known is chance, so those that
 * are not are picked out without a branch. */
__attribute__((flatten)) static void look_further(struct batch *batch) {
    struct key_entry keys[BATCH_PATHS];
    uint8_t absent[BATCH_PATHS];
    const size_t count = batch->open_count;
    const struct key_table table = *batch->table;
    for (size_t first = 0; first < count; first += KEYS_FORESEEN_AT_ONCE) {
        const size_t length = MIN(count - first, KEYS_FORESEEN_AT_ONCE);
        for (size_t i = first; i < first + length; i++) {
            const struct lookup *lookup = &batch->lookups[batch->open[i]];
            keys[i] = key_of_prefix(batch->plan, lookup, lookup->length);
        }
        for (size_t i = first; i < first + length; i++)
            key_table_foresee(&table, keys[i].key);
    }
    key_table_find(&table, keys, count);
    size_t absent_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_known = keys[i].value != KEY_TABLE_NEW;
        batch->lookups[batch->open[i]].route->known_node = keys[i].value * is_known;
        absent[absent_count] = (uint8_t)i;
        absent_count += !is_known;
    }
    size_t open_count = 0;
    for (size_t i = 0; i < absent_count; i++) {
        const uint8_t place = batch->open[absent[i]];
        /* Following the path before will have filed it. */
        const bool is_last = is_shared(batch, &batch->lookups[place]);
        note_absent(batch, place, keys[absent[i]]);
        batch->open[open_count] = place;
        open_count += !is_last && batch->lookups[place].length;
    }
    batch->open_count = open_count;
}

static void step_back_to_trail(struct batch *batch) {
    for (; batch->open_count; batch->open_count--) {
        const uint8_t place = batch->open[batch->open_count - 1];
        while (batch->lookups[place].length && !is_shared(batch, &batch->lookups[place]))
            note_absent(batch, place, (struct key_entry){0});
    }
}

static void number_steps(const struct batch *batch, size_t first, const void *context) {
    struct path_plan *plan = batch->plan;
    uint32_t numbers[2 * BATCH_PATHS];
    for (size_t at = 0; at < plan->absent.count; at += COUNT_OF(numbers)) {
        const size_t length = MIN(plan->absent.count - at, COUNT_OF(numbers));
        batch->syntax->recognise(context, &plan->texts.items[at], length, numbers);
        for (size_t i = 0; i < length; i++)
            plan->steps.items[first + at + i].number = numbers[i];
    }
}

/* Absent prefixes were found leaf first, a few of each path at a time. */
static void list_steps(const struct batch *batch, size_t count, const void *context) {
    struct path_plan *plan = batch->plan;
    const size_t first = plan->steps.count;
    size_t ends[BATCH_PATHS];
    for (size_t i = 0, end = 0; i < count; i++) {
        ends[i] = end += batch->lookups[i].route->step_count;
        batch->lookups[i].route->start = (uint32_t)batch->lookups[i].length;
    }
    plan->steps.count += plan->absent.count;
    plan->prefixes.count = batch->table ? plan->steps.count : 0;
    VECTOR_RESERVE(plan->steps, plan->steps.count + 1);
    VECTOR_RESERVE(plan->prefixes, plan->prefixes.count);
    VECTOR_RESERVE(plan->texts, plan->absent.count);
    for (size_t i = 0; i < plan->absent.count; i++) {
        const struct absent_prefix absent = plan->absent.items[i];
        const size_t at = --ends[absent.key.value];
        if (batch->table)
            plan->prefixes.items[first + at] = absent.key;
        plan->steps.items[first + at].end = absent.end;
        plan->texts.items[at] = (struct span){
            batch->lookups[absent.key.value].path.data + absent.start, absent.end - absent.start};
    }
    number_steps(batch, first, context);
}

static void begin_lookups(struct batch *batch, size_t first, size_t count) {
    struct path_plan *plan = batch->plan;
    plan->chunks.count = plan->absent.count = batch->open_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct lookup *lookup = &batch->lookups[i];
        *lookup = (struct lookup){.path = plan->paths[first + i],
                                  .length = plan->paths[first + i].length,
                                  .route = &plan->routes.items[first + i]};
        *lookup->route = (struct path_route){0};
        if (batch->syntax->begins_step && first + i) {
            lookup->before = plan->paths[first + i - 1];
            lookup->shared = paths_shared_length(lookup->before, lookup->path);
        }
        if (batch->table)
            hash_chunks(plan, lookup, i ? lookup - 1 : NULL);
        batch->open[batch->open_count] = (uint8_t)i;
        batch->open_count += lookup->length > 0;
    }
}

void path_plan_make(struct path_plan *plan, const struct key_table *prefixes,
                    const struct path_syntax *syntax, const void *context, const struct span *paths,
                    size_t count) {
    struct batch batch; /* too large to clear for a single path */
    batch.table = prefixes;
    batch.syntax = syntax;
    batch.plan = plan;
    plan->paths = paths;
    plan->is_for_trail = !prefixes;
    plan->prefixes.count = plan->steps.count = plan->routes_followed = plan->steps_followed = 0;
    VECTOR_RESERVE(plan->routes, count);
    plan->routes.count = count;
    for (size_t first = 0; first < count; first += BATCH_PATHS) {
        const size_t length = MIN(count - first, BATCH_PATHS);
        begin_lookups(&batch, first, length);
        if (!prefixes)
            step_back_to_trail(&batch);
        while (batch.open_count)
            look_further(&batch);
        list_steps(&batch, length, context);
    }
}

void path_plan_key_prefixes(struct path_plan *plan, struct span path, const struct path_step *steps,
                            size_t count) {
    struct lookup lookup = {.path = path};
    plan->chunks.count = plan->prefixes.count = 0;
    hash_chunks(plan, &lookup, NULL);
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(plan->prefixes, key_of_prefix(plan, &lookup, steps[i].end));
}

void path_plan_release(struct path_plan *plan) {
    VECTOR_RELEASE(plan->routes);
    VECTOR_RELEASE(plan->steps);
    VECTOR_RELEASE(plan->prefixes);
    VECTOR_RELEASE(plan->chunks);
    VECTOR_RELEASE(plan->absent);
    VECTOR_RELEASE(plan->texts);
}
