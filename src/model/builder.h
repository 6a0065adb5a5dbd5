/* The only way to make or change a profile.
 *
 * Builders share nothing, so threads may each fill one of their own; model/join.h then adds them
 * together in order. Whatever may fail gets its own builder, and is joined only once it is whole.
 */
#pragma once

#include "model/profile.h"

struct builder;
struct next_pages;
struct path_plan;

struct builder *builder_new(void);
void builder_free(struct builder *builder);
/* Frees the builder and hands its profile over. NULL gives NULL. */
const struct profile *builder_finish(struct builder *builder);
/* Frees what finds known stacks again. Building may go on, and may then repeat a node. */
void builder_forget_stacks(struct builder *builder);

/* The profile so far. The pointer lasts, but its columns move as they grow. */
const struct profile *builder_profile(const struct builder *builder);
struct metadata *builder_metadata(struct builder *builder);

static inline const char *builder_text(const struct builder *builder, uint32_t string) {
    return profile_text(builder_profile(builder), string);
}

static inline struct span builder_string(const struct builder *builder, uint32_t string) {
    return profile_string(builder_profile(builder), string);
}

static inline const struct sample_type *builder_type(const struct builder *builder, uint32_t type) {
    return &builder_profile(builder)->types.items[type];
}

/* Strings, frames and labels: each gives the id that equal ones share. */

uint32_t builder_add_string(struct builder *builder, struct span text);
uint32_t builder_add_text(struct builder *builder, const char *text);
/* Makes room for so many in all at once. */
void builder_expect_strings(struct builder *builder, size_t count);
uint32_t builder_add_mapping(struct builder *builder, struct mapping mapping);
uint32_t builder_add_frame(struct builder *builder, struct frame frame);
/* A new id, for callers that know they have not added it before. It is never found again. */
uint32_t builder_append_frame(struct builder *builder, struct frame frame);
/* Sorts `labels` in place. */
uint32_t builder_add_labels(struct builder *builder, struct label *labels, size_t count);
struct label builder_text_label(struct builder *builder, const char *key, struct span text);
struct label builder_number_label(struct builder *builder, const char *key, int64_t number,
                                  const char *unit);

/* Stacks */

/* The node for a stack of frames, root first. */
uint32_t builder_add_stack(struct builder *builder, const uint32_t *frames, size_t depth);
/* The same in the two parts that base/paths/table.h describes. A stack is the bytes of its frames.
 */
void builder_plan_stacks(const struct builder *builder, const struct span *stacks, size_t count,
                         struct path_plan *plan);
uint32_t builder_follow_stack(struct builder *builder, struct path_plan *plan);
/* The node for `frame` below `parent`, for formats that hold a tree. */
uint32_t builder_add_child(struct builder *builder, uint32_t parent, uint32_t frame);
/* A new node, for callers that know they have not added it before. */
uint32_t builder_append_node(struct builder *builder, uint32_t parent, uint32_t frame);
/* Takes them over, in place of its own. They are in preorder, and have their ends. */
void builder_take_nodes(struct builder *builder, const struct node *nodes, size_t count);

/* Sample types */

/* Earlier samples are 0 in the new type. Gauges are recognised by name. Returns its index. */
uint32_t builder_add_type(struct builder *builder, const char *name, const char *unit);
/* The same for a type that counts samples. */
uint32_t builder_add_counter(struct builder *builder, const char *name);
/* For a type that was added before its name was known. */
void builder_name_type(struct builder *builder, uint32_t type, const char *name, const char *unit);
/* Each of these changes nothing else; in particular, no value. */
void builder_rename_type(struct builder *builder, uint32_t type, const char *name);
void builder_set_unit(struct builder *builder, uint32_t type, const char *unit);
void builder_set_places(struct builder *builder, uint32_t type, unsigned places);
void builder_set_counter(struct builder *builder, uint32_t type, uint32_t counted_by);
void builder_set_gauge(struct builder *builder, uint32_t type, bool is_gauge);
void builder_set_exact(struct builder *builder, uint32_t type, bool is_exact);
void builder_set_timing(struct builder *builder, uint32_t type, enum timing timing);
/* Adds a type that differs from another, values and all, only in its name. Returns its index. */
uint32_t builder_copy_type(struct builder *builder, uint32_t type, const char *name);
void builder_remove_type(struct builder *builder, uint32_t type);

/* Samples. These fail only when a total would overflow. Repeated samples are combined from time to
 * time, so memory follows distinct stacks and sample indexes are not stable while building. */

#define TOTAL_OVERFLOWS "overflow: the values add up to more than 64 bits can hold exactly"

/* `values` has one entry per type, scaled by that type's places. A failure adds nothing. */
bool builder_add_sample(struct builder *builder, uint32_t node, uint32_t labels, int64_t time_ns,
                        const int64_t *values, struct error *error);
/* A sample with a value of one type only; the type gains places as needed. */
bool builder_add_value(struct builder *builder, uint32_t node, uint32_t labels, int64_t time_ns,
                       uint32_t type, struct decimal value, struct error *error);
bool builder_multiply_type(struct builder *builder, uint32_t type, int64_t factor,
                           struct error *error);
