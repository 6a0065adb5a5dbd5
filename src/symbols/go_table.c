#include "symbols/go_table.h"

#include "base/pool.h"

#define MAGIC_1_16 0xfffffffau
#define MAGIC_1_18 0xfffffff0u
#define MAGIC_1_20 0xfffffff1u

enum {
    HEADER_BYTES = 8,
    INLINE_INDEX_TABLE = 2, /* among a function's tables by address */
    INLINE_TREE_DATA = 3,   /* among its other data */
    DEEPEST_INLINING = 1000,
    ENTRIES_WORTH_A_PART = 4096
};

/* Words of the runtime's moduledata. */
enum {
    MODULE_NAMES = 1,
    MODULE_TEXT = 22,
    MODULE_FUNCTION_DATA_1_18 = 38,
    MODULE_COVERAGE_WORDS = 2
};

struct go_table {
    const struct elf_file *file;
    uint32_t magic;
    size_t quantum, word;
    uint64_t function_count;
    struct span names, units, files, values, functions;
    uint64_t text;          /* what functions' entries count from */
    uint64_t function_data; /* the same for their data; 0 if it was not found */
    VECTOR(struct elf_section) loaded;
};

/* A value holds up to an offset in the function. */
struct run {
    uint64_t end;
    int32_t value;
};

typedef VECTOR(struct run) run_vector;

struct function {
    uint64_t start, end;
    uint32_t name, unit;
    int32_t start_line;
    run_vector files, lines, inline_indexes;
    struct span inline_tree;
};

/* The strings of a part, by where the table has them. */
struct known_strings {
    struct known_string {
        const char *text;
        uint32_t id;
    } slots[1024];
};

static uint64_t number_at(const struct go_table *table, struct span bytes, uint64_t at,
                          size_t size) {
    return elf_file_number(table->file, bytes, at, size);
}

static uint32_t u32_at(const struct go_table *table, struct span bytes, uint64_t at) {
    return (uint32_t)number_at(table, bytes, at, sizeof(uint32_t));
}

static uint64_t word_at(const struct go_table *table, struct span bytes, uint64_t index) {
    return number_at(table, bytes, index * table->word, table->word);
}

static struct span bytes_at(const struct go_table *table, uint64_t address) {
    for (size_t i = 0; i < table->loaded.count; i++) {
        const struct elf_section *section = &table->loaded.items[i];
        if (address - section->header.sh_addr < section->bytes.length)
            return span_from(section->bytes, address - section->header.sh_addr);
    }
    return SPAN("");
}

static bool is_header(const struct elf_file *file, struct span bytes) {
    const uint64_t magic = elf_file_number(file, bytes, 0, 4);
    const uint64_t quantum = elf_file_number(file, bytes, 6, 1);
    const uint64_t word = elf_file_number(file, bytes, 7, 1);
    return (magic == MAGIC_1_16 || magic == MAGIC_1_18 || magic == MAGIC_1_20) &&
           !elf_file_number(file, bytes, 4, 2) && quantum && quantum <= 4 &&
           (word == 4 || word == 8);
}

/* An outside linker merges the table of a position-independent program into another section. */
static struct span find_table(const struct elf_file *file, uint64_t *address) {
    const bool is_go = elf_file_section(file, ".go.buildinfo").handle != NULL;
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        const bool is_merged = is_go && strcmp(section.name, ".data.rel.ro") == 0;
        const size_t reach =
            is_merged ? section.bytes.length : span_ends_with(span_of(section.name), ".gopclntab");
        for (size_t at = 0; at < reach; at += HEADER_BYTES) {
            *address = section.header.sh_addr + at;
            if (is_header(file, span_from(section.bytes, at)))
                return span_from(section.bytes, at);
        }
    }
    return SPAN("");
}

bool go_table_exists(const struct elf_file *file) {
    uint64_t address = 0;
    return find_table(file, &address).length > 0;
}

/* It starts with the addresses of the table and of its names. No symbol need point to it. */
static struct span find_module(const struct go_table *table, uint64_t address, uint64_t names) {
    static const char *const homes[] = {".go.module", ".noptrdata"};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        for (struct span rest = elf_file_section(table->file, homes[i]).bytes; rest.length;
             rest = span_from(rest, table->word))
            if (word_at(table, rest, 0) == address && word_at(table, rest, MODULE_NAMES) == names)
                return rest;
    return SPAN("");
}

