#include "symbols/placement.h"

#include "symbols/symbol_table.h"

#define FIRST_KERNEL_ADDRESS UINT64_C(0xff00000000000000)
enum { SMALLEST_PAGE = 4 << 10, LARGEST_PAGE = 64 << 10, ROUND_SIZE = 1 << 20 };

static uint64_t round_down(uint64_t value, uint64_t page) {
    return value - value % page;
}

static uint64_t address_at_offset(const struct elf_file *file, uint64_t offset) {
    for (size_t i = 0; i < file->segments.count; i++) {
        const struct code_segment *segment = &file->segments.items[i];
        /* Linkers that start code on a page keep addresses in step with offsets. For the others, a
         * debug file does not say where the code was. */
        if (file->is_hollow && segment->address % SMALLEST_PAGE)
            continue;
        const uint64_t start =
            file->is_hollow ? segment->address - file->base : segment->file_offset;
        if (offset - start < segment->size)
            return offset - start + segment->address;
    }
    return 0;
}

uint64_t placement_apply(struct placement placement, const struct elf_file *file,
                         uint64_t address) {
    if (placement.is_misfit)
        return 0;
    address -= placement.bias;
    if (placement.is_file_offset)
        return address_at_offset(file, address);
    return elf_file_has_code_at(file, address) ? address : 0;
}

/* Whether the mapping is one code segment, to the byte or to the page, as its size shows. */
static bool match_segment(const struct elf_file *file, const struct mapping *mapping,
                          uint64_t *bias) {
    const uint64_t size = mapping->limit - mapping->start;
    for (size_t i = 0; i < file->segments.count; i++) {
        const struct code_segment *segment = &file->segments.items[i];
        if (size == segment->size && (mapping->start - segment->address) % SMALLEST_PAGE == 0) {
            *bias = mapping->start - segment->address;
            return true;
        }
        for (uint64_t page = SMALLEST_PAGE; page <= LARGEST_PAGE; page *= 4) {
            const uint64_t first = round_down(segment->address, page);
            const uint64_t end = round_down(segment->address + segment->size + page - 1, page);
            /* Rounded to a large page, a small segment is easily the size of the whole image. */
            const bool is_plausible = page == SMALLEST_PAGE || first != file->base;
            if (size == end - first && mapping->start % page == 0 && is_plausible) {
                *bias = mapping->start - first;
                return true;
            }
        }
    }
    return false;
}

/* Whether the mapping may start at the file's first byte. One too short to reach over the code is
 * the code segment of another build. */
static bool may_be_image(const struct elf_file *file, const struct mapping *mapping) {
    if (!file->segments.count || mapping->start % SMALLEST_PAGE)
        return false;
    const struct code_segment *code = &file->segments.items[0];
    return code->address == file->base ||
           mapping->limit - mapping->start >= code->address + code->size - file->base;
}

static size_t count_in_code(struct placement placement, const struct elf_file *file,
                            const uint64_t *addresses, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += placement_apply(placement, file, addresses[i]) != 0;
    return found;
}

/* A kernel's mapping has, as its offset, the address of one of two symbols. A boot moves the kernel
 * by a round distance, which tells which. */
static uint64_t find_kernel_bias(const struct elf_file *file, const struct mapping *mapping) {
    const uint64_t by_text = mapping->file_offset - symbol_table_find(file, "_text");
    const uint64_t by_stext = mapping->file_offset - symbol_table_find(file, "_stext");
    return by_text && (!by_stext || __builtin_ctzll(by_stext) > __builtin_ctzll(by_text)) ? by_stext
                                                                                          : by_text;
}

struct placement placement_find(const struct elf_file *file, const struct mapping *mapping,
                                const uint64_t *addresses, size_t count) {
    const struct placement as_linked = {0};
    const struct placement by_offset = {.bias = mapping->start - mapping->file_offset,
                                        .is_file_offset = true};
    if (file->module_sections.count)
        return (struct placement){.bias = mapping->start - MODULE_ADDRESS};
    if (mapping->file_offset >= FIRST_KERNEL_ADDRESS && symbol_table_find(file, "_stext"))
        return (struct placement){.bias = find_kernel_bias(file, mapping)};
    if (!mapping->path && !mapping->start)
        return as_linked;
    if (!mapping->start && !mapping->file_offset && mapping->limit == MAPPING_FROM_BASE)
        return (struct placement){.bias = -file->base};
    if (!mapping->start && !mapping->limit) {
        /* perf script prints offsets in call chains, but a lone address as it was sampled. */
        const bool is_as_linked =
            file->is_fixed && count_in_code(as_linked, file, addresses, count) >
                                  count_in_code(by_offset, file, addresses, count);
        return is_as_linked ? as_linked : by_offset;
    }
    /* V8 maps part of its program a second time, near the code that it generates. */
    if (file->is_fixed)
        return mapping->file_offset && !count_in_code(as_linked, file, addresses, count)
                   ? by_offset
                   : as_linked;
    if (mapping->file_offset && !file->is_hollow)
        return by_offset;
    uint64_t bias = 0;
    if (match_segment(file, mapping, &bias))
        return (struct placement){.bias = bias};
    if (mapping->file_offset)
        return by_offset;
    return (struct placement){.bias = mapping->start - file->base,
                              .is_misfit = !may_be_image(file, mapping)};
}

/* Some producers know no sizes, and leave them out or make up round ones. */
static bool has_true_size(const struct mapping *mapping) {
    const uint64_t size = mapping->limit - mapping->start;
    const bool is_power_of_two = size >= LARGEST_PAGE && !(size & (size - 1));
    return mapping->start && mapping->limit != UINT64_MAX && size % ROUND_SIZE && !is_power_of_two;
}

static bool ends_at(uint64_t limit, uint64_t end) {
    for (uint64_t page = SMALLEST_PAGE; page <= LARGEST_PAGE; page *= 4)
        if (limit == round_down(end + page - 1, page))
            return true;
    return limit == end;
}

bool placement_fits(struct placement placement, const struct elf_file *file,
                    const struct mapping *mapping) {
    const uint64_t limit = mapping->limit - placement.bias;
    bool fits = !has_true_size(mapping);
    for (size_t i = 0; placement.is_file_offset && i < file->segments.count; i++)
        fits |= ends_at(limit, file->segments.items[i].file_offset + file->segments.items[i].size);
    for (size_t i = 0; !placement.is_file_offset && i < file->ends.count; i++)
        fits |= ends_at(limit, file->ends.items[i]);
    return fits;
}
