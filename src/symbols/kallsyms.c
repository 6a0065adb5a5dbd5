#include "symbols/kallsyms.h"

#include "base/system/regular_file.h"
#include "symbols/host/machine.h"
#include "symbols/search.h"

#include <ctype.h>

#define RUNNING_LIST "/proc/kallsyms"
enum { PAGE_BYTES = 4096, LARGEST_LIST_BYTES = 1 << 29 };

struct symbol {
    uint64_t address;
    struct span name, module; /* the second is empty for the kernel's own */
    char type;
};

struct list {
    char *path;
    struct buffer text;
    VECTOR(struct symbol) symbols;
    bool is_of_this_boot; /* that of the recording, as far as can be told */
    bool was_hidden;      /* one was passed over as it shows only zeroes */
};

/* Takes over `path`. Lines are "ADDRESS TYPE NAME", and then "[MODULE]" if it is in one. */
static bool read_list(struct list *list, char *path) {
    struct error error;
    buffer_clear(&list->text);
    free(list->path);
    list->path = path;
    if (strcmp(path, RUNNING_LIST) == 0
            ? !host_read(path, &list->text)
            : !regular_file_read(path, LARGEST_LIST_BYTES, &list->text, &error))
        return false;
    for (struct span rest = buffer_span(&list->text); rest.length;) {
        struct span line = span_take_until(&rest, '\n');
        struct symbol symbol = {0};
        if (!span_take_unsigned(&line, 16, &symbol.address) || !symbol.address || line.length < 4)
            continue;
        symbol.type = line.data[1];
        line = span_from(line, 3);
        symbol.name = span_take_until(&line, '\t');
        span_take_prefix(&line, "[");
        symbol.module = span_head(line, line.length ? line.length - 1 : 0);
        if (!span_starts_with(symbol.name, "$"))
            VECTOR_PUSH(list->symbols, symbol);
    }
    list->was_hidden |= list->text.length && !list->symbols.count;
    return list->symbols.count > 0;
}

static bool read_cached(struct list *list, struct span build_id) {
    string_vector paths = cache_paths(build_id, "kallsyms");
    bool ok = false;
    for (size_t i = 0; !ok && i < paths.count; i++)
        ok = read_list(list, string_copy(paths.items[i]));
    string_vector_release(&paths);
    return ok;
}

/* The kernel takes far longer to print its list than a copy takes to read. But a copy may be from
 * an earlier boot, with other modules. */
static bool find_list(struct list *list, const struct profile *profile,
                      const struct mapping *kernel, bool wants_this_boot,
                      const string_vector *folders, int64_t recorded_ns) {
    const struct span build_id = profile_string(profile, kernel->build_id);
    list->is_of_this_boot = true;
    if (kernel->symbols_path &&
        read_list(list, string_copy(profile_text(profile, kernel->symbols_path))))
        return true;
    for (size_t i = 0; i < folders->count; i++)
        if (read_list(list, string_format("%s/kallsyms", folders->items[i])))
            return true;
    list->is_of_this_boot = false;
    const bool is_running = host_runs_kernel(profile, build_id);
    char *own_id = is_running && !build_id.length ? host_kernel_build_id() : NULL;
    const bool is_cached =
        !wants_this_boot && read_cached(list, own_id ? span_of(own_id) : build_id);
    free(own_id);
    if (is_cached)
        return true;
    if (is_running && read_list(list, string_copy(RUNNING_LIST))) {
        list->is_of_this_boot = !recorded_ns || recorded_ns > host_boot_ns();
        return true;
    }
    return wants_this_boot && read_cached(list, build_id);
}

static bool is_code(const struct symbol *symbol) {
    return tolower((unsigned char)symbol->type) == 't' ||
           tolower((unsigned char)symbol->type) == 'w';
}

/* A file's name may have dashes where its module's has underscores. */
static bool is_in(const struct symbol *symbol, struct span module) {
    if (symbol->module.length != module.length)
        return false;
    for (size_t i = 0; i < module.length; i++)
        if (symbol->module.data[i] != (module.data[i] == '-' ? '_' : module.data[i]))
            return false;
    return true;
}

/* Empty for the kernel itself. */
static struct span module_of(struct span path) {
    if (span_starts_with(path, KERNEL_PATH))
        return SPAN("");
    struct span name = span_basename(path);
    return span_take_prefix(&name, "[") ? span_head(name, span_find(name, ']'))
                                        : span_head(name, span_find_text(name, ".ko"));
}

