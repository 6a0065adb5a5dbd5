#include "formats/ark/module_file.h"

#include "base/system/regular_file.h"
#include "formats/ark/zip.h"

enum { LARGEST_FILE_BYTES = 512 << 20 };

static void add_under_folders(string_vector *candidates, const string_vector *folders,
                              struct span path) {
    for (size_t i = 0; i < folders->count; i++)
        for (struct span tail = path; tail.length; span_take_until(&tail, '/'))
            if (tail.data[0] != '/')
                VECTOR_PUSH(*candidates, string_format("%s/%.*s", folders->items[i],
                                                       (int)tail.length, tail.data));
}

static bool open_module(const char *path, struct span entry, uint32_t checksum,
                        struct buffer *contents, struct abc *abc, struct error *error) {
    buffer_clear(contents);
    if (!regular_file_read(path, LARGEST_FILE_BYTES, contents, error))
        return false;
    if (zip_is_archive(buffer_span(contents))) {
        struct buffer archive = *contents;
        *contents = (struct buffer){0};
        const bool ok =
            zip_extract(buffer_span(&archive), entry, LARGEST_FILE_BYTES, contents, error);
        buffer_release(&archive);
        if (!ok)
            return false;
    }
    if (!abc_parse(abc, buffer_span(contents), error))
        return false;
    if (abc->checksum != checksum)
        return error_set(error, "it is another build: its checksum is %08x, and the profile's %08x",
                         abc->checksum, checksum);
    return abc_verify(abc, error);
}

bool ark_module_find(struct span path, uint32_t checksum, const string_vector *folders,
                     struct buffer *contents, struct abc *abc, struct error *error) {
    const size_t mark = span_find_text(path, "!/");
    const struct span file = span_head(path, mark);
    const struct span entry =
        mark == SPAN_NOT_FOUND ? SPAN("classes.abc") : span_from(path, mark + 2);
    string_vector candidates = {0};
    add_under_folders(&candidates, folders, file);
    if (!span_ends_with(file, ".abc"))
        add_under_folders(&candidates, folders, entry); /* the archive may have been unpacked */
    VECTOR_PUSH(candidates, span_copy(file));
    error_format(error, "not found; name its folder with --symbols");
    bool is_found = false;
    bool has_cause = false;
    for (size_t i = 0; !is_found && i < candidates.count; i++) {
        struct error cause;
        if (!regular_file_exists(candidates.items[i]))
            continue;
        is_found = open_module(candidates.items[i], entry, checksum, contents, abc, &cause);
        if (!is_found && !has_cause)
            error_format(error, "%s: %s", candidates.items[i], cause.text);
        has_cause = true;
    }
    string_vector_release(&candidates);
    return is_found;
}
