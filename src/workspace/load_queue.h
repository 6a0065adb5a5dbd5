/* Loads inputs that are wanted one after another. Small files are loaded ahead, on every core. A
 * large one uses them all by itself, and shows its progress. */
#pragma once

#include "workspace/load.h"

struct load_queue;

/* Borrows all it is given. */
struct load_queue *load_queue_new(char *const *inputs, size_t count,
                                  const struct load_options *options, struct load_monitor *monitor);
/* Whether it is being loaded ahead, as no empty file is. */
bool load_queue_has_begun(const struct load_queue *queue, size_t index);
/* As load_input. Indexes must rise, and may leave some out. */
struct builder *load_queue_take(struct load_queue *queue, size_t index, struct error *error);
/* Frees the one that was taken last. That is left to the thread that made it, which would otherwise
 * find its heap locked. */
void load_queue_discard(struct load_queue *queue, struct builder *builder);
void load_queue_free(struct load_queue *queue);
