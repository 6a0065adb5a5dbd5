/* A profile as expectations see it: stacks of function names exactly as the producer wrote them,
 * and labels as text under prof-correctness's keys. No query applies, nor does drop_frames. */
#pragma once

#include "base/buffer.h"
#include "model/indexed_profile.h"

struct check_label {
    const char *key, *value;
};

/* By key, then value, as qsort takes it. */
int check_label_compare(const void *left, const void *right);

/* In that order. */
struct check_labels {
    const struct check_label *items;
    size_t count;
};

struct check_samples {
    const struct profile *profile;
    struct intern_table texts;      /* names and labels, fit to be matched */
    struct intern_table label_sets; /* of struct check_label */
    uint32_t *label_set_ids;        /* by the profile's label set */
    VECTOR(struct node) stacks;     /* each distinct one; `frame` is a text; the first is empty */
    struct keyed_id *samples;       /* key: its stack, id: the sample; in order of stack */
};

/* Borrows the indexed profile. */
void check_samples_init(struct check_samples *samples, const struct indexed_profile *indexed);
void check_samples_release(struct check_samples *samples);

/* Replaces `text` with the stack's names, root first, between semicolons. */
void check_samples_stack_text(const struct check_samples *samples, uint32_t stack,
                              struct buffer *text);
struct check_labels check_samples_labels(const struct check_samples *samples, uint32_t label_set);

struct check_share {
    uint32_t label_set;
    int64_t weight;
};

/* One stack's weight, whole and by label set. */
struct check_weight {
    uint32_t stack;
    int64_t weight;
    size_t first_share, share_count;
};

/* The samples of one type, without those that weigh nothing. */
struct check_weights {
    const struct sample_type *type; /* NULL if the profile has none of that name */
    int64_t total;                  /* with signs */
    VECTOR(struct check_weight) stacks;
    VECTOR(struct check_share) shares;
};

/* Types that share the name are added; false if they cannot be. Release after a failure too. */
bool check_weights_init(struct check_weights *weights, const struct check_samples *samples,
                        const char *type_name, struct error *error);
void check_weights_release(struct check_weights *weights);
