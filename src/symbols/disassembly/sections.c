#include "symbols/disassembly/sections.h"

static struct span file_bytes(const struct elf_file *file, uint64_t offset, uint64_t size) {
    struct span whole = {0};
    whole.data = file->api->elf_rawfile(file->elf, &whole.length);
    return whole.data ? span_head(span_from(whole, offset), size) : SPAN("");
}

bool section_next(const struct elf_file *file, struct section *section) {
    const struct elfutils *api = file->api;
    GElf_Ehdr header;
    section->handle = api->elf_nextscn(file->elf, section->handle);
    if (!section->handle || !api->gelf_getshdr(section->handle, &section->header) ||
        !api->gelf_getehdr(file->elf, &header))
        return false;
    const char *name = api->elf_strptr(file->elf, header.e_shstrndx, section->header.sh_name);
    section->name = span_of(name ? name : "");
    section->bytes =
        file_bytes(file, section->header.sh_offset,
                   section->header.sh_type == SHT_NOBITS ? 0 : section->header.sh_size);
    return true;
}

uint64_t bytes_number(struct span bytes, uint64_t at, size_t size) {
    const struct span field = span_head(span_from(bytes, at), size);
    uint64_t value = 0;
    for (size_t i = field.length == size ? size : 0; i--;)
        value = value << 8 | (unsigned char)field.data[i];
    return value;
}

struct span code_bytes(const struct elf_file *file, uint64_t address, uint64_t size) {
    for (size_t i = 0; i < file->segments.count; i++) {
        const struct code_segment *segment = &file->segments.items[i];
        const uint64_t offset = address - segment->address;
        if (offset < segment->size)
            return file_bytes(file, segment->file_offset + offset,
                              MIN(size, segment->size - offset));
    }
    return SPAN("");
}
