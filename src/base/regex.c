#include "base/regex.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/time_limit.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

/* Steps are counted afresh at each starting place, and one step may scan the whole subject. So they
 * bound the work only while both are few, and any other match is timed. */
enum { SHORT_SUBJECT_BYTES = 4096, USUAL_STEPS = 100000, MOST_STEPS = 25000000 };
#define MOST_UNTIMED_SCAN_BYTES (UINT64_C(1) << 32)
/* Time beyond the usual draws on an allowance, so that a pattern that is merely slow on every one
 * of many names is stopped too. */
enum { MOST_SECONDS = 1, USUAL_NS_PER_BYTE = 1000, ALLOWANCE_SECONDS = 2 };
enum { FIRST_STACK_BYTES = 32 << 10, MOST_STACK_BYTES = 32 << 20 };

struct regex {
    char *pattern;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    struct regex *original; /* itself, unless it is a fork; only that has the next two */
    _Atomic int64_t allowance_ns;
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

static struct regex *make_matcher(pcre2_code *code) {
    struct regex *regex = allocate(1, sizeof *regex);
    *regex = (struct regex){
        .code = code,
        .match = pcre2_match_data_create(1, NULL),
        .context = pcre2_match_context_create(NULL),
        .original = regex,
        .allowance_ns = ALLOWANCE_SECONDS * NANOSECONDS_PER_SECOND,
    };
    if (!regex->match || !regex->context)
        memory_exhausted();
    return regex;
}

struct regex *regex_new(struct span pattern, unsigned flags, struct error *error) {
    uint32_t options = PCRE2_DOLLAR_ENDONLY;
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
    struct regex *regex = make_matcher(code);
    regex->pattern = span_copy(pattern);
    return regex;
}

struct regex *regex_fork(struct regex *regex) {
    struct regex *fork = make_matcher(regex->code);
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

struct attempt {
    const struct regex *regex;
    struct span subject;
    uint32_t steps;
    int result;
};

static void make_attempt(void *context) {
    struct attempt *attempt = context;
    const struct regex *regex = attempt->regex;
    pcre2_set_match_limit(regex->context, attempt->steps);
    attempt->result = pcre2_match(regex->code, (PCRE2_SPTR)attempt->subject.data,
                                  attempt->subject.length, 0, 0, regex->match, regex->context);
}

/* The interpreter allocates as it goes, and machine code does not. */
static bool can_be_abandoned(const struct regex *regex) {
    size_t machine_code_bytes = 0;
    pcre2_pattern_info(regex->code, PCRE2_INFO_JITSIZE, &machine_code_bytes);
    return machine_code_bytes;
}

/* Callouts could read the clock instead, but they turn off the optimisations that keep a pattern
 * such as .+x linear. */
static int match_timed(struct regex *regex, struct span subject) {
    struct attempt attempt = {regex, subject, .steps = MOST_STEPS};
    const int64_t start_ns = thread_time_ns();
    if (!can_be_abandoned(regex))
        make_attempt(&attempt);
    else if (!run_within(MOST_SECONDS * NANOSECONDS_PER_SECOND, make_attempt, &attempt))
        return PCRE2_ERROR_MATCHLIMIT;
    const int64_t excess_ns =
        thread_time_ns() - start_ns - (int64_t)subject.length * USUAL_NS_PER_BYTE;
    if (excess_ns > 0 && atomic_fetch_sub(&regex->original->allowance_ns, excess_ns) < excess_ns)
        return PCRE2_ERROR_MATCHLIMIT;
    return attempt.result;
}

/* Setting a timer takes many times as long as most matches do. */
static int match_untimed(const struct regex *regex, struct span subject) {
    if (subject.length > SHORT_SUBJECT_BYTES)
        return PCRE2_ERROR_MATCHLIMIT;
    const uint64_t steps = MOST_UNTIMED_SCAN_BYTES / (subject.length * subject.length + 1);
    struct attempt attempt = {regex, subject, .steps = (uint32_t)MIN(steps, USUAL_STEPS)};
    make_attempt(&attempt);
    return attempt.result;
}

/* Not before it is needed, since it is a mapping of its own. */
static void provide_stack(struct regex *regex) {
    regex->stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MOST_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(regex->context, NULL, regex->stack);
}

bool regex_matches(struct regex *regex, struct span subject) {
    if (regex->original->is_stopped)
        return false;
    if (!regex->stack)
        provide_stack(regex);
    int result = match_untimed(regex, subject);
    if (result == PCRE2_ERROR_MATCHLIMIT)
        result = match_timed(regex, subject);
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
