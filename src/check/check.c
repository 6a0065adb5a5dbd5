#include "check/check.h"

#include "base/timestamp.h"
#include "base/units.h"
#include "check/matcher.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

__extension__ typedef __int128 wide_integer;

const char *assertion_kind_name(enum assertion_kind kind) {
    static const char *const names[] = {[ASSERT_PERCENT] = "percent",
                                        [ASSERT_VALUE] = "value",
                                        [ASSERT_SUM] = "value-matching-sum",
                                        [ASSERT_TYPE] = "profile-type",
                                        [ASSERT_FILE] = "pprof-regex"};
    return names[kind];
}

struct assertion assertion_copy(const struct assertion *assertion) {
    struct assertion copy = *assertion;
    char **const texts[] = {&copy.labels, &copy.expected, &copy.actual, &copy.unit};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = string_copy(*texts[i]);
    return copy;
}

void assertion_release(struct assertion *assertion) {
    free(assertion->labels);
    free(assertion->expected);
    free(assertion->actual);
    free(assertion->unit);
}

struct assertion assertion_unmet(enum assertion_kind kind, const struct expected_group *group,
                                 char *expected, char *actual) {
    struct assertion assertion = {.kind = kind,
                                  .group = group,
                                  .type = group ? group->type : "",
                                  .pattern = "",
                                  .labels = string_copy(""),
                                  .unit = string_copy("")};
    assertion.expected = expected;
    assertion.actual = actual;
    return assertion;
}

bool check_is_whole(const struct profile *profile, struct error *error) {
    if (!profile->meta.is_damaged && !profile->meta.skipped_lines)
        return true;
    struct buffer causes = {0};
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            buffer_printf(&causes, "%s%s", causes.length ? "; " : ": ",
                          profile_text(profile, profile->notes.items[i].text));
    error_format(error, "a damaged profile is not checked%s", buffer_text(&causes));
    buffer_release(&causes);
    return false;
}

/* A group's matchers, arranged so that a stack meets only those that may take it. */
struct matching {
    VECTOR(struct check_matcher) matchers;
    id_vector with_regex;
    struct intern_table whole_texts;
    id_vector last_by_text, previous; /* chains of matchers, counted from 1 */
};

static bool add_matcher(struct matching *matching, const struct expected_stack *expected,
                        struct error *error) {
    const uint32_t index = (uint32_t)matching->matchers.count;
    struct check_matcher matcher;
    const bool ok = check_matcher_init(&matcher, expected, error);
    VECTOR_PUSH(matching->matchers, matcher);
    if (matcher.regex) {
        VECTOR_PUSH(matching->with_regex, index);
        return ok;
    }
    uint32_t *last = id_vector_slot(&matching->last_by_text,
                                    intern(&matching->whole_texts, buffer_text(&matcher.whole_text),
                                           matcher.whole_text.length));
    *id_vector_slot(&matching->previous, index) = *last;
    *last = index + 1;
    return ok;
}

static void find_takers(const struct matching *matching, struct span text, id_vector *takers) {
    takers->count = 0;
    const uint32_t known = intern_find(&matching->whole_texts, text.data, text.length);
    for (uint32_t link = known == INTERN_NONE ? 0 : matching->last_by_text.items[known]; link;
         link = matching->previous.items[link - 1])
        VECTOR_PUSH(*takers, link - 1);
    for (size_t i = 0; i < matching->with_regex.count; i++)
        if (check_matcher_takes_stack(&matching->matchers.items[matching->with_regex.items[i]],
                                      text))
            VECTOR_PUSH(*takers, matching->with_regex.items[i]);
}

