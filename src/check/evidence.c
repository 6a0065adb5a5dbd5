#include "check/evidence.h"

#include "check/matcher.h"

enum { TRIGRAM_BITS = 16 };

struct candidate {
    enum evidence_kind kind;
    size_t likeness;
    int64_t weight;
    const struct check_weight *stack;
};

struct search {
    const struct check_samples *samples;
    struct check_weights weights;
    VECTOR(struct check_matcher) matchers;
    /* By hash: 0 if no pattern has the trigram, else the visit that last counted it. */
    uint32_t *trigrams;
    uint32_t visit;
};

static uint32_t *trigram_at(const struct search *search, const char *text) {
    uint32_t bytes = 0;
    memcpy(&bytes, text, 3);
    return &search->trigrams[bytes * UINT32_C(2654435761) >> (32 - TRIGRAM_BITS)];
}

/* Operators stay in: stacks seldom hold them, so their trigrams are seldom counted. */
static void learn_trigrams(const struct search *search, const char *pattern) {
    struct buffer text = {0};
    for (; *pattern; pattern++)
        if (*pattern != '\\')
            buffer_add_byte(&text, (char)(*pattern == '^' || *pattern == '$' ? ';' : *pattern));
    for (size_t i = 0; i + 3 <= text.length; i++)
        *trigram_at(search, text.data + i) = 1;
    buffer_release(&text);
}

/* How many of the patterns' trigrams the stack has, which forgives renamed and missing frames. */
static size_t likeness(struct search *search, struct span text) {
    char window[3] = {0, 0, ';'};
    size_t shared = 0;
    search->visit++;
    for (size_t i = 0; i <= text.length; i++) {
        memmove(window, window + 1, 2);
        window[2] = (char)(i < text.length ? text.data[i] : ';');
        uint32_t *seen = trigram_at(search, window);
        if (*seen && *seen != search->visit) {
            *seen = search->visit;
            shared++;
        }
    }
    return shared;
}

static struct candidate assess(struct search *search, const struct check_weight *stack,
                               struct span text) {
    struct candidate candidate = {.kind = EVIDENCE_NEAREST, .stack = stack};
    for (size_t i = 0; i < search->matchers.count; i++) {
        const struct check_matcher *matcher = &search->matchers.items[i];
        if (!check_matcher_takes_stack(matcher, text))
            continue;
        candidate.kind = EVIDENCE_OTHER_LABELS;
        const struct check_shares shares =
            check_shares_of(search->samples, &search->weights, stack);
        const int64_t weight = check_matcher_weigh(matcher, &shares);
        if (__builtin_add_overflow(candidate.weight, weight, &candidate.weight) ||
            candidate.weight == INT64_MIN)
            candidate.weight = INT64_MAX;
    }
    if (candidate.weight)
        candidate.kind = EVIDENCE_MATCHING;
    else
        candidate.weight = stack->weight;
    if (candidate.kind == EVIDENCE_NEAREST)
        candidate.likeness = likeness(search, text);
    return candidate;
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->likeness != b->likeness)
        return COMPARE(b->likeness, a->likeness);
    if (magnitude(a->weight) != magnitude(b->weight))
        return COMPARE(magnitude(b->weight), magnitude(a->weight));
    return COMPARE(a->stack, b->stack);
}

static void add_found_labels(const struct search *search, const struct check_weight *stack,
                             const struct expected_stack *expected, struct buffer *out) {
    const struct check_share *shares = search->weights.shares.items + stack->first_share;
    size_t largest = 0;
    for (size_t i = 1; i < stack->share_count; i++)
        if (magnitude(shares[i].weight) > magnitude(shares[largest].weight))
            largest = i;
    const struct check_labels labels =
        check_samples_labels(search->samples, shares[largest].label_set);
    for (size_t i = 0; i < expected->labels.count; i++) {
        const char *key = expected->labels.items[i].key;
        size_t found = 0;
        buffer_separate(out, ", ");
        for (size_t j = 0; j < labels.count; j++) {
            if (strcmp(labels.items[j].key, key) != 0)
                continue;
            buffer_printf(out, "%s%c%s", found ? "" : key, found ? ',' : '=',
                          labels.items[j].value);
            found++;
        }
        if (!found)
            buffer_printf(out, "no %s", key);
    }
}

