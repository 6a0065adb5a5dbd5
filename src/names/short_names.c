#include "names/short_names.h"

#include "base/hash.h"
#include "base/intern.h"
#include "base/text.h"
#include "names/shorten.h"

#include <stdatomic.h>

/* The forms that are tried in turn. After them comes the whole name. */
static const struct shortening forms[] = {
    {.more_qualifiers = 0},
    {.keeps_arguments = true},
    {.more_qualifiers = 1},
    {.more_qualifiers = 2},
    {.keeps_arguments = true, .keeps_templates = true},
    {.more_qualifiers = 4},
};

enum { LEAST_HEAD = 2, LEAST_COLUMNS_TO_ELIDE = 8, SHOWN_OF_DIFFERENCE = 3 };
/* Each qualifier that is dropped costs a pass over the rest. */
enum { LONGEST_TO_TRIM = 2048 };

struct short_name {
    struct span text;
    uint32_t common_start; /* the longest start that it shares with another */
};

struct short_names {
    struct short_name *all;
    struct intern_table texts;
    struct intern_table tails; /* each text from any of its qualifiers on */
    id_vector tail_counts;
    uint64_t fingerprint; /* of the whole names and their places */
    atomic_uint references;
};

static uint32_t add_form(struct short_names *names, struct span whole, size_t form,
                         struct buffer *scratch) {
    buffer_clear(scratch);
    if (form < COUNT_OF(forms))
        name_shorten(whole, forms[form], scratch);
    const struct span text = scratch->length ? buffer_span(scratch) : whole;
    return intern(&names->texts, text.data, text.length);
}

/* A name that takes its next form may meet one that had been alone, which then goes on too. */
static void choose_forms(struct short_names *names, const struct span *wholes, size_t count) {
    uint32_t *texts = allocate(count, sizeof *texts);
    uint8_t *chosen = allocate_zeroed(count, sizeof *chosen);
    id_vector users = {0}; /* by text */
    id_vector alike = {0};
    struct buffer scratch = {0};
    for (uint32_t i = 0; i < count; i++)
        if (wholes[i].data)
            VECTOR_PUSH(alike, i);
    while (alike.count) {
        for (size_t i = 0; i < alike.count; i++) {
            const uint32_t at = alike.items[i];
            if (chosen[at])
                --*id_vector_slot(&users, texts[at]);
            texts[at] = add_form(names, wholes[at], chosen[at]++, &scratch);
            ++*id_vector_slot(&users, texts[at]);
            names->all[at].text = intern_span(&names->texts, texts[at]);
        }
        alike.count = 0;
        for (uint32_t i = 0; i < count; i++)
            if (chosen[i] && chosen[i] <= COUNT_OF(forms) && users.items[texts[i]] > 1)
                VECTOR_PUSH(alike, i);
    }
    buffer_release(&scratch);
    VECTOR_RELEASE(alike);
    VECTOR_RELEASE(users);
    free(chosen);
    free(texts);
}

static int compare_texts(const void *left, const void *right) {
    return span_compare((*(struct short_name *const *)left)->text,
                        (*(struct short_name *const *)right)->text);
}

static void find_common_starts(struct short_names *names, size_t count) {
    VECTOR(struct short_name *) order = {0};
    for (size_t i = 0; i < count; i++)
        if (names->all[i].text.length)
            VECTOR_PUSH(order, &names->all[i]);
    VECTOR_SORT(order, compare_texts);
    for (size_t i = 1; i < order.count; i++) {
        struct short_name *a = order.items[i - 1];
        struct short_name *b = order.items[i];
        while (b->common_start < MIN(a->text.length, b->text.length) &&
               a->text.data[b->common_start] == b->text.data[b->common_start])
            b->common_start++;
        a->common_start = MAX(a->common_start, b->common_start);
    }
    VECTOR_RELEASE(order);
}

/* The part of a name after its next qualifier; empty if that would tell too little. */
static struct span after_qualifier(struct span name) {
    const size_t end = MIN(span_find(name, ' '), name.length);
    for (size_t i = 0; i + 1 < end && name.data[i] != '['; i++) {
        const char c = name.data[i];
        if (c == '(' && i)
            break;
        if (c != '.' && c != '\\' && c != '`' && !span_starts_with(span_from(name, i), "::"))
            continue;
        const struct span rest = span_from(name, i + 1 + (c == ':'));
        const bool is_closure =
            span_starts_with(rest, "func") && rest.length > 4 && is_digit(rest.data[4]);
        return rest.length > 3 && !is_closure && !is_digit(rest.data[0]) && rest.data[0] != '{'
                   ? rest
                   : SPAN("");
    }
    return SPAN("");
}