static bool read_table(struct go_table *table) {
    uint64_t address = 0;
    const struct span all = find_table(table->file, &address);
    if (!all.length)
        return false;
    table->magic = u32_at(table, all, 0);
    table->quantum = (unsigned char)all.data[6];
    table->word = (unsigned char)all.data[7];
    const struct span words = span_from(all, HEADER_BYTES);
    const size_t first = table->magic == MAGIC_1_16 ? 2 : 3;
    struct span *const parts[] = {&table->names, &table->units, &table->files, &table->values,
                                  &table->functions};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = span_from(all, word_at(table, words, first + i));
    table->function_count = MIN(word_at(table, words, 0), table->functions.length / 8);
    for (struct elf_section section = {0}; elf_file_next_section(table->file, &section);)
        if (section.header.sh_flags & SHF_ALLOC)
            VECTOR_PUSH(table->loaded, section);
    if (table->magic == MAGIC_1_16)
        return true;
    const struct span module = find_module(table, address, address + word_at(table, words, first));
    table->text = module.length ? word_at(table, module, MODULE_TEXT) : word_at(table, words, 2);
    table->function_data = word_at(table, module,
                                   MODULE_FUNCTION_DATA_1_18 +
                                       (table->magic == MAGIC_1_20 ? MODULE_COVERAGE_WORDS : 0));
    return table->text != 0;
}

static size_t entry_size(const struct go_table *table) {
    return table->magic == MAGIC_1_16 ? table->word : sizeof(uint32_t);
}

/* The list has a start and a record's offset for each function, and then the end of the last. */
static uint64_t listed(const struct go_table *table, uint64_t index) {
    return number_at(table, table->functions, index * entry_size(table), entry_size(table));
}