static struct evidence_stack describe(const struct search *search,
                                      const struct candidate *candidate,
                                      const struct assertion *assertion) {
    const struct node *stacks = search->samples->stacks.items;
    struct evidence_stack result = {.weight = {candidate->weight, assertion->total.places}};
    for (uint32_t at = candidate->stack->stack; at; at = stacks[at].parent)
        VECTOR_PUSH(result.frames, NULL);
    size_t depth = result.frames.count;
    for (uint32_t at = candidate->stack->stack; depth; at = stacks[at].parent)
        result.frames.items[--depth] =
            span_copy(intern_span(&search->samples->texts, stacks[at].frame));
    struct buffer labels = {0};
    if (candidate->kind == EVIDENCE_OTHER_LABELS && assertion->stack)
        add_found_labels(search, candidate->stack, assertion->stack, &labels);
    result.labels = string_copy(buffer_text(&labels));
    buffer_release(&labels);
    return result;
}

static struct evidence find_evidence(struct search *search, const struct assertion *assertion,
                                     size_t limit) {
    struct evidence evidence = {.kind = EVIDENCE_NEAREST};
    VECTOR(struct candidate) candidates = {0};
    struct buffer text = {0};
    for (size_t i = 0; i < search->weights.stacks.count; i++) {
        const struct check_weight *stack = &search->weights.stacks.items[i];
        check_samples_stack_text(search->samples, stack->stack, &text);
        const struct candidate candidate = assess(search, stack, buffer_span(&text));
        if (candidate.kind < evidence.kind) {
            evidence.kind = candidate.kind;
            candidates.count = 0;
        }
        if (candidate.kind == evidence.kind)
            VECTOR_PUSH(candidates, candidate);
    }
    VECTOR_SORT(candidates, compare_candidates);
    evidence.count = candidates.count;
    for (size_t i = 0; i < MIN(candidates.count, limit); i++)
        VECTOR_PUSH(evidence.stacks, describe(search, &candidates.items[i], assertion));
    VECTOR_RELEASE(candidates);
    buffer_release(&text);
    return evidence;
}

struct evidence check_evidence(const struct check *check, const struct assertion *assertion,
                               size_t limit) {
    struct evidence evidence = {.kind = EVIDENCE_NEAREST};
    if (assertion->kind > ASSERT_SUM)
        return evidence;
    struct search search = {.samples = &check->samples,
                            .trigrams = allocate_zeroed(1 << TRIGRAM_BITS, sizeof(uint32_t)),
                            .visit = 1};
    struct error error; /* all of this has succeeded once, for the check itself */
    bool ok = check_weights_init(&search.weights, search.samples, assertion->type, &error);
    const struct expected_stack *expected =
        assertion->stack ? assertion->stack : assertion->group->stacks.items;
    for (size_t i = 0; ok && i < (assertion->stack ? 1 : assertion->group->stacks.count); i++) {
        struct check_matcher matcher;
        ok = check_matcher_init(&matcher, &expected[i], &error);
        VECTOR_PUSH(search.matchers, matcher);
        learn_trigrams(&search, expected[i].pattern);
    }
    if (ok)
        evidence = find_evidence(&search, assertion, limit);
    for (size_t i = 0; i < search.matchers.count; i++)
        check_matcher_release(&search.matchers.items[i]);
    VECTOR_RELEASE(search.matchers);
    check_weights_release(&search.weights);
    free(search.trigrams);
    return evidence;
}

void evidence_release(struct evidence *evidence) {
    for (size_t i = 0; i < evidence->stacks.count; i++) {
        string_vector_release(&evidence->stacks.items[i].frames);
        free(evidence->stacks.items[i].labels);
    }
    VECTOR_RELEASE(evidence->stacks);
}

const char *evidence_title(const struct evidence *evidence) {
    static const char *const titles[] = {[EVIDENCE_MATCHING] = "matching stacks",
                                         [EVIDENCE_OTHER_LABELS] = "stacks with other labels",
                                         [EVIDENCE_NEAREST] = "nearest stacks"};
    return titles[evidence->kind];
}
