#include "formats/pprof/id_index.h"

bool id_index_add(struct id_index *index, uint64_t id, size_t position) {
    index->unnumbered += !id;
    id = id ? id : position + 1;
    if (position == index->in_order && id == position + 1) {
        index->in_order++;
        return true;
    }
    if (id <= index->in_order || intern(&index->ids, &id, sizeof id) < index->positions.count) {
        index->repeated++;
        return false;
    }
    VECTOR_PUSH(index->positions, (uint32_t)position);
    return true;
}

void id_index_finish(struct id_index *index, struct builder *builder) {
    if (index->unnumbered)
        builder_note(builder, NOTE_WARNING, "%ss without an id: %zu; they are numbered by position",
                     index->entry_name, index->unnumbered);
    if (index->repeated)
        builder_note(builder, NOTE_WARNING, "%ss that repeat an id: %zu; the first of each is used",
                     index->entry_name, index->repeated);
    if (index->dangling)
        builder_note(builder, NOTE_WARNING,
                     "references to a %s that is not in the file: %zu; it is shown as unknown",
                     index->entry_name, index->dangling);
    id_index_release(index);
}

void id_index_release(struct id_index *index) {
    intern_release(&index->ids);
    VECTOR_RELEASE(index->positions);
}
