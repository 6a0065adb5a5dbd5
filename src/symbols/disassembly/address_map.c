#include "symbols/disassembly/address_map.h"

enum { STUB_BYTES = 16, SLOT_BYTES = 8 };

static const char *name_of(const struct elf_file *file, const struct elf_section *table,
                           const GElf_Sym *symbol) {
    const char *name = file->api->elf_strptr(file->elf, table->header.sh_link, symbol->st_name);
    return name && *name ? name : NULL;
}

static void read_symbols(struct address_map *map, const struct elf_file *file,
                         const struct elf_section *table) {
    Elf_Data *data = file->api->elf_getdata(table->handle, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && i < INT32_MAX && file->api->gelf_getsym(data, i, &symbol); i++) {
        const unsigned type = GELF_ST_TYPE(symbol.st_info);
        const struct extent extent = {symbol.st_value, symbol.st_size,
                                      name_of(file, table, &symbol), 0};
        if (!extent.name || symbol.st_shndx == SHN_UNDEF)
            continue;
        if (type == STT_FUNC && !extent.size)
            VECTOR_PUSH(map->unsized, extent);
        else if (type == STT_FUNC || type == STT_GNU_IFUNC)
            VECTOR_PUSH(map->functions, extent);
        else if (type == STT_OBJECT && extent.size)
            VECTOR_PUSH(map->variables, extent);
    }
}

static void read_slots(struct address_map *map, const struct elf_file *file,
                       const struct elf_section *relocations, const struct elf_section *table) {
    Elf_Data *symbols = table->handle ? file->api->elf_getdata(table->handle, NULL) : NULL;
    const struct span bytes = relocations->bytes;
    for (size_t at = 0; at + sizeof(Elf64_Rela) <= bytes.length; at += sizeof(Elf64_Rela)) {
        struct extent slot = {.address = elf_file_number(file, bytes, at, 8), .size = SLOT_BYTES};
        const uint64_t index =
            ELF64_R_SYM(elf_file_number(file, bytes, at + offsetof(Elf64_Rela, r_info), 8));
        GElf_Sym symbol;
        if (!index)
            slot.pointee = elf_file_number(file, bytes, at + offsetof(Elf64_Rela, r_addend), 8);
        else if (symbols && index < INT32_MAX &&
                 file->api->gelf_getsym(symbols, (int)index, &symbol))
            slot.name = name_of(file, table, &symbol);
        VECTOR_PUSH(map->slots, slot);
    }
}

static void add_unnamed(struct address_map *map, const struct elf_file *file, uint64_t address,
                        uint64_t size) {
    if (size && elf_file_has_code_at(file, address))
        VECTOR_PUSH(map->unnamed, (struct extent){.address = address, .size = size});
}

/* Compilers for both processors give a function's start as 32 bits, counted from the field. */
static void read_unwind_table(struct address_map *map, const struct elf_file *file,
                              const struct elf_section *table) {
    for (uint64_t at = 0, length = 0; (length = elf_file_number(file, table->bytes, at, 4));
         at += length + 4)
        if (elf_file_number(file, table->bytes, at + 4, 4))
            add_unnamed(
                map, file,
                table->header.sh_addr + at + 8 +
                    (uint64_t)(int64_t)(int32_t)elf_file_number(file, table->bytes, at + 8, 4),
                elf_file_number(file, table->bytes, at + 12, 4));
}

static void read_stubs(struct address_map *map, const struct elf_file *file,
                       const struct elf_section *stubs) {
    const uint64_t size = stubs->header.sh_entsize == SLOT_BYTES ? SLOT_BYTES : STUB_BYTES;
    for (uint64_t at = 0; at < stubs->bytes.length; at += size)
        add_unnamed(map, file, stubs->header.sh_addr + at, size);
}

/* The best of those at one address comes last: the smallest, and then malloc for __libc_malloc. */
static int compare_extents(const void *left, const void *right) {
    const struct extent *a = left;
    const struct extent *b = right;
    int order = COMPARE(a->address, b->address);
    order = order ? order : COMPARE(b->size, a->size);
    if (order || !a->name || !b->name)
        return order;
    order = COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
    return order ? order : strcmp(b->name, a->name);
}