bool check_match(const struct check_samples *samples, const struct check_weights *weights,
                 const struct expected_group *group, int64_t *matched, struct error *error) {
    struct matching matching = {0};
    struct buffer text = {0};
    id_vector takers = {0};
    bool ok = true;
    memset(matched, 0, group->stacks.count * sizeof *matched);
    for (size_t i = 0; ok && i < group->stacks.count; i++)
        ok = add_matcher(&matching, &group->stacks.items[i], error);
    for (size_t i = 0; ok && i < weights->stacks.count; i++) {
        const struct check_weight *stack = &weights->stacks.items[i];
        check_samples_stack_text(samples, stack->stack, &text);
        find_takers(&matching, buffer_span(&text), &takers);
        struct check_shares shares = check_shares_of(samples, weights, stack);
        if (takers.count > 1)
            check_shares_index(&shares);
        for (size_t j = 0; j < takers.count; j++)
            matched[takers.items[j]] +=
                check_matcher_weigh(&matching.matchers.items[takers.items[j]], &shares);
        VECTOR_RELEASE(shares.by_label);
    }
    for (size_t i = 0; i < matching.matchers.count; i++) {
        ok = ok && check_matcher_finished(&matching.matchers.items[i], error);
        check_matcher_release(&matching.matchers.items[i]);
    }
    VECTOR_RELEASE(matching.matchers);
    VECTOR_RELEASE(matching.with_regex);
    VECTOR_RELEASE(matching.last_by_text);
    VECTOR_RELEASE(matching.previous);
    intern_release(&matching.whole_texts);
    VECTOR_RELEASE(takers);
    buffer_release(&text);
    return ok;
}

/* One group being judged. */
struct judging {
    struct check *check;
    const struct expected_group *group;
    struct check_weights weights;
    double seconds; /* what values are multiplied by; 0 if they are not rates */
};

static struct assertion *add_assertion(const struct judging *judging, enum assertion_kind kind,
                                       const struct expected_stack *stack, int64_t matched) {
    const struct sample_type *type = judging->weights.type;
    struct buffer labels = {0};
    if (stack)
        expected_stack_add_labels(stack, &labels);
    VECTOR_PUSH(judging->check->assertions,
                (struct assertion){
                    .kind = kind,
                    .group = judging->group,
                    .stack = stack,
                    .type = judging->group->type,
                    .pattern = stack ? stack->pattern : "",
                    .labels = string_copy(buffer_text(&labels)),
                    .unit = string_copy(profile_text(judging->check->samples.profile, type->unit)),
                    .margin = stack ? stack->margin : judging->group->margin,
                    .matched = {matched, type->places},
                    .total = {judging->weights.total, type->places},
                });
    buffer_release(&labels);
    return &VECTOR_LAST(judging->check->assertions);
}

int64_t check_percent(int64_t matched, int64_t total) {
    const wide_integer share = total ? (wide_integer)matched * 100 / total : 0;
    /* Negative samples can bring the total so near zero that the share is past 64 bits. */
    return (int64_t)MAX(MIN(share, INT64_MAX), -INT64_MAX);
}

static void judge_percent(struct assertion *assertion, int64_t percent) {
    const wide_integer share = check_percent(assertion->matched.digits, assertion->total.digits);
    const wide_integer distance = share < percent ? percent - share : share - percent;
    assertion->passed = distance <= assertion->margin;
    assertion->target = (double)percent;
    assertion->error = (double)distance;
    assertion->measured = (struct decimal){(int64_t)share, 0};
    assertion->expected = string_format("%" PRId64 "%% +/- %" PRId64, percent, assertion->margin);
    assertion->actual =
        string_format("%" PRId64 "%% (%s of %s)", assertion->measured.digits,
                      quantity_format(decimal_to_double(assertion->matched), assertion->unit).text,
                      quantity_format(decimal_to_double(assertion->total), assertion->unit).text);
}