static bool take_varint(struct span *rest, uint32_t *value) {
    *value = 0;
    for (unsigned shift = 0; rest->length && shift < 32; shift += 7) {
        const unsigned char byte = (unsigned char)rest->data[0];
        *rest = span_from(*rest, 1);
        *value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* Pairs of a change in the value, in zigzag form, and the length of code that it holds for. */
static void read_runs(const struct go_table *table, uint32_t offset, uint64_t size,
                      run_vector *runs) {
    struct span rest = span_from(table->values, offset);
    uint32_t value = UINT32_MAX;
    uint32_t change = 0;
    uint32_t length = 0;
    runs->count = 0;
    for (uint64_t end = 0; offset && end < size && take_varint(&rest, &change) &&
                           (change || !runs->count) && take_varint(&rest, &length);) {
        value += change & 1 ? ~(change >> 1) : change >> 1;
        end += length * table->quantum;
        VECTOR_PUSH(*runs, (struct run){end, (int32_t)value});
    }
}

static int32_t value_at(const run_vector *runs, uint64_t offset) {
    size_t low = 0;
    for (size_t high = runs->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (runs->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < runs->count ? runs->items[low].value : -1;
}

static uint32_t add_string(struct lookup *part, struct known_strings *known, struct span strings,
                           uint32_t offset) {
    const struct span rest = span_from(strings, offset);
    struct known_string *slot = &known->slots[offset % COUNT_OF(known->slots)];
    if (slot->text != rest.data) {
        slot->text = rest.data;
        slot->id = builder_add_string(part->strings, span_head(rest, span_find(rest, '\0')));
    }
    return slot->id;
}

/* `data` follows the function's tables by address. */
static struct span find_inline_tree(const struct go_table *table, struct span data) {
    if (table->magic == MAGIC_1_16) {
        const size_t padding = (size_t)(data.data - table->functions.data) % table->word;
        return bytes_at(table, word_at(table, span_from(data, padding), INLINE_TREE_DATA));
    }
    const uint32_t offset = u32_at(table, data, INLINE_TREE_DATA * sizeof offset);
    return table->function_data && offset != UINT32_MAX
               ? bytes_at(table, table->function_data + offset)
               : SPAN("");
}

/* False if no function holds the address. */
static bool read_function(const struct go_table *table, uint64_t address,
                          struct function *function) {
    enum { NAME = 0, FILES = 16, LINES = 20, TABLE_COUNT = 24, UNIT = 28, START_LINE = 32 };
    uint64_t low = 0;
    for (uint64_t high = table->function_count + 1; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (table->text + listed(table, 2 * middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || low > table->function_count)
        return false;
    function->start = table->text + listed(table, 2 * low - 2);
    function->end = table->text + listed(table, 2 * low);
    const struct span record =
        span_from(span_from(table->functions, listed(table, 2 * low - 1)), entry_size(table));
    const size_t tables = START_LINE + (table->magic == MAGIC_1_20 ? 8 : 4);
    const uint32_t table_count = u32_at(table, record, TABLE_COUNT);
    const bool has_tree = table_count > INLINE_INDEX_TABLE &&
                          number_at(table, record, tables - 1, 1) > INLINE_TREE_DATA;
    const uint64_t size = function->end - function->start;
    function->name = u32_at(table, record, NAME);
    function->unit = u32_at(table, record, UNIT);
    function->start_line =
        table->magic == MAGIC_1_20 ? (int32_t)u32_at(table, record, START_LINE) : 0;
    function->inline_tree =
        has_tree
            ? find_inline_tree(table, span_from(record, tables + table_count * sizeof(uint32_t)))
            : SPAN("");
    read_runs(table, u32_at(table, record, FILES), size, &function->files);
    read_runs(table, u32_at(table, record, LINES), size, &function->lines);
    read_runs(table,
              function->inline_tree.length
                  ? u32_at(table, record, tables + INLINE_INDEX_TABLE * sizeof(uint32_t))
                  : 0,
              size, &function->inline_indexes);
    return true;
}

/* The runtime's layout, which leads to these, may change without a change of the magic number. */
static bool is_call(const struct go_table *table, const struct function *function,
                    struct span call) {
    const uint32_t name = u32_at(table, call, 0);
    return name && name < table->names.length && !table->names.data[name - 1] &&
           u32_at(table, call, 4) < function->end - function->start;
}

/* An inlined call names an instruction whose line is that of the call, and so on outwards. */
static void add_frames(const struct go_table *table, const struct function *function,
                       struct lookup *part, struct lookup_entry *entry, uint64_t address,
                       struct known_strings *known) {
    const bool is_recent = table->magic == MAGIC_1_20;
    uint64_t offset = address - function->start;
    for (bool is_inlined = true; is_inlined;) {
        const int32_t file = value_at(&function->files, offset);
        const int32_t index = value_at(&function->inline_indexes, offset);
        if (file < 0 && !entry->frame_count)
            return; /* padding, or C code between Go's */
        struct frame frame = {.line = MAX(value_at(&function->lines, offset), 0),
                              .start_line = function->start_line};
        if (file >= 0)
            frame.file = add_string(
                part, known, table->files,
                u32_at(table, table->units, ((uint64_t)function->unit + (uint64_t)file) * 4));
        uint32_t name = function->name;
        is_inlined = index >= 0 && entry->frame_count < DEEPEST_INLINING;
        if (is_inlined) {
            const struct span call =
                span_from(function->inline_tree,
                          is_recent ? (size_t)index * 16 + 4 : (size_t)index * 20 + 12);
            is_inlined = is_call(table, function, call);
            if (is_inlined) {
                name = u32_at(table, call, 0);
                offset = u32_at(table, call, 4);
                frame.start_line = is_recent ? (int32_t)u32_at(table, call, 8) : 0;
            }
        }
        frame.name = add_string(part, known, table->names, name);
        frame.inlined = is_inlined;
        lookup_add_frame(part, entry, frame);
    }
}

static void resolve_part(void *context, struct lookup *part, size_t index) {
    (void)index;
    const struct go_table *table = context;
    struct known_strings *known = allocate_zeroed(1, sizeof *known);
    struct function function = {0};
    for (size_t i = 0; i < part->entries.count; i++) {
        struct lookup_entry *entry = &part->entries.items[i];
        if (entry->address < function.end || read_function(table, entry->address, &function))
            add_frames(table, &function, part, entry, entry->address, known);
        /* A signal may stop a function at its first byte, which then looks like a return address.
         */
        if (!entry->frame_count && entry->address + 1 == function.end &&
            read_function(table, function.end, &function))
            add_frames(table, &function, part, entry, function.start, known);
    }
    VECTOR_RELEASE(function.files);
    VECTOR_RELEASE(function.lines);
    VECTOR_RELEASE(function.inline_indexes);
    free(known);
}

void go_table_resolve(struct lookup *lookup, const struct elf_file *file) {
    struct go_table table = {.file = file};
    if (read_table(&table)) {
        const size_t total = lookup->entries.count;
        const size_t count = pool_parts(total / ENTRIES_WORTH_A_PART + 1);
        id_vector *members = allocate_zeroed(count, sizeof *members);
        for (size_t i = 0; i < total; i++)
            if (!lookup->entries.items[i].frame_count)
                VECTOR_PUSH(members[i * count / total], (uint32_t)i);
        lookup_in_parts(lookup, members, count, resolve_part, &table);
        for (size_t i = 0; i < count; i++)
            VECTOR_RELEASE(members[i]);
        free(members);
    }
    VECTOR_RELEASE(table.loaded);
}
