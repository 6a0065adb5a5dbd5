#include "cli/side_operands.h"

#include "cli/option.h"

#include <unistd.h>

static enum side side_of(const struct option *option) {
    return option->offset == offsetof(struct arguments, request.sides[SIDE_BASE].inputs) ? SIDE_BASE
           : option->offset == offsetof(struct arguments, request.sides[SIDE_NEW].inputs)
               ? SIDE_NEW
               : SIDE_COUNT;
}

bool option_names_run(const struct option *option) {
    return side_of(option) != SIDE_COUNT;
}

static bool names_input(const char *word) {
    return strcmp(word, "-") == 0 || strstr(word, "://") || access(word, F_OK) == 0;
}

static bool looks_like_run(const char *word, const char *run) {
    const char *extension = strrchr(span_basename(span_of(word)).data, '.');
    const char *wanted = strrchr(span_basename(span_of(run)).data, '.');
    return names_input(word) && collection_is_folder(word) == collection_is_folder(run) &&
           strcmp(extension ? extension : "", wanted ? wanted : "") == 0;
}

/* A pattern such as "main" or "." may happen to name a file too. */
static size_t find_pattern(const struct arguments *arguments, const uint32_t *leaders,
                           const char *run) {
    const char *const *operands = arguments->operands.items;
    if (!leaders[0] && !looks_like_run(operands[0], run))
        return 0;
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (!names_input(operands[i]))
            return i;
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (!looks_like_run(operands[i], run))
            return i;
    return 0;
}

static bool differ_only_in_digits(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* With one flag, as with pprof's -base, operands are the other side. They stay with the flag only
 * if others are left for that side: ones that came before it, or that are named otherwise. */
static void leave_other_side(const struct arguments *arguments, uint32_t *leaders, size_t first) {
    const size_t count = arguments->operands.count;
    if (first == count || !leaders[first])
        return;
    size_t end = first;
    while (end < count && leaders[end] &&
           differ_only_in_digits(arguments->operands.items[end],
                                 arguments->given.items[leaders[end] - 1].value))
        end++;
    for (size_t i = end == count ? first : end; i < count; i++)
        leaders[i] = 0;
}

/* Each becomes an option of its own, in its place, since the order of runs matters to --ops. */
static void move_to_sides(struct arguments *arguments, const uint32_t *leaders) {
    __typeof__(arguments->given) given = {0};
    for (size_t i = 0; i < arguments->given.count; i++) {
        VECTOR_PUSH(given, arguments->given.items[i]);
        for (size_t j = 0; j < arguments->operands.count; j++)
            if (leaders[j] == i + 1)
                VECTOR_PUSH(given, (struct given_option){arguments->given.items[i].option,
                                                         arguments->operands.items[j]});
    }
    VECTOR_RELEASE(arguments->given);
    arguments->given = given;
    size_t kept = 0;
    for (size_t i = 0; i < arguments->operands.count; i++)
        if (!leaders[i])
            arguments->operands.items[kept++] = arguments->operands.items[i];
    arguments->operands.count = kept;
    struct side_request *sides = arguments->request.sides;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        string_vector_release(&sides[side].inputs);
    for (size_t i = 0; i < given.count; i++) {
        const enum side side = side_of(given.items[i].option);
        if (side != SIDE_COUNT)
            VECTOR_PUSH(sides[side].inputs, string_copy(given.items[i].value));
    }
}

void side_operands_assign(struct arguments *arguments, uint32_t *leaders, bool has_pattern) {
    const string_vector *base = &arguments->request.sides[SIDE_BASE].inputs;
    const string_vector *new = &arguments->request.sides[SIDE_NEW].inputs;
    if (!arguments->operands.count || (!base->count && !new->count))
        return;
    if (has_pattern) {
        const char **operands = arguments->operands.items;
        const size_t at = find_pattern(arguments, leaders, (base->count ? base : new)->items[0]);
        const char *pattern = operands[at];
        memmove(operands + 1, operands, at * sizeof *operands);
        memmove(leaders + 1, leaders, at * sizeof *leaders);
        operands[0] = pattern;
        leaders[0] = 0;
    }
    if (!base->count || !new->count)
        leave_other_side(arguments, leaders, has_pattern);
    move_to_sides(arguments, leaders);
}
