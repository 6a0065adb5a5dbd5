#include "query/asm/asm_fit.h"

#include "query/source/syntax.h"

static bool lacks_code(const struct asm_place *place) {
    if (!place->file || !place->file->path || !place->line)
        return false;
    const struct listing_line line = source_file_line(place->file, place->line);
    for (size_t i = 0; i < line.text.length; i++)
        if (!is_blank(line.text.data[i]) && !(line.syntax && line.syntax[i] == SYNTAX_COMMENT))
            return false;
    return true;
}

void asm_fit_drop_misfits(struct asm_listing *listing) {
    struct intern_table misfits = {0};
    struct asm_part *const parts = listing->parts.items;
    for (size_t i = 0; i < listing->parts.count; i++)
        for (size_t at = 0; at < parts[i].places.count; at++)
            if (lacks_code(&parts[i].places.items[at]))
                intern(&misfits, &(uintptr_t){(uintptr_t)parts[i].places.items[at].file},
                       sizeof(uintptr_t));
    for (size_t i = 0; intern_count(&misfits) && i < listing->parts.count; i++)
        for (size_t at = 0; at < parts[i].places.count; at++) {
            struct asm_place *place = &parts[i].places.items[at];
            if (intern_find(&misfits, &(uintptr_t){(uintptr_t)place->file}, sizeof(uintptr_t)) ==
                INTERN_NONE)
                continue;
            listing->misfit_path = listing->misfit_path ? listing->misfit_path : place->path;
            place->file = NULL;
        }
    intern_release(&misfits);
}
