#include "base/regex.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

/* Most subjects need few steps. Those that need more draw on an allowance, so that a pattern that
 * is merely slow on every one of many names is stopped too. */
enum { USUAL_STEPS = 100000, MOST_STEPS = 20000000, STEP_ALLOWANCE = 400000000, STEP_GROWTH = 4 };
/* Steps are counted afresh at each starting place, and one step may scan the whole subject. So on a
 * long one the places and the steps start few and double, until a limit on processor time. */
enum { LONG_SUBJECT_BYTES = 4096, FIRST_SCANNED_BYTES = 1 << 24, LONG_SUBJECT_SECONDS = 1 };
enum { FIRST_STACK_BYTES = 32 << 10, MOST_STACK_BYTES = 32 << 20 };

struct regex {
    char *pattern;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    bool is_anchored;
    struct regex *original; /* itself, unless it is a fork; only that has the next two */
    _Atomic int64_t allowance;
    atomic_bool is_stopped;
};

static bool is_ascii(struct span text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] & 0x80)
            return false;
    return true;
}

static bool is_utf8(struct span text) {
    while (text.length)
        if (text_take_character(&text) == TEXT_INVALID)
            return false;
    return true;
}

static void explain(struct span pattern, int code, size_t offset, struct error *error) {
    PCRE2_UCHAR cause[160];
    pcre2_get_error_message(code, cause, sizeof cause);
    const struct span before = span_from(span_head(pattern, offset), offset > 60 ? offset - 60 : 0);
    const struct span after = span_from(pattern, offset);
    /* The names of Go's methods, as in main.(*server).run, are often pasted whole. */
    const bool may_be_name = span_find_text(pattern, ".(*") != SPAN_NOT_FOUND;
    error_format(error, "bad pattern at column %zu: %s: %.*s <-- here%s%.*s%s", offset,
                 (const char *)cause, SPAN_QUOTE(before), after.length ? " " : "",
                 SPAN_QUOTE(after), may_be_name ? "; \\Q before a name takes it as it is" : "");
}

static struct regex *make_matcher(pcre2_code *code, bool is_anchored) {
    struct regex *regex = allocate(1, sizeof *regex);
    *regex = (struct regex){
        .code = code,
        .match = pcre2_match_data_create(1, NULL),
        .context = pcre2_match_context_create(NULL),
        .stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MOST_STACK_BYTES, NULL),
        .is_anchored = is_anchored,
        .original = regex,
        .allowance = STEP_ALLOWANCE,
    };
    if (!regex->match || !regex->context)
        memory_exhausted();
    pcre2_jit_stack_assign(regex->context, NULL, regex->stack);
    return regex;
}

struct regex *regex_new(struct span pattern, unsigned flags, struct error *error) {
    uint32_t options = PCRE2_DOLLAR_ENDONLY | PCRE2_USE_OFFSET_LIMIT;
    /* As bytes where that means the same, so that names with invalid UTF-8 match too. */
    if (!is_ascii(pattern) && is_utf8(pattern))
        options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
    if (flags & REGEX_WHOLE)
        options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
    if (flags & REGEX_IGNORE_CASE)
        options |= PCRE2_CASELESS;
    int cause = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.data, pattern.length, options, &cause, &offset, NULL);
    if (!code) {
        explain(pattern, cause, offset, error);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* the interpreter stands in if this fails */
    struct regex *regex = make_matcher(code, flags & REGEX_WHOLE);
    regex->pattern = span_copy(pattern);
    return regex;
}

struct regex *regex_fork(struct regex *regex) {
    struct regex *fork = make_matcher(regex->code, regex->is_anchored);
    fork->original = regex->original;
    return fork;
}

void regex_set_origin(struct regex *regex, const char *pattern) {
    string_replace(&regex->pattern, pattern);
}

void regex_free(struct regex *regex) {
    if (!regex)
        return;
    pcre2_jit_stack_free(regex->stack);
    pcre2_match_context_free(regex->context);
    pcre2_match_data_free(regex->match);
    if (regex->original == regex)
        pcre2_code_free(regex->code);
    free(regex->pattern);
    free(regex);
}

/* Tries the starting places up to `last_start`. */
static int match_up_to(const struct regex *regex, struct span subject, size_t last_start) {
    pcre2_set_offset_limit(regex->context, last_start);
    return pcre2_match(regex->code, (PCRE2_SPTR)subject.data, subject.length, 0, 0, regex->match,
                       regex->context);
}

static int match_long(const struct regex *regex, struct span subject) {
    const int64_t deadline_ns = thread_time_ns() + LONG_SUBJECT_SECONDS * NANOSECONDS_PER_SECOND;
    size_t last_start = regex->is_anchored ? subject.length : 1;
    uint32_t steps = (uint32_t)(FIRST_SCANNED_BYTES / subject.length) + 1;
    while (thread_time_ns() < deadline_ns && steps <= 2 * MOST_STEPS) {
        pcre2_set_match_limit(regex->context, steps);
        const int result = match_up_to(regex, subject, MIN(last_start, subject.length));
        if (result == PCRE2_ERROR_MATCHLIMIT)
            steps *= 2;
        else if (result == PCRE2_ERROR_NOMATCH && last_start < subject.length)
            last_start *= 2;
        else
            return result;
    }
    return PCRE2_ERROR_MATCHLIMIT;
}

static int match_short(struct regex *regex, struct span subject) {
    for (uint32_t steps = USUAL_STEPS;; steps *= STEP_GROWTH) {
        pcre2_set_match_limit(regex->context, steps);
        const int result = match_up_to(regex, subject, PCRE2_UNSET);
        if (result != PCRE2_ERROR_MATCHLIMIT)
            return result;
        const int64_t cost = (int64_t)steps * STEP_GROWTH;
        const int64_t left = atomic_fetch_sub(&regex->original->allowance, cost) - cost;
        if (steps > MOST_STEPS || left < 0)
            return result;
    }
}

bool regex_matches(struct regex *regex, struct span subject) {
    if (regex->original->is_stopped)
        return false;
    const int result = subject.length > LONG_SUBJECT_BYTES ? match_long(regex, subject)
                                                           : match_short(regex, subject);
    if (result < PCRE2_ERROR_NOMATCH)
        regex->original->is_stopped = true;
    return result >= 0;
}

bool regex_find(struct regex *regex, struct span subject, size_t start, struct span *found) {
    if (pcre2_match(regex->code, (PCRE2_SPTR)subject.data, subject.length, start, 0, regex->match,
                    NULL) < 0)
        return false;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(regex->match);
    *found = span_from(span_head(subject, ends[1]), ends[0]);
    return true;
}

bool regex_check(const struct regex *regex, struct error *error) {
    return !regex->is_stopped ||
           error_set(error,
                     "stopped the pattern %.200s: it backtracks too much; avoid "
                     "nested repeats such as (a+)+",
                     regex->pattern);
}

void regex_add_literal(struct buffer *out, struct span text) {
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if ((unsigned char)c < ' ') {
            buffer_printf(out, "\\x%02x", (unsigned)c);
            continue;
        }
        if (strchr("\\.+*?()|[]{}^$", c))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, c);
    }
}
