#include "names/names.h"

#include "names/demangle.h"

uint32_t names_symbol(const struct names *names, const struct frame *frame) {
    return frame->name || names->raw ? frame->name : frame->system_name;
}

struct span names_text(struct names *names, uint32_t symbol) {
    const struct span text = profile_string(names->profile, symbol);
    if (names->raw || !span_starts_with(text, "_"))
        return text;
    uint32_t *known = id_vector_slot(&names->demangled_plus_two, symbol);
    if (!*known) {
        struct buffer name = {0};
        *known =
            name_demangle(text, &name) ? intern(&names->demangled, name.data, name.length) + 2 : 1;
        buffer_release(&name);
    }
    return *known == 1 ? text : intern_span(&names->demangled, *known - 2);
}

void names_release(struct names *names) {
    intern_release(&names->demangled);
    VECTOR_RELEASE(names->demangled_plus_two);
}
