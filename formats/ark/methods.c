#include "formats/ark/methods.h"

#include "formats/ark/module_file.h"

#include <inttypes.h>

static struct ark_module *module_of(struct ark_methods *methods, uint64_t key) {
    const uint32_t id = intern(&methods->keys, &key, sizeof key);
    if (id == methods->modules.count)
        VECTOR_PUSH(methods->modules, (struct ark_module){.key = key});
    return &methods->modules.items[id];
}

void ark_methods_declare(struct ark_methods *methods, const struct ark_record *module) {
    struct ark_module *known = module_of(methods, module->key);
    if (known->path)
        return;
    known->path = builder_add_string(methods->builder, module->path);
    known->checksum = module->checksum;
}

uint32_t ark_methods_stand_in(struct ark_methods *methods, struct ark_frame frame) {
    const uint32_t count = intern_count(&methods->frames);
    const uint32_t id = intern(&methods->frames, &frame, sizeof frame);
    if (id == count) {
        struct ark_module *module = module_of(methods, frame.key);
        VECTOR_PUSH(module->methods, id);
    }
    return id;
}

struct naming {
    const struct ark_methods *methods;
    const string_vector *symbol_folders;
    uint32_t *frames; /* by stand-in id */
    struct intern_table base_names;
    id_vector base_name_uses;
    struct buffer contents, name;
};

static uint32_t *base_name_uses(struct naming *naming, const struct ark_module *module) {
    const struct span name = span_basename(builder_string(naming->methods->builder, module->path));
    return id_vector_slot(&naming->base_name_uses,
                          intern(&naming->base_names, name.data, name.length));
}

static void add_offset_name(struct naming *naming, const struct ark_module *module,
                            uint64_t offset) {
    const struct span path = builder_string(naming->methods->builder, module->path);
    if (module->key == ARK_DYNAMIC_KEY) {
        buffer_add_text(&naming->name, "[dynamic frame]");
        return;
    }
    if (!module->path)
        buffer_printf(&naming->name, "[module 0x%" PRIx64 "]", module->key);
    else /* equal offsets in two modules must not become one row */
        buffer_add(&naming->name, *base_name_uses(naming, module) > 1 ? path : span_basename(path));
    buffer_printf(&naming->name, "+0x%" PRIx64, offset);
}

static void name_module(struct naming *naming, const struct ark_module *module) {
    struct builder *builder = naming->methods->builder;
    const char *path = builder_text(builder, module->path);
    struct abc abc;
    struct error error;
    const bool is_found =
        module->path && ark_module_find(span_of(path), module->checksum, naming->symbol_folders,
                                        &naming->contents, &abc, &error);
    const uint32_t mapping = builder_add_mapping(builder, (struct mapping){.path = module->path});
    size_t unnamed = 0;
    for (size_t i = 0; i < module->methods.count; i++) {
        const uint32_t id = module->methods.items[i];
        const struct ark_frame *frame = intern_get(&naming->methods->frames, id);
        buffer_clear(&naming->name);
        if (!is_found || !abc_add_method_name(&abc, frame->offset, &naming->name)) {
            add_offset_name(naming, module, frame->offset);
            unnamed++;
        }
        naming->frames[id] = builder_add_frame(
            builder, (struct frame){.name = builder_add_string(builder, buffer_span(&naming->name)),
                                    .mapping = mapping});
    }
    if (is_found && unnamed)
        builder_note(builder, NOTE_WARNING, "offsets that are no method of module %s: %zu", path,
                     unnamed);
    else if (!is_found && module->path)
        builder_note(builder, NOTE_WARNING, "no names for module %s: %s", path, error.text);
    else if (!is_found && module->key != ARK_DYNAMIC_KEY)
        builder_note(builder, NOTE_WARNING,
                     "no names for modules that the file has no record of, as in a process's "
                     "second recording");
}

static uint32_t named_frame(void *naming, uint32_t method) {
    return ((const struct naming *)naming)->frames[method];
}

void ark_methods_name(const struct ark_methods *methods, const string_vector *symbol_folders) {
    struct naming naming = {.methods = methods,
                            .symbol_folders = symbol_folders,
                            .frames = allocate(intern_count(&methods->frames), sizeof(uint32_t))};
    for (size_t i = 0; i < methods->modules.count; i++)
        *base_name_uses(&naming, &methods->modules.items[i]) += 1;
    for (size_t i = 0; i < methods->modules.count; i++)
        if (methods->modules.items[i].methods.count)
            name_module(&naming, &methods->modules.items[i]);
    builder_replace_frames(methods->builder, named_frame, &naming);
    free(naming.frames);
    intern_release(&naming.base_names);
    VECTOR_RELEASE(naming.base_name_uses);
    buffer_release(&naming.contents);
    buffer_release(&naming.name);
}

void ark_methods_release(struct ark_methods *methods) {
    for (size_t i = 0; i < methods->modules.count; i++)
        VECTOR_RELEASE(methods->modules.items[i].methods);
    VECTOR_RELEASE(methods->modules);
    intern_release(&methods->frames);
    intern_release(&methods->keys);
}
