#include "tests/support/text_profiles.h"

#include "formats/registry.h"

enum { MOST_PROFILES = 2048 };

static const struct profile *loaded[MOST_PROFILES];
static size_t loaded_count;

static void free_loaded(void) {
    while (loaded_count)
        profile_free(loaded[--loaded_count]);
}

static const struct profile *read_bytes(struct span bytes, struct error *error) {
    struct load_monitor monitor = {0};
    return builder_finish(
        registry_read(memory_stream_new(bytes), &(struct read_options){0}, &monitor, error));
}

const struct profile *text_profile(const char *text) {
    struct error error;
    assert_true(loaded_count < MOST_PROFILES);
    const struct profile *profile = read_bytes(span_of(text), &error);
    if (!profile)
        fail_msg("%s, in:\n%s", error.text, text);
    if (!loaded_count)
        atexit(free_loaded);
    loaded[loaded_count++] = profile;
    return profile;
}

const char *text_refusal(const char *text) {
    struct error *error = keep(allocate(1, sizeof *error));
    assert_null(read_bytes(span_of(text), error));
    return error->text;
}

static void add_stack(const struct profile *profile, uint32_t node, struct buffer *out) {
    id_vector frames = {0};
    for (; node; node = profile->nodes.items[node].parent)
        VECTOR_PUSH(frames, profile->nodes.items[node].frame);
    for (size_t i = frames.count; i--;) {
        const struct frame *frame = profile_frame(profile, frames.items[i]);
        if (frame->name)
            buffer_add(out, profile_string(profile, frame->name));
        else
            buffer_printf(out, "0x%jx", (uintmax_t)frame->address);
        buffer_printf(out, "%s%s%s%s", frame->kind == FRAME_KERNEL ? "[k]" : "",
                      frame->kind == FRAME_JIT ? "[j]" : "", frame->inlined ? "[i]" : "",
                      i ? ";" : "");
    }
    VECTOR_RELEASE(frames);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_labels(const struct profile *profile, struct label_set labels, struct buffer *out) {
    string_vector texts = {0};
    for (size_t i = 0; i < labels.count; i++) {
        const struct label *label = &labels.items[i];
        const char *key = profile_text(profile, label->key);
        VECTOR_PUSH(texts, label->is_number
                               ? string_format("%s=%jd", key, (intmax_t)label->number)
                               : string_format("%s=%s", key, profile_text(profile, label->text)));
    }
    VECTOR_SORT(texts, compare_texts);
    for (size_t i = 0; i < texts.count; i++)
        buffer_printf(out, " %s", texts.items[i]);
    string_vector_release(&texts);
}

const char *text_samples(const struct profile *profile, const char *type) {
    const uint32_t index = profile_find_type(profile, type);
    if (index == NO_TYPE)
        fail_msg("no sample type %s", type);
    struct buffer out = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        if (!profile_values(profile, index)[i])
            continue;
        add_stack(profile, profile->samples.node[i], &out);
        add_labels(profile, profile_labels(profile, profile->samples.labels[i]), &out);
        buffer_printf(&out, " %jd\n", (intmax_t)profile_values(profile, index)[i]);
    }
    return keep(buffer_detach(&out));
}

const struct frame *text_leaf(const struct profile *profile, size_t sample) {
    assert_true(sample < profile->samples.count);
    return profile_frame(profile, profile->nodes.items[profile->samples.node[sample]].frame);
}

const char *text_binary(const struct profile *profile, const struct frame *frame) {
    return profile_text(profile, profile_mapping(profile, frame->mapping)->path);
}

const char *text_notes(const struct profile *profile) {
    struct buffer out = {0};
    for (size_t i = 0; i < profile->notes.count; i++)
        buffer_printf(&out, "%s\n", profile_text(profile, profile->notes.items[i].text));
    return keep(buffer_detach(&out));
}

const char *text_top(const char *arguments, const char *column) {
    return shell_ok("set -o pipefail; profview top --format json --no-symbolize %s | "
                    "jq -r '.rows[] | select(.%s != 0) | \"\\(.name)\\t\\(.%s)\"' | LC_ALL=C sort",
                    arguments, column, column);
}

void assert_reads_as_saved(const char *path) {
    static const char *const savers[] = {"sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                         "sed '1s/^/\\n\\n/; $s/$/\\n\\n/'", "sed 's/ *$//'"};
    static const char report[] = "profview tree --strict --no-symbolize --format tsv -";
    const char *clean = shell_ok("%s <'%s'", report, path);
    for (size_t i = 0; i < COUNT_OF(savers); i++)
        assert_string_equal(shell_ok("%s '%s' | %s", savers[i], path, report), clean);
    static const char *const pasters[] = {"sed '1i Checkout service, Tuesday\\n'",
                                          "sed '1i $ cat out.txt'", "sed -e '1i ```' -e '$a ```'",
                                          "sed 's/^/    /'"};
    static const char lenient[] = "profview tree --no-symbolize --format tsv -";
    for (size_t i = 0; i < COUNT_OF(pasters); i++)
        assert_string_equal(shell_ok("%s '%s' | %s", pasters[i], path, lenient), clean);
}