/* Lets `lower` change a type's values, by sample. None may grow in magnitude. */
void builder_lower_values(struct builder *builder, uint32_t type,
                          void (*lower)(void *context, int64_t *values), void *context);
/* Multiplies each sample's value by its own factor, and rounds it. A failure changes nothing. */
bool builder_weigh_samples(struct builder *builder, uint32_t type, const double *factors,
                           struct error *error);
/* Gives the sample that was just added the value 1 in a type that counts samples. */
void builder_count_last_sample(struct builder *builder, uint32_t counter);
/* Lists the arrays that the next nodes and samples will fill. */
void builder_list_next_pages(const struct builder *builder, struct next_pages *pages);
/* Makes room for so many in all at once. */
void builder_expect_samples(struct builder *builder, size_t count);
/* Spares the attempt to combine until there are more samples than this. */
void builder_postpone_combining(struct builder *builder, size_t count);
/* Drops every sample and every type. */
void builder_clear_samples(struct builder *builder);

/* Rewriting, for formats whose samples come before what they refer to. Until then, a node's frame
 * and a sample's labels may be any key of the reader's own. */

void builder_replace_frames(struct builder *builder,
                            uint32_t (*replace)(void *context, uint32_t key), void *context);

struct frame_list {
    const uint32_t *frames; /* root end first */
    size_t count;
};
/* The same where one key stands for several frames. It is asked once for each, and keys should be
 * dense. Nodes get new ids. */
void builder_expand_frames(struct builder *builder,
                           struct frame_list (*expand)(void *context, uint32_t key), void *context);

struct frame_rewriter {
    /* Adds what stands for a frame to `frames`, root end first. */
    void (*rewrite)(void *context, struct builder *builder, uint32_t id, struct frame frame,
                    id_vector *frames);
    /* May be NULL. If it says how many that will be, the tree is laid out meanwhile, so `rewrite`
     * must leave nodes and samples alone. */
    uint32_t (*count)(const void *context, uint32_t id, const struct frame *frame);
    void *context;
};
/* Replaces each frame, and keeps no other. Nodes get new ids. */
void builder_rewrite_frames(struct builder *builder, struct frame_rewriter rewriter);

/* Puts the nodes in preorder, as the two above leave them. */
void builder_order_nodes(struct builder *builder);
/* The same before there are samples, for nodes that the caller holds. */
void builder_order_nodes_of(struct builder *builder, uint32_t *nodes, size_t count);

struct sample_tags {
    uint32_t labels;
    int64_t time_ns;
};
/* Gives each sample the labels and the time that `retag` gives for its own. */
void builder_retag_samples(struct builder *builder,
                           struct sample_tags (*retag)(void *context, struct sample_tags tags),
                           void *context);
/* Moves each sample to the node that `move` gives for its own. */
void builder_move_samples(struct builder *builder, uint32_t (*move)(void *context, uint32_t node),
                          void *context);
/* Gives each sample the labels that `relabel` gives for its node and its own. */
void builder_relabel_samples(struct builder *builder,
                             uint32_t (*relabel)(void *context, uint32_t node, uint32_t labels),
                             void *context);
/* Puts the samples in the order of the ids in `order`. */
void builder_reorder_samples(struct builder *builder, const struct keyed_id *order);

/* Calls, where a profile has no stacks but estimated ones */

void builder_add_call(struct builder *builder, struct recorded_call call);
void builder_clear_calls(struct builder *builder);

/* For model/history/history.h, which keeps samples elsewhere. */

/* A copy of all but the samples and calls, in which every id stays what it was. */
struct builder *builder_with_tables_of(const struct profile *profile);
/* Takes them over, in place of its own. They have a column for each type, whose absolute values
 * add up to its entry in `totals`. */
void builder_take_samples(struct builder *builder, struct samples samples, const int64_t *totals);
/* Drops samples, notes, and the metadata that joining adds up. The types keep their totals, so that
 * overflow is still caught. */
void builder_keep_only_tables(struct builder *builder);
/* Adds the start, the duration and the damage of another input. */
void builder_add_up_metadata(struct builder *builder, const struct metadata *added);
void builder_remove_snapshot(struct builder *builder, size_t index);
/* The profile takes it over. */
void builder_set_fuller(struct builder *builder, struct fuller_profile *fuller);

/* The rest */

/* A note that is already there is not repeated, and very many of one kind are cut short. */
__attribute__((format(printf, 3, 4))) void
builder_note(struct builder *builder, enum note_kind kind, const char *format, ...);
/* For model/join.h. */
struct join_tables *builder_join_tables(struct builder *builder);
/* For joining: says that the inputs now being added, counted from 0, have this frame. */
void builder_note_frame_inputs(struct builder *builder, uint32_t frame, struct input_range inputs);
/* Ends the adding of that many inputs. */
void builder_count_inputs(struct builder *builder, uint32_t count);
void builder_add_snapshot(struct builder *builder, struct snapshot snapshot);
/* With one of the same time. */
void builder_replace_snapshot(struct builder *builder, size_t index, struct snapshot snapshot);
/* For input that may never end: past `most` samples, times are rounded so that samples combine. */
void builder_limit_timed_samples(struct builder *builder, size_t most);
/* Says that some times that were added had been rounded to multiples of this. */
void builder_note_time_step(struct builder *builder, int64_t step_ns);
