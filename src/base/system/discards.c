#include "base/system/discards.h"

static discard_vector take_waiting(struct discards *discards) {
    pthread_mutex_lock(&discards->lock);
    const discard_vector taken = discards->waiting;
    discards->waiting = (discard_vector){0};
    discards->is_emptying = taken.count > 0;
    pthread_mutex_unlock(&discards->lock);
    return taken;
}

static void empty(void *discards) {
    for (discard_vector taken = take_waiting(discards); taken.count;
         taken = take_waiting(discards)) {
        for (size_t i = 0; i < taken.count; i++)
            taken.items[i].release(taken.items[i].item);
        VECTOR_RELEASE(taken);
    }
}

void discards_add(struct discards *discards, void (*release)(void *item), void *item) {
    if (!item)
        return;
    pthread_mutex_lock(&discards->lock);
    VECTOR_PUSH(discards->waiting, (struct discard){release, item});
    const bool was_emptying = discards->is_emptying;
    discards->is_emptying = true;
    pthread_mutex_unlock(&discards->lock);
    if (was_emptying)
        return;
    task_finish(&discards->task); /* it has only to return */
    discards->task = (struct task){.run = empty, .context = discards, .kind = TASK_BACKGROUND};
    task_start(&discards->task);
}

void discards_finish(struct discards *discards) {
    task_finish(&discards->task);
}