static void count_tails(struct short_names *names, size_t count) {
    enum { MOST_TAILS = 8 };
    for (size_t i = 0; i < count; i++) {
        struct span tail = names->all[i].text;
        for (size_t taken = 0; tail.length && taken < MOST_TAILS;
             taken++, tail = after_qualifier(tail))
            ++*id_vector_slot(&names->tail_counts, intern(&names->tails, tail.data, tail.length));
    }
}

const struct short_names *short_names_new(const struct span *wholes, size_t count,
                                          const struct short_names *earlier) {
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < count; i++)
        if (wholes[i].data)
            fingerprint = XXH3_64bits_withSeed(wholes[i].data, wholes[i].length, fingerprint + i);
    if (earlier && earlier->fingerprint == fingerprint)
        return short_names_retain(earlier);
    struct short_names *names = allocate_zeroed(1, sizeof *names);
    names->fingerprint = fingerprint;
    atomic_init(&names->references, 1);
    names->all = allocate_zeroed(count, sizeof *names->all);
    choose_forms(names, wholes, count);
    find_common_starts(names, count);
    count_tails(names, count);
    return names;
}

const struct short_names *short_names_retain(const struct short_names *names) {
    if (names)
        atomic_fetch_add(&((struct short_names *)names)->references, 1);
    return names;
}

void short_names_release(const struct short_names *made) {
    struct short_names *names = (struct short_names *)made;
    if (!names || atomic_fetch_sub(&names->references, 1) > 1)
        return;
    intern_release(&names->texts);
    intern_release(&names->tails);
    VECTOR_RELEASE(names->tail_counts);
    free(names->all);
    free(names);
}

static bool is_unique_tail(const struct short_names *names, struct span tail) {
    const uint32_t id = intern_find(&names->tails, tail.data, tail.length);
    return id != INTERN_NONE && names->tail_counts.items[id] == 1;
}

/* Leaves out the middle of the text, so that `rest`, an end of it, gets up to `rest_columns`. */
static void add_elided(struct buffer *out, struct span text, struct span rest, size_t rest_columns,
                       struct name_fit fit) {
    const size_t room = fit.columns - text_width(span_of(fit.ellipsis));
    struct span head = span_head(text, text.length - rest.length);
    if (fit.drops_qualifiers)
        span_take_prefix(&head, "(*"); /* Go's methods all start so */
    buffer_add(out, text_head_within(head, room - MIN(text_width(rest), rest_columns)));
    buffer_add_text(out, fit.ellipsis);
    buffer_add(out, rest);
}

/* From the start of the word in which it first differs from another, if that is not far. */
static struct span from_difference(const struct short_name *name, size_t columns) {
    size_t start = MIN(name->common_start, name->text.length - 1);
    for (size_t back = 0;
         start && back + SHOWN_OF_DIFFERENCE < columns / 2 &&
         (is_letter(name->text.data[start - 1]) || is_digit(name->text.data[start - 1]));
         back++)
        start--;
    while (start && (name->text.data[start] & 0xc0) == 0x80)
        start--;
    return span_from(name->text, start);
}

void short_names_add_fitted(const struct short_names *names, size_t index, struct name_fit fit,
                            struct buffer *out) {
    const struct short_name *name = &names->all[index];
    const size_t mark = text_width(span_of(fit.ellipsis));
    struct span text = name->text;
    struct span unique = text; /* the shortest end so far that no other name has */
    fit.drops_qualifiers &= text.length <= LONGEST_TO_TRIM;
    while (fit.drops_qualifiers && text_width(text) > fit.columns && after_qualifier(text).length) {
        text = after_qualifier(text);
        unique = is_unique_tail(names, text) ? text : unique;
    }
    const size_t width = text_width(text);
    const bool has_room = fit.columns >= MIN(LEAST_COLUMNS_TO_ELIDE, width + 1) + mark;
    if (unique.length > text.length && has_room) {
        add_elided(out, unique, text,
                   fit.columns - mark - (width + mark < fit.columns ? 1 : LEAST_HEAD), fit);
        return;
    }
    const size_t shared =
        name->common_start - MIN(name->text.length - text.length, name->common_start);
    if (width <= fit.columns || !has_room ||
        text_width(span_head(text, shared + 1)) + mark <= fit.columns) {
        buffer_add(out, text);
        return;
    }
    const struct span rest = from_difference(name, fit.columns);
    add_elided(out, text, span_from(rest, rest.length - MIN(rest.length, text.length)),
               fit.columns / 2, fit);
}
