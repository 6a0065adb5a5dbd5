#include "base/system/relay.h"

/* With the lock held, which it lets go of meanwhile. */
static void do_step(struct relay *relay) {
    const size_t number = relay->done;
    pthread_mutex_unlock(&relay->lock);
    relay->step(relay->context, number);
    pthread_mutex_lock(&relay->lock);
    relay->done++;
    pthread_cond_signal(&relay->has_advanced);
}

static void do_steps(void *context) {
    struct relay *relay = context;
    pthread_mutex_lock(&relay->lock);
    while (relay->done < relay->posted)
        do_step(relay);
    relay->is_working = false;
    pthread_mutex_unlock(&relay->lock);
}

void relay_start(struct relay *relay, void (*step)(void *context, size_t number), void *context) {
    *relay = (struct relay){step,
                            context,
                            {.run = do_steps, .context = relay},
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_advanced = PTHREAD_COND_INITIALIZER};
}

void relay_post(struct relay *relay) {
    pthread_mutex_lock(&relay->lock);
    const bool was_working = relay->is_working;
    relay->posted++;
    relay->is_working = true;
    pthread_mutex_unlock(&relay->lock);
    if (was_working)
        return;
    task_finish(&relay->task);
    task_start(&relay->task);
}

void relay_await(struct relay *relay, size_t count) {
    pthread_mutex_lock(&relay->lock);
    while (relay->done < count) {
        if (relay->is_working && !task_withdraw(&relay->task)) {
            pthread_cond_wait(&relay->has_advanced, &relay->lock);
            continue;
        }
        relay->is_working = false;
        do_step(relay);
    }
    pthread_mutex_unlock(&relay->lock);
}

void relay_stop(struct relay *relay) {
    task_stop(&relay->task);
}
