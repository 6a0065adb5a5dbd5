#include "symbols/unwind/debug_frame.h"

/* libelf holds the bytes. */
static const Elf_Data *read_section(const struct cfi_api *api, const struct elf_file *file) {
    const struct elf_section plain = elf_file_section(file, ".debug_frame");
    const struct elf_section old = elf_file_section(file, ".zdebug_frame");
    if (plain.bytes.length)
        return plain.header.sh_flags & SHF_COMPRESSED && api->elf_compress(plain.handle, 0, 0) < 0
                   ? NULL
                   : file->api->elf_getdata(plain.handle, NULL);
    return old.bytes.length && api->elf_compress_gnu(old.handle, 0, 0) >= 0
               ? file->api->elf_getdata(old.handle, NULL)
               : NULL;
}

static bool add_section(const struct elfutils *api, Elf *elf, GElf_Shdr header, const void *bytes) {
    Elf_Scn *section = api->elf_newscn(elf);
    Elf_Data *data = section ? api->elf_newdata(section) : NULL;
    if (!data)
        return false;
    data->d_buf = (void *)bytes;
    data->d_size = header.sh_size;
    return api->gelf_update_shdr(section, &header) != 0;
}

/* libdw is shown an ELF file under construction, which is never written out. */
struct debug_frame debug_frame_open(const struct cfi_api *api, const struct elf_file *file) {
    static const char names[] = "\0.debug_frame";
    const Elf_Data *data = file ? read_section(api, file) : NULL;
    if (!data)
        return (struct debug_frame){0};
    const struct elfutils *elf = file->api;
    struct debug_frame frame = {.elf = elf->elf_begin(file->descriptor, ELF_C_WRITE, NULL)};
    GElf_Ehdr header = {.e_machine = file->header.e_machine, .e_shstrndx = 1};
    memcpy(header.e_ident, file->header.e_ident, sizeof header.e_ident);
    if (frame.elf && elf->gelf_newehdr(frame.elf, header.e_ident[EI_CLASS]) &&
        elf->gelf_update_ehdr(frame.elf, &header) &&
        add_section(elf, frame.elf, (GElf_Shdr){.sh_type = SHT_STRTAB, .sh_size = sizeof names},
                    names) &&
        add_section(elf, frame.elf,
                    (GElf_Shdr){.sh_name = 1, .sh_type = SHT_PROGBITS, .sh_size = data->d_size},
                    data->d_buf))
        frame.dwarf = elf->dwarf_begin_elf(frame.elf, DWARF_C_READ, NULL);
    frame.table = frame.dwarf ? api->dwarf_getcfi(frame.dwarf) : NULL;
    return frame;
}

void debug_frame_close(const struct elfutils *api, const struct debug_frame *frame) {
    api->dwarf_end(frame->dwarf);
    api->elf_end(frame->elf);
}
