#include "ui/state/job.h"

#include <sys/eventfd.h>

static void end(struct job *job) {
    job->has_ended = true;
    eventfd_write(job->wake_fd, 1);
}

static void run(void *context) {
    struct job *job = context;
    job->run(job->context);
    end(job);
}

void job_start(struct job *job) {
    job->is_out = true;
    job->has_ended = false;
    job->task = (struct task){.run = run, .context = job, .kind = TASK_BACKGROUND};
    task_start(&job->task);
}

void job_cancel(struct job *job) {
    task_cancel(&job->task);
    if (task_withdraw(&job->task))
        end(job);
}

bool job_take(struct job *job) {
    if (!job->is_out || !job->has_ended)
        return false;
    task_finish(&job->task);
    job->is_out = false;
    return true;
}

void job_stop(struct job *job) {
    task_stop(&job->task);
    job->is_out = false;
}
