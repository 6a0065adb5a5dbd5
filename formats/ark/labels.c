#include "formats/ark/labels.h"

const char *ark_status_name(enum ark_status status) {
    static const char *const names[] = {
        [ARK_UNDECLARED] = "undeclared", [ARK_RUNNING] = "running", [ARK_SUSPENDED] = "suspended"};
    return names[status];
}

uint32_t ark_add_labels(struct profile *profile, struct span thread, struct span status) {
    struct label labels[2];
    size_t count = 0;
    if (thread.length)
        labels[count++] = profile_text_label(profile, "thread", thread);
    if (status.length)
        labels[count++] = profile_text_label(profile, "status", status);
    return profile_add_labels(profile, labels, count);
}
