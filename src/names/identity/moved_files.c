#include "names/identity/moved_files.h"

#include "base/buffer.h"
#include "base/sort.h"

enum { MOST_PARTS = 24, SHORTEST_HASH = 6 };

struct search {
    struct code_file *files;
    uint32_t input_count;
    id_vector unpaired; /* in order of their first input */
    bool *is_paired;    /* by file */
    struct intern_table folders;
    VECTOR(struct input_range) folder_inputs; /* of the files directly in each */
    struct intern_table moves;                /* each two prefixes, with a NUL between */
    bool follows_known_moves;
    struct buffer text;
};

static struct span folder_of(struct span path) {
    return span_head(path, path.length - path_last_part(path).length);
}

static struct input_range inputs_of_folder(const struct search *search, struct span folder) {
    const uint32_t id = intern_find(&search->folders, folder.data, folder.length);
    return id == INTERN_NONE ? NO_INPUTS : search->folder_inputs.items[id];
}

/* The last `parts` parts of a path; empty if it has fewer. */
static struct span end_of(struct span path, size_t parts) {
    size_t start = path.length + 1;
    for (; parts; parts--) {
        if (!start)
            return SPAN("");
        start -= 1 + path_last_part(span_head(path, start - 1)).length;
    }
    return path.length - start > LONGEST_PATH_END ? SPAN("") : span_from(path, start);
}

/* Leaves out versions in folders' names, and a bundler's hash or a query in the file's. */
static void add_loosely(struct buffer *out, struct span end) {
    end = span_head(end, span_find(end, '?'));
    const size_t name_length = path_last_part(end).length;
    while (end.length) {
        size_t length = 0;
        bool has_digit = false;
        for (; length < end.length && (is_letter(end.data[length]) || is_digit(end.data[length]));
             length++)
            has_digit |= is_digit(end.data[length]);
        const bool is_kept = !has_digit || end.length == name_length ||
                             (end.length < name_length && length < SHORTEST_HASH);
        buffer_add(out, span_head(end, is_kept ? length : 0));
        if (length < end.length)
            buffer_add_byte(out, (char)(end.data[length] == '\\' ? '/' : end.data[length]));
        end = span_from(end, length + 1);
    }
}

static bool share_a_function(const struct code_file *a, const struct code_file *b) {
    struct intern_table names = {0};
    for (size_t i = 0; i < a->functions.count; i++)
        intern(&names, &a->functions.items[i], sizeof(uint32_t));
    bool is_shared = false;
    for (size_t i = 0; !is_shared && i < b->functions.count; i++)
        is_shared = intern_find(&names, &b->functions.items[i], sizeof(uint32_t)) != INTERN_NONE;
    intern_release(&names);
    return is_shared;
}

/* Sampling too leaves a file out of some inputs. When one moves, its whole folder does, and it does
 * not merely trade places with a neighbour inside a tree that stayed where it was. */
static bool could_be_a_move(const struct search *search, const struct code_file *from,
                            const struct code_file *to, size_t parts) {
    const struct span folders[] = {folder_of(from->clean), folder_of(to->clean)};
    if (span_equals(folders[0], folders[1]))
        return true;
    const struct input_range before = inputs_of_folder(search, folders[0]);
    const struct input_range after = inputs_of_folder(search, folders[1]);
    size_t common = 0;
    while (common < MIN(folders[0].length, folders[1].length) &&
           folders[0].data[common] == folders[1].data[common])
        common++;
    const struct span above = folder_of(span_head(folders[0], common));
    const struct input_range stayed = inputs_of_folder(search, above);
    const bool is_neighbour =
        parts == 1 && inputs_overlap(stayed, from->inputs) && inputs_overlap(stayed, to->inputs);
    return !inputs_overlap(before, after) && !is_neighbour;
}

static bool has_moved(struct search *search, const struct code_file *from,
                      const struct code_file *to, size_t parts) {
    struct buffer *move = &search->text;
    buffer_clear(move);
    buffer_add(move,
               span_head(from->clean, from->clean.length - end_of(from->clean, parts).length));
    buffer_add_byte(move, '\0');
    buffer_add(move, span_head(to->clean, to->clean.length - end_of(to->clean, parts).length));
    if (search->follows_known_moves)
        return intern_find(&search->moves, move->data, move->length) != INTERN_NONE;
    if (!could_be_a_move(search, from, to, parts) || !share_a_function(from, to))
        return false;
    intern(&search->moves, move->data, move->length);
    return true;
}

