#include "symbols/unwind/go_ends.h"

static enum go_end classify(struct span name) {
    static const struct {
        const char *name;
        enum go_end end;
    } functions[] = {{"goexit", GO_ROOT},           {"mstart", GO_ROOT},
                     {"rt0_go", GO_ROOT},           {"mcall", GO_ROOT},
                     {"morestack", GO_OTHER_STACK}, {"systemstack", GO_OTHER_STACK},
                     {"asmcgocall", GO_OTHER_STACK}};
    if (!span_take_prefix(&name, "runtime."))
        return GO_NO_END;
    name.length -= span_ends_with(name, ".abi0") ? strlen(".abi0") : 0;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (span_is(name, functions[i].name))
            return functions[i].end;
    return GO_NO_END;
}

go_end_vector go_ends_find(const struct elf_file *file) {
    go_end_vector ends = {0};
    const struct elf_section table = elf_file_section(file, ".symtab");
    Elf_Data *symbols = table.bytes.length ? file->api->elf_getdata(table.handle, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; symbols && i < INT32_MAX && file->api->gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = file->api->elf_strptr(file->elf, table.header.sh_link, symbol.st_name);
        const enum go_end end = name ? classify(span_of(name)) : GO_NO_END;
        if (end != GO_NO_END)
            VECTOR_PUSH(ends, (struct go_end_range){symbol.st_value, symbol.st_size, end});
    }
    return ends;
}

enum go_end go_end_at(const go_end_vector *ends, uint64_t address) {
    for (size_t i = 0; i < ends->count; i++)
        if (address - ends->items[i].address < ends->items[i].size)
            return ends->items[i].end;
    return GO_NO_END;
}
