#include "symbols/unwind/rule_book.h"

#include "symbols/go_table.h"
#include "symbols/unwind/debug_frame.h"
#include "symbols/unwind/go_ends.h"

#include <pthread.h>

enum {
    PLT_ENTRY_BYTES = 16,
    PLT_HEADER_PUSHED_AT = 6, /* offsets of the instructions after each push */
    PLT_ENTRY_PUSHED_AT = 11,
    ARM64_PLT_HEADER_BYTES = 32,
    ENTRY_CODE_BYTES = 128,
};

static const char *const stub_sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};

struct rule_book {
    const struct cfi_api *api;
    const struct machine *machine;
    struct elf_file *file, *debug_file;
    Dwarf_CFI *eh_frame;
    struct debug_frame debug_frame;
    GElf_Shdr stubs[COUNT_OF(stub_sections)];
    go_end_vector go_ends;
    bool is_loader, has_sought_debug_frame;

    pthread_mutex_t lock; /* over libdw, which fills caches as it reads, and what follows */
    struct intern_table addresses;
    VECTOR(const struct rule *) found; /* by address */
    struct intern_table rules;
};

struct rule_book *rule_book_new(const struct cfi_api *api, struct elf_file *file, struct span name,
                                const struct machine *machine) {
    struct rule_book *book = allocate(1, sizeof *book);
    *book = (struct rule_book){.api = api,
                               .machine = machine,
                               .file = file,
                               .is_loader = span_starts_with(name, "ld-"),
                               .eh_frame = api->dwarf_getcfi_elf(file->elf)};
    for (size_t i = 0; i < COUNT_OF(stub_sections); i++)
        book->stubs[i] = elf_file_section(file, stub_sections[i]).header;
    pthread_mutex_init(&book->lock, NULL);
    return book;
}

void rule_book_free(struct rule_book *book) {
    if (!book)
        return;
    if (book->eh_frame)
        book->api->dwarf_cfi_end(book->eh_frame);
    debug_frame_close(book->file->api, &book->debug_frame);
    elf_file_close(book->debug_file);
    elf_file_close(book->file);
    pthread_mutex_destroy(&book->lock);
    intern_release(&book->addresses);
    intern_release(&book->rules);
    VECTOR_RELEASE(book->found);
    VECTOR_RELEASE(book->go_ends);
    free(book);
}

void rule_book_add_debug_frame(struct rule_book *book, struct search *search) {
    if (book->has_sought_debug_frame)
        return;
    book->has_sought_debug_frame = true;
    book->debug_frame = debug_frame_open(book->api, book->file);
    if (!book->debug_frame.elf) {
        book->debug_file = search_debug_file(search, book->file);
        book->debug_frame = debug_frame_open(book->api, book->debug_file);
    }
    if (go_table_exists(book->file))
        book->go_ends = go_ends_find(book->debug_file ? book->debug_file : book->file);
}

static bool has_code(const struct elf_file *file, uint64_t address, struct span code) {
    struct span image = {0};
    image.data = file->api->elf_rawfile(file->elf, &image.length);
    for (size_t i = 0; image.data && code.length && !file->is_hollow && i < file->segments.count;
         i++) {
        const struct code_segment *segment = &file->segments.items[i];
        if (address - segment->address < segment->size) {
            const uint64_t offset = address - segment->address + segment->file_offset;
            return span_equals(span_head(span_from(image, offset), code.length), code);
        }
    }
    return false;
}

/* Known by its instructions, as musl and arm64's vDSO have no table for it, and Go's is that of a
 * plain function. A return address arrives here stepped back. */
static bool is_sigreturn(const struct rule_book *book, uint64_t address) {
    const struct span code = book->machine->sigreturn_code;
    return has_code(book->file, address + 1, code) || has_code(book->file, address, code) ||
           has_code(book->file, address - book->machine->sigreturn_second, code);
}

/* On the way to binding lazily, code in .plt pushes words. On x86 an entry pushes one and the
 * header another. On arm64 the header pushes two, first or after a landing pad. */
static unsigned count_pushed(const struct rule_book *book, uint64_t plt, uint64_t offset) {
    if (book->machine->elf_machine != EM_AARCH64)
        return offset < PLT_ENTRY_BYTES ? 1U + (offset >= PLT_HEADER_PUSHED_AT)
                                        : offset % PLT_ENTRY_BYTES >= PLT_ENTRY_PUSHED_AT;
    const struct span push = SPAN("\xf0\x7b\xbf\xa9"); /* stp x16, x30, [sp, #-16]! */
    for (uint64_t at = 0; at < offset && offset < ARM64_PLT_HEADER_BYTES; at += push.length)
        if (has_code(book->file, plt + at, push))
            return 2;
    return 0;
}

/* Only GNU ld and gold describe their stubs, and only for x86. */
static bool find_stub_rule(const struct rule_book *book, uint64_t address, struct rule *rule) {
    for (size_t i = 0; i < COUNT_OF(book->stubs); i++) {
        const uint64_t start = book->stubs[i].sh_addr;
        if (address - start >= book->stubs[i].sh_size)
            continue;
        *rule =
            machine_stub_rule(book->machine, i ? 0 : count_pushed(book, start, address - start));
        return true;
    }
    return false;
}

/* Where a process starts, the dynamic loader has no table. */
static bool is_loader_entry(const struct rule_book *book, uint64_t address) {
    return book->is_loader && address - book->file->header.e_entry < ENTRY_CODE_BYTES;
}

static bool work_out(const struct rule_book *book, uint64_t address, struct rule *rule) {
    if (is_sigreturn(book, address)) {
        *rule = machine_signal_rule(book->machine);
        return true;
    }
    if (cfi_find_rule(book->api, book->eh_frame, book->machine, address, rule) ||
        find_stub_rule(book, address, rule))
        return true;
    if (!book->has_sought_debug_frame)
        return false;
    const enum go_end end = go_end_at(&book->go_ends, address);
    if (end != GO_NO_END) {
        *rule = (struct rule){.kind = end == GO_ROOT ? RULE_OUTERMOST : RULE_OTHER_STACK};
        return true;
    }
    if (cfi_find_rule(book->api, book->debug_frame.table, book->machine, address, rule))
        return true;
    /* While the kernel is returning from a signal, the thread is just past that code. */
    const struct span sigreturn = book->machine->sigreturn_code;
    if (has_code(book->file, address - sigreturn.length, sigreturn))
        *rule = machine_signal_rule(book->machine);
    else if (is_loader_entry(book, address))
        *rule = (struct rule){.kind = RULE_OUTERMOST};
    else
        *rule = machine_frame_pointer_rule(book->machine);
    return true;
}

const struct rule *rule_book_find(struct rule_book *book, uint64_t address) {
    pthread_mutex_lock(&book->lock);
    const uint32_t id = intern(&book->addresses, &address, sizeof address);
    if (id == book->found.count)
        VECTOR_PUSH(book->found, NULL);
    struct rule rule;
    if (!book->found.items[id] && work_out(book, address, &rule)) {
        const size_t size = offsetof(struct rule, registers) + rule.count * sizeof(struct formula);
        book->found.items[id] = intern_get(&book->rules, intern(&book->rules, &rule, size));
    }
    const struct rule *found = book->found.items[id];
    pthread_mutex_unlock(&book->lock);
    return found;
}
