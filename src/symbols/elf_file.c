#include "symbols/elf_file.h"

#include "base/system/regular_file.h"

#include <errno.h>
#include <isa-l/crc.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#define LARGEST_BINARY_BYTES (UINT64_C(16) << 30)
enum { LONGEST_BUILD_ID_BYTES = 64 };

char *build_id_format(const void *bytes, ssize_t length) {
    struct buffer text = {0};
    if (length > 0)
        buffer_add_hex(&text, (struct span){bytes, (size_t)MIN(length, LONGEST_BUILD_ID_BYTES)});
    return buffer_detach(&text);
}

/* The kernel puts a module's code together in the order of its sections, but for what is freed
 * after loading. The rest is put far away, where no address is looked up. */
static void lay_out_module(struct elf_file *file) {
    uint64_t end = MODULE_ADDRESS;
    VECTOR_PUSH(file->module_sections, 0);
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        const GElf_Shdr *header = &section.header;
        uint64_t address =
            header->sh_flags & SHF_ALLOC ? (uint64_t)file->module_sections.count << 40 : 0;
        if (header->sh_flags & SHF_EXECINSTR && !span_starts_with(span_of(section.name), ".init")) {
            const uint64_t alignment = MAX(header->sh_addralign, 1);
            address = (end + alignment - 1) / alignment * alignment;
            end = address + header->sh_size;
            file->is_hollow |= header->sh_type == SHT_NOBITS;
            VECTOR_PUSH(file->segments,
                        (struct code_segment){address, header->sh_size, header->sh_offset});
        }
        VECTOR_PUSH(file->module_sections, address);
    }
}

uint64_t elf_file_symbol_address(const struct elf_file *file, const GElf_Sym *symbol) {
    return symbol->st_value + (symbol->st_shndx < file->module_sections.count
                                   ? file->module_sections.items[symbol->st_shndx]
                                   : 0);
}

static void read_segments(struct elf_file *file) {
    size_t count = 0;
    if (file->api->elf_getphdrnum(file->elf, &count) != 0)
        return;
    GElf_Phdr header;
    for (int i = 0; (size_t)i < count && file->api->gelf_getphdr(file->elf, i, &header); i++) {
        if (header.p_type != PT_LOAD)
            continue;
        if (!file->ends.count)
            file->base = header.p_vaddr - header.p_offset;
        VECTOR_PUSH(file->ends, header.p_vaddr + header.p_memsz);
        if (!(header.p_flags & PF_X))
            continue;
        file->is_hollow |= header.p_filesz < header.p_memsz && !(header.p_flags & PF_W);
        VECTOR_PUSH(file->segments,
                    (struct code_segment){header.p_vaddr, header.p_memsz, header.p_offset});
    }
}

/* Takes over the descriptor. */
static struct elf_file *read_file(const struct elfutils *api, const char *path, int descriptor,
                                  struct error *error) {
    struct elf_file *file = allocate_zeroed(1, sizeof *file);
    *file = (struct elf_file){.api = api,
                              .path = string_copy(path),
                              .descriptor = descriptor,
                              .elf = api->elf_begin(descriptor, ELF_C_READ_MMAP, NULL)};
    if (!file->elf || !api->gelf_getehdr(file->elf, &file->header)) {
        error_format(error, "not an ELF file");
        elf_file_close(file);
        return NULL;
    }
    const void *id = NULL;
    const ssize_t id_length = api->dwelf_elf_gnu_build_id(file->elf, &id);
    file->build_id = build_id_format(id, id_length);
    file->is_fixed = file->header.e_type == ET_EXEC;
    file->is_thumb = file->header.e_machine == EM_ARM;
    read_segments(file);
    if (file->header.e_type == ET_REL && elf_file_section(file, ".gnu.linkonce.this_module").handle)
        lay_out_module(file);
    return file;
}

struct elf_file *elf_file_open(const struct elfutils *api, const char *path, struct error *error) {
    const int descriptor = regular_file_open(path, LARGEST_BINARY_BYTES, error);
    return descriptor < 0 ? NULL : read_file(api, path, descriptor, error);
}

struct elf_file *elf_file_of_bytes(const struct elfutils *api, const char *name, struct span bytes,
                                   struct error *error) {
    const int descriptor = memfd_create("elf", MFD_CLOEXEC);
    if (descriptor >= 0 && write(descriptor, bytes.data, bytes.length) == (ssize_t)bytes.length)
        return read_file(api, name, descriptor, error);
    error_format(error, "%s", strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return NULL;
}

void elf_file_close(struct elf_file *file) {
    if (!file)
        return;
    file->api->elf_end(file->elf);
    close(file->descriptor);
    VECTOR_RELEASE(file->segments);
    VECTOR_RELEASE(file->ends);
    VECTOR_RELEASE(file->module_sections);
    free(file->build_id);
    free(file->root);
    free(file->home);
    free(file->path);
    free(file);
}

bool elf_file_next_section(const struct elf_file *file, struct elf_section *section) {
    const struct elfutils *api = file->api;
    size_t names = 0;
    section->handle = api->elf_nextscn(file->elf, section->handle);
    if (!section->handle || !api->gelf_getshdr(section->handle, &section->header) ||
        api->elf_getshdrstrndx(file->elf, &names) != 0)
        return false;
    const GElf_Shdr *header = &section->header;
    const char *name = api->elf_strptr(file->elf, names, header->sh_name);
    size_t size = 0;
    const char *image = api->elf_rawfile(file->elf, &size);
    const bool is_there = image && header->sh_type != SHT_NOBITS && header->sh_offset <= size &&
                          header->sh_size <= size - header->sh_offset;
    section->name = name ? name : "";
    section->bytes =
        is_there ? (struct span){image + header->sh_offset, header->sh_size} : SPAN("");
    return true;
}

struct elf_section elf_file_section(const struct elf_file *file, const char *name) {
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
        if (strcmp(section.name, name) == 0)
            return section;
    return (struct elf_section){.name = "", .bytes = SPAN("")};
}

uint64_t elf_file_number(const struct elf_file *file, struct span bytes, uint64_t at, size_t size) {
    if (at > bytes.length || size > bytes.length - at)
        return 0;
    const bool is_big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)bytes.data[at + (is_big_endian ? i : size - 1 - i)];
    return number;
}

bool elf_file_has_code_at(const struct elf_file *file, uint64_t address) {
    for (size_t i = 0; i < file->segments.count; i++)
        if (address - file->segments.items[i].address < file->segments.items[i].size)
            return true;
    return false;
}

bool elf_file_has_build_id(const struct elf_file *file, struct span build_id) {
    const size_t length = strlen(file->build_id);
    while (build_id.length > length && span_ends_with(build_id, "0"))
        build_id.length--;
    return length && build_id.length == length &&
           strncasecmp(file->build_id, build_id.data, length) == 0;
}

uint32_t elf_file_checksum(const struct elf_file *file) {
    size_t size = 0;
    const char *bytes = file->api->elf_rawfile(file->elf, &size);
    return bytes ? crc32_gzip_refl(0, (const unsigned char *)bytes, size) : 0;
}