static void read_tables(struct address_map *map, const struct elf_file *binary) {
    const struct elf_section imports = elf_file_section(binary, ".dynsym");
    for (struct elf_section section = {0}; elf_file_next_section(binary, &section);) {
        if (section.header.sh_type == SHT_SYMTAB || section.header.sh_type == SHT_DYNSYM)
            read_symbols(map, binary, &section);
        else if (section.header.sh_type == SHT_RELA && section.header.sh_flags & SHF_ALLOC)
            read_slots(map, binary, &section, &imports);
        else if (span_is(span_of(section.name), ".eh_frame"))
            read_unwind_table(map, binary, &section);
        else if (span_starts_with(span_of(section.name), ".plt") ||
                 span_is(span_of(section.name), ".iplt"))
            read_stubs(map, binary, &section);
    }
}

/* How many start at or below the address. */
static size_t count_up_to(const extent_vector *extents, uint64_t address) {
    size_t low = 0;
    for (size_t high = extents->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (extents->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_sizes(struct address_map *map, const struct elf_section *section) {
    const extent_vector *const kinds[] = {&map->functions, &map->unsized, &map->unnamed};
    for (size_t i = 0; i < map->unsized.count; i++) {
        struct extent *extent = &map->unsized.items[i];
        const uint64_t offset = extent->address - section->header.sh_addr;
        if (offset >= section->header.sh_size)
            continue;
        extent->size = section->header.sh_size - offset;
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
            const size_t next = count_up_to(kinds[kind], extent->address);
            if (next < kinds[kind]->count)
                extent->size =
                    MIN(extent->size, kinds[kind]->items[next].address - extent->address);
        }
    }
}

struct address_map address_map_read(const struct elf_file *binary, const struct elf_file *debug) {
    struct address_map map = {0};
    read_tables(&map, binary);
    for (struct elf_section section = {0}; debug && elf_file_next_section(debug, &section);)
        if (section.header.sh_type == SHT_SYMTAB)
            read_symbols(&map, debug, &section);
    VECTOR_SORT(map.functions, compare_extents);
    VECTOR_SORT(map.variables, compare_extents);
    VECTOR_SORT(map.slots, compare_extents);
    VECTOR_SORT(map.unnamed, compare_extents);
    VECTOR_SORT(map.unsized, compare_extents);
    for (struct elf_section section = {0}; elf_file_next_section(binary, &section);)
        if (section.header.sh_flags & SHF_EXECINSTR)
            find_sizes(&map, &section);
    return map;
}

void address_map_release(struct address_map *map) {
    VECTOR_RELEASE(map->functions);
    VECTOR_RELEASE(map->variables);
    VECTOR_RELEASE(map->slots);
    VECTOR_RELEASE(map->unnamed);
    VECTOR_RELEASE(map->unsized);
}

void address_map_add_function(struct address_map *map, struct extent extent) {
    VECTOR_PUSH(map->functions, extent);
    struct extent *items = map->functions.items;
    size_t at = map->functions.count - 1;
    for (; at && items[at - 1].address > extent.address; at--)
        items[at] = items[at - 1];
    items[at] = extent;
}

const struct extent *extent_at(const extent_vector *extents, uint64_t address) {
    enum { MOST_NESTED = 8 }; /* assembly gives some functions further entries inside them */
    const size_t low = count_up_to(extents, address);
    for (size_t i = low; i && low - i < MOST_NESTED; i--)
        if (address - extents->items[i - 1].address < extents->items[i - 1].size)
            return &extents->items[i - 1];
    return NULL;
}

const struct extent *address_map_function(const struct address_map *map, uint64_t address) {
    const struct extent *found = extent_at(&map->functions, address);
    found = found ? found : extent_at(&map->unnamed, address);
    return found ? found : extent_at(&map->unsized, address);
}
