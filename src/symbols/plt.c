#include "symbols/plt.h"

#include "symbols/symbol_table.h"

enum { STUB_BYTES = 16, JUMP_BYTES = 6, PUSH = 0x68, INSTRUCTION_BYTES = 4 };

/* What the dynamic loader puts in the slot that a stub jumps through. */
struct target {
    uint64_t slot;
    const char *name; /* NULL if the file's own function at `resolver` chooses it */
    uint64_t resolver;
    bool is_lazy; /* it is one of those that stubs know by number */
};

typedef VECTOR(struct target) target_vector;

static bool read_relocation(const struct elf_file *file, const struct elf_section *section,
                            Elf_Data *data, int index, GElf_Rela *relocation) {
    if (section->header.sh_type == SHT_RELA)
        return file->api->gelf_getrela(data, index, relocation) != NULL;
    GElf_Rel plain;
    if (!file->api->gelf_getrel(data, index, &plain))
        return false;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static void add_targets(const struct elf_file *file, const char *name, bool is_lazy,
                        target_vector *targets) {
    const struct elfutils *api = file->api;
    const struct elf_section section = elf_file_section(file, name);
    if (!section.handle)
        return;
    Elf_Data *data = api->elf_getdata(section.handle, NULL);
    Elf_Scn *table = api->elf_getscn(file->elf, section.header.sh_link);
    GElf_Shdr header;
    if (!data || !table || !api->gelf_getshdr(table, &header))
        return;
    Elf_Data *symbols = api->elf_getdata(table, NULL);
    GElf_Rela relocation;
    for (int i = 0; i < INT32_MAX && read_relocation(file, &section, data, i, &relocation); i++) {
        struct target target = {relocation.r_offset, NULL, (uint64_t)relocation.r_addend, is_lazy};
        const uint64_t index = GELF_R_SYM(relocation.r_info);
        GElf_Sym symbol;
        if (index && index < INT32_MAX && symbols && api->gelf_getsym(symbols, (int)index, &symbol))
            target.name = api->elf_strptr(file->elf, header.sh_link, symbol.st_name);
        if (target.name || is_lazy)
            VECTOR_PUSH(*targets, target);
    }
}

static const struct target *by_slot(const target_vector *targets, uint64_t slot) {
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i].slot == slot)
            return &targets->items[i];
    return NULL;
}

static const struct target *by_number(const target_vector *targets, uint64_t number) {
    return number < targets->count && targets->items[number].is_lazy ? &targets->items[number]
                                                                     : NULL;
}

/* After a landing pad and a prefix, a stub jumps through its slot or pushes its number. */
static const struct target *decode_x86_64(const struct elf_file *file, const target_vector *targets,
                                          struct span stub, uint64_t address) {
    struct span rest = stub;
    span_take_prefix(&rest, "\xf3\x0f\x1e\xfa");
    span_take_prefix(&rest, "\xf2");
    if (span_starts_with(rest, "\xff\x25"))
        return by_slot(targets, address + (stub.length - rest.length) + JUMP_BYTES +
                                    (uint64_t)(int32_t)elf_file_number(file, rest, 2, 4));
    return rest.length && rest.data[0] == PUSH
               ? by_number(targets, elf_file_number(file, rest, 1, 4))
               : NULL;
}

/* A stub has "adrp x16, page" and "ldr x17, [x16, offset]", and ends in "br x17". Its size varies
 * with the protections that it was linked for. */
static const struct target *decode_arm64(const struct elf_file *file, const target_vector *targets,
                                         const struct elf_section *section, uint64_t offset) {
    const uint32_t landing_pad = 0xd503245f;
    uint64_t at = offset - offset % INSTRUCTION_BYTES;
    if (elf_file_number(file, section->bytes, at, INSTRUCTION_BYTES) == landing_pad)
        at += INSTRUCTION_BYTES;
    for (int back = 0; back < 6; back++, at -= INSTRUCTION_BYTES) {
        const uint64_t word = elf_file_number(file, section->bytes, at, INSTRUCTION_BYTES);
        if ((word & 0x9f00001f) != 0x90000010)
            continue;
        const uint64_t load =
            elf_file_number(file, section->bytes, at + INSTRUCTION_BYTES, INSTRUCTION_BYTES);
        const uint64_t pages = (word >> 5 & 0x7ffff) << 2 | (word >> 29 & 3);
        const uint64_t sign = UINT64_C(1) << 20;
        const uint64_t page = ((section->header.sh_addr + at) >> 12) + ((pages ^ sign) - sign);
        return by_slot(targets, (page << 12) + (load >> 10 & 0xfff) * 8);
    }
    return NULL;
}

static const struct target *find_target(const struct elf_file *file, const target_vector *targets,
                                        const struct elf_section *section, uint64_t offset) {
    if (file->header.e_machine == EM_AARCH64)
        return decode_arm64(file, targets, section, offset);
    if (file->header.e_machine == EM_386)
        return strcmp(section->name, ".plt") == 0 ? by_number(targets, offset / STUB_BYTES - 1)
                                                  : NULL;
    if (file->header.e_machine != EM_X86_64)
        return NULL;
    /* A static program's stubs are short, and their section does not say so. */
    const bool is_short = section->header.sh_entsize == STUB_BYTES / 2 ||
                          (span_starts_with(section->bytes, "\xff\x25") &&
                           span_starts_with(span_from(section->bytes, JUMP_BYTES), "\x66\x90"));
    const uint64_t size = is_short ? STUB_BYTES / 2 : STUB_BYTES;
    const uint64_t start = offset - offset % size;
    return decode_x86_64(file, targets, span_head(span_from(section->bytes, start), size),
                         section->header.sh_addr + start);
}

static uint32_t name_stub(struct builder *strings, const struct elf_file *file,
                          const struct target *target) {
    struct lookup chooser = {.strings = builder_new()};
    VECTOR_PUSH(chooser.entries, (struct lookup_entry){.address = target->resolver});
    if (!target->name && !symbol_table_resolve(&chooser, file, SHT_DYNSYM))
        symbol_table_resolve(&chooser, file, SHT_SYMTAB);
    char *name = string_format(
        "%s@plt", target->name ? target->name
                               : builder_text(chooser.strings, chooser.entries.items[0].symbol));
    const uint32_t id = builder_add_text(strings, name);
    free(name);
    builder_free(chooser.strings);
    lookup_release(&chooser);
    return id;
}

size_t plt_resolve(struct lookup *lookup, const struct elf_file *file) {
    target_vector targets = {0};
    size_t count = 0;
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        if (!span_starts_with(span_of(section.name), ".plt") && strcmp(section.name, ".iplt") != 0)
            continue;
        for (size_t i = lookup_seek(lookup, section.header.sh_addr); i < lookup->entries.count;
             i++) {
            const uint64_t offset = lookup->entries.items[i].address - section.header.sh_addr;
            if (offset >= section.bytes.length)
                break;
            if (!count++) {
                add_targets(file, ".rela.plt", true, &targets);
                add_targets(file, ".rel.plt", true, &targets);
                add_targets(file, ".rela.dyn", false, &targets);
            }
            const struct target *target = find_target(file, &targets, &section, offset);
            if (target)
                lookup->entries.items[i].symbol = name_stub(lookup->strings, file, target);
        }
    }
    VECTOR_RELEASE(targets);
    return count;
}