/* The files end alike. If an input has two of them, the end does not say which is which. */
static void pair_in_turn(struct search *search, const struct keyed_id *alike, size_t count,
                         size_t parts) {
    struct code_file *files = search->files;
    for (size_t i = 1; i < count; i++)
        if (inputs_overlap(files[alike[i - 1].id].inputs, files[alike[i].id].inputs))
            return;
    for (size_t i = 1; i < count; i++) {
        const uint32_t from = alike[i - 1].id;
        const uint32_t to = alike[i].id;
        if (!has_moved(search, &files[from], &files[to], parts))
            continue;
        files[from].same_as = to;
        search->is_paired[from] = search->is_paired[to] = true;
    }
}

static void pair_by_ends(struct search *search, size_t parts, bool is_loose) {
    struct intern_table ends = {0};
    VECTOR(struct keyed_id) order = {0};
    for (size_t i = 0; i < search->unpaired.count; i++) {
        const uint32_t id = search->unpaired.items[i];
        struct span end = search->is_paired[id] ? SPAN("") : end_of(search->files[id].clean, parts);
        if (is_loose && end.length) {
            buffer_clear(&search->text);
            add_loosely(&search->text, end);
            end = buffer_span(&search->text);
        }
        if (end.length)
            VECTOR_PUSH(order, (struct keyed_id){intern(&ends, end.data, end.length), id});
    }
    sort_by_key(order.items, order.count);
    for (size_t first = 0, end = 0; first < order.count; first = end) {
        while (end < order.count && order.items[end].key == order.items[first].key)
            end++;
        pair_in_turn(search, order.items + first, end - first, parts);
    }
    VECTOR_RELEASE(order);
    intern_release(&ends);
}

static bool is_a_path(const struct code_file *file) {
    return !file->is_placeholder && !span_starts_with(file->clean, "<");
}

/* Only files that share their name with another can have moved, and they are few. */
static void choose_unpaired(struct search *search, size_t count) {
    struct intern_table names = {0};
    id_vector name_counts = {0};
    VECTOR(struct keyed_id) missing = {0}; /* from some input; the key is the name */
    for (uint32_t id = 1; id < count; id++) {
        const struct code_file *file = &search->files[id];
        if (file->same_as != id || !is_a_path(file))
            continue;
        const struct span folder = folder_of(file->clean);
        const uint32_t folder_id = intern(&search->folders, folder.data, folder.length);
        if (folder_id == search->folder_inputs.count)
            VECTOR_PUSH(search->folder_inputs, NO_INPUTS);
        inputs_extend(&search->folder_inputs.items[folder_id], file->inputs);
        if (!file->inputs.first && file->inputs.last + 1 == search->input_count)
            continue;
        buffer_clear(&search->text);
        add_loosely(&search->text, path_last_part(file->clean));
        const uint32_t name = intern(&names, buffer_text(&search->text), search->text.length);
        ++*id_vector_slot(&name_counts, name);
        VECTOR_PUSH(missing, (struct keyed_id){name, id});
    }
    size_t kept = 0;
    for (size_t i = 0; i < missing.count; i++) {
        const uint32_t id = missing.items[i].id;
        if (*id_vector_slot(&name_counts, missing.items[i].key) > 1)
            missing.items[kept++] = (struct keyed_id){search->files[id].inputs.first, id};
    }
    sort_by_key(missing.items, kept);
    for (size_t i = 0; i < kept; i++)
        VECTOR_PUSH(search->unpaired, missing.items[i].id);
    VECTOR_RELEASE(missing);
    VECTOR_RELEASE(name_counts);
    intern_release(&names);
}

void moved_files_join(struct code_file *files, size_t count, uint32_t input_count) {
    struct search search = {.files = files,
                            .input_count = input_count,
                            .is_paired = allocate_zeroed(count, sizeof(bool))};
    choose_unpaired(&search, count);
    /* Files whose sampled functions all differ go where others from their place went. */
    do {
        for (size_t parts = MOST_PARTS; parts && search.unpaired.count; parts--) {
            pair_by_ends(&search, parts, false);
            pair_by_ends(&search, parts, true);
        }
        search.follows_known_moves = !search.follows_known_moves;
    } while (search.follows_known_moves && intern_count(&search.moves));
    buffer_release(&search.text);
    intern_release(&search.moves);
    VECTOR_RELEASE(search.folder_inputs);
    intern_release(&search.folders);
    VECTOR_RELEASE(search.unpaired);
    free(search.is_paired);
}