/* Each boot moves the kernel, and each module by itself. False if it cannot be told how far. */
static bool find_shift(const struct list *list, struct span path, const struct mapping *mapping,
                       uint64_t *shift) {
    const struct span module = module_of(path);
    const struct span anchor = span_from(path, strlen(KERNEL_PATH));
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < list->symbols.count; i++) {
        const struct symbol *symbol = &list->symbols.items[i];
        if (is_in(symbol, module) &&
            (module.length ? is_code(symbol) : span_equals(symbol->name, anchor)))
            lowest = MIN(lowest, symbol->address);
    }
    const uint64_t recorded = module.length ? mapping->start : mapping->file_offset;
    *shift = 0;
    if (!recorded || lowest == UINT64_MAX)
        return list->is_of_this_boot;
    *shift = recorded - (module.length ? lowest - lowest % PAGE_BYTES : lowest);
    return true;
}

/* A symbol reaches to the next, and the last for a page or two. Of several at one address, perf
 * takes the last. */
static size_t name_entries(const struct list *list, struct span module, uint64_t shift,
                           struct lookup *lookup) {
    const size_t count = lookup->entries.count;
    struct symbol *below = allocate_zeroed(count, sizeof *below);
    uint64_t highest = 0;
    for (size_t i = 0; i < list->symbols.count; i++) {
        const struct symbol *symbol = &list->symbols.items[i];
        if (!is_in(symbol, module) || tolower((unsigned char)symbol->type) == 'a')
            continue;
        const size_t at = lookup_seek(lookup, symbol->address + shift);
        highest = MAX(highest, symbol->address);
        if (at < count && (symbol->address > below[at].address ||
                           (symbol->address == below[at].address && is_code(symbol))))
            below[at] = *symbol;
    }
    size_t named = 0;
    for (size_t i = 0; i < count; i++) {
        if (i && !below[i].address)
            below[i] = below[i - 1];
        struct lookup_entry *entry = &lookup->entries.items[i];
        const uint64_t reach = entry->address - shift - below[i].address;
        if (is_code(&below[i]) &&
            (below[i].address < highest || reach < UINT64_C(2) * PAGE_BYTES)) {
            entry->symbol = builder_add_string(lookup->strings, below[i].name);
            named++;
        }
    }
    free(below);
    lookup_add_symbol_frames(lookup);
    return named;
}

static void explain_no_list(const struct list *list, struct builder *notes) {
    if (list->was_hidden)
        builder_note(notes, NOTE_WARNING,
                     "no names for the kernel, which hides its addresses from this user; run as "
                     "root, or after: sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1");
    else
        builder_note(notes, NOTE_WARNING,
                     "no names for the kernel, which is not the one running here; copy "
                     "/proc/kallsyms from the machine that recorded it into a --symbols folder");
}

void kallsyms_resolve(const struct profile *profile, const struct kernel_part *parts, size_t count,
                      const string_vector *folders, int64_t recorded_ns, struct builder *notes) {
    const struct mapping *kernel = profile_mapping(profile, 0);
    for (uint32_t id = 0; !kernel->path && id < intern_count(&profile->mappings); id++)
        if (span_starts_with(profile_string(profile, profile_mapping(profile, id)->path),
                             KERNEL_PATH))
            kernel = profile_mapping(profile, id);
    struct mapping sought = *kernel;
    bool wants_this_boot = !kernel->file_offset;
    for (size_t i = 0; i < count; i++) {
        wants_this_boot |= module_of(profile_string(profile, parts[i].mapping->path)).length > 0;
        sought.symbols_path = MAX(sought.symbols_path, parts[i].mapping->symbols_path);
    }
    struct list list = {0};
    const bool has_list = find_list(&list, profile, &sought, wants_this_boot, folders, recorded_ns);
    size_t named = 0;
    size_t total = 0;
    for (size_t i = 0; has_list && i < count; i++) {
        const struct span path = profile_string(profile, parts[i].mapping->path);
        uint64_t shift = 0;
        total += parts[i].lookup->entries.count;
        if (find_shift(&list, path, parts[i].mapping, &shift))
            named += name_entries(&list, module_of(path), shift, parts[i].lookup);
        else if (!module_of(path).length)
            builder_note(
                notes, NOTE_WARNING,
                "no names for the kernel, which hid its place from perf and may have moved "
                "since; record as root, or after: sysctl kernel.kptr_restrict=0");
    }
    if (!has_list)
        explain_no_list(&list, notes);
    if (named)
        builder_note(notes, NOTE_INFO, "named %zu of %zu addresses from %s", named, total,
                     list.path);
    VECTOR_RELEASE(list.symbols);
    buffer_release(&list.text);
    free(list.path);
}
