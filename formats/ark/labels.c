#include "formats/ark/labels.h"

const char *ark_status_name(enum ark_status status) {
    static const char *const names[] = {
        [ARK_UNDECLARED] = "undeclared", [ARK_RUNNING] = "running", [ARK_SUSPENDED] = "suspended"};
    return names[status];
}

uint32_t ark_add_labels(struct builder *builder, struct span thread, struct span status) {
    struct label labels[2];
    size_t count = 0;
    if (thread.length)
        labels[count++] = builder_text_label(builder, "thread", thread);
    if (status.length)
        labels[count++] = builder_text_label(builder, "status", status);
    return builder_add_labels(builder, labels, count);
}