static void judge_value(struct assertion *assertion, int64_t value, double seconds) {
    const double matched = decimal_to_double(assertion->matched);
    const double target = seconds > 0 ? (double)value * seconds : (double)value;
    assertion->target = target;
    assertion->error = fabs((matched - target) / fmax(target, DBL_TRUE_MIN) * 100);
    assertion->passed = assertion->error <= (double)assertion->margin;
    assertion->measured = assertion->matched;
    struct buffer text = {0};
    buffer_printf(&text, "%s +/- %" PRId64 "%%", quantity_format(target, assertion->unit).text,
                  assertion->margin);
    if (seconds > 0)
        buffer_printf(&text, " (%s/s over %s)",
                      quantity_format((double)value, assertion->unit).text,
                      quantity_format(seconds, "seconds").text);
    assertion->expected = buffer_detach(&text);
    buffer_add_text(&text, quantity_format(matched, assertion->unit).text);
    if (target > 0 && assertion->error > 0)
        buffer_printf(&text, " (%.*g%% %s)", assertion->error < 1000 ? 4 : 8, assertion->error,
                      matched < target ? "under" : "over");
    assertion->actual = buffer_detach(&text);
}

static bool judge_group(const struct judging *judging, struct error *error) {
    const struct expected_group *group = judging->group;
    int64_t *matched = allocate(group->stacks.count, sizeof *matched);
    bool ok = check_match(&judging->check->samples, &judging->weights, group, matched, error);
    int64_t sum = 0;
    for (size_t i = 0; ok && i < group->stacks.count; i++) {
        const struct expected_stack *stack = &group->stacks.items[i];
        if (stack->has_value)
            judge_value(add_assertion(judging, ASSERT_VALUE, stack, matched[i]), stack->value,
                        judging->seconds);
        if (stack->has_percent)
            judge_percent(add_assertion(judging, ASSERT_PERCENT, stack, matched[i]),
                          stack->percent);
        if (group->has_sum && (__builtin_add_overflow(sum, matched[i], &sum) || sum == INT64_MIN))
            ok = error_set(error, "overflow: the matching sum of %s does not fit 64 bits",
                           group->type);
    }
    if (ok && group->has_sum)
        judge_value(add_assertion(judging, ASSERT_SUM, NULL, sum), group->sum, judging->seconds);
    free(matched);
    return ok;
}

static bool weighs_anything(const struct profile *profile) {
    for (size_t i = 0; i < profile->types.count; i++)
        if (profile->types.items[i].total)
            return true;
    return false;
}

static struct assertion missing_type(const struct profile *profile,
                                     const struct expected_group *group) {
    struct buffer types = {0};
    for (size_t i = 0; i < profile->types.count && weighs_anything(profile); i++)
        buffer_printf(&types, "%s%s", i ? ", " : "only ",
                      profile_text(profile, profile->types.items[i].name));
    if (!types.length)
        buffer_add_text(&types, "no samples");
    return assertion_unmet(ASSERT_TYPE, group, string_format("samples of type %s", group->type),
                           buffer_detach(&types));
}

const struct check *check_new(const struct expectations *expectations,
                              const struct indexed_profile *indexed, const bool *applies,
                              struct error *error) {
    const struct profile *profile = indexed->profile;
    if (!check_is_whole(profile, error))
        return NULL;
    struct check *check = allocate_zeroed(1, sizeof *check);
    check->indexed = indexed_profile_retain(indexed);
    check_samples_init(&check->samples, indexed);
    struct judging judging = {.check = check};
    if (expectations->scale_by_duration)
        judging.seconds = (double)profile->meta.duration_ns / (double)NANOSECONDS_PER_SECOND;
    bool ok = true;
    for (size_t i = 0; ok && i < expectations->groups.count; i++) {
        if (applies && !applies[i])
            continue;
        judging.group = &expectations->groups.items[i];
        ok = check_weights_init(&judging.weights, &check->samples, judging.group->type, error);
        if (ok && judging.weights.type && weighs_anything(profile))
            ok = judge_group(&judging, error);
        else if (ok)
            VECTOR_PUSH(check->assertions, missing_type(profile, judging.group));
        check_weights_release(&judging.weights);
    }
    if (ok)
        return check;
    check_free(check);
    return NULL;
}

void check_free(const struct check *made) {
    struct check *check = (struct check *)made;
    if (!check)
        return;
    for (size_t i = 0; i < check->assertions.count; i++)
        assertion_release(&check->assertions.items[i]);
    VECTOR_RELEASE(check->assertions);
    check_samples_release(&check->samples);
    indexed_profile_release(check->indexed);
    free(check);
}
