#include "query/filter/frame_match.h"

#include "base/favour.h"
#include "base/pool.h"
#include "base/regex.h"
#include "names/origin/package.h"
#include "names/shorten.h"

enum { LEAST_PART_SIGHTINGS = 1 << 12 };

enum outcome { UNTRIED, FAILED, MATCHED };

struct matcher {
    const struct functions *functions;
    struct regex *regex;
    enum match_scope scope;
    bool tries_packages;
    uint8_t *by_file, *by_binary; /* enum outcome; each part has its own */
    bool *by_sighting;            /* whether it is to be tried; then whether it matches */
    size_t part_count;
};

static bool text_matches(const struct matcher *matcher, struct span text) {
    return text.length && regex_matches(matcher->regex, text);
}

static bool path_matches(const struct matcher *matcher, uint8_t *outcome, struct span path) {
    if (*outcome == UNTRIED)
        *outcome = text_matches(matcher, path) ? MATCHED : FAILED;
    return *outcome == MATCHED;
}

static bool bare_name_matches(const struct matcher *matcher, struct span name) {
    span_take_prefix(&name, ".");
    return text_matches(matcher, name_without_arguments(name));
}

static bool names_match(const struct matcher *matcher, const struct sighting *seen) {
    const struct function *function = &matcher->functions->all.items[seen->function];
    const bool is_raw = matcher->functions->naming == NAMING_RAW;
    /* As recorded, a renumbered closure has the name of another row. */
    const struct span names[] = {
        function->name, function->plain, function->is_renumbered ? SPAN("") : seen->written,
        is_raw || function->is_renumbered
            ? SPAN("")
            : intern_span(&matcher->functions->sightings.stems, seen->stem)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if ((!i || !span_equals(names[i], names[0])) &&
            (text_matches(matcher, names[i]) ||
             (matcher->scope == MATCH_NAME && bare_name_matches(matcher, names[i]))))
            return true;
    return false;
}

static bool package_matches(const struct matcher *matcher, const struct sighting *seen) {
    const struct code code =
        functions_code(matcher->functions, &matcher->functions->all.items[seen->function]);
    struct buffer package = {0};
    package_add(&package, &code);
    const bool matches = text_matches(matcher, buffer_span(&package));
    buffer_release(&package);
    return matches;
}

static bool try_sighting(const struct matcher *matcher, const struct sighting *seen) {
    const struct sightings *sightings = &matcher->functions->sightings;
    if (matcher->scope == MATCH_BARE_NAME)
        return bare_name_matches(matcher, seen->written);
    if (names_match(matcher, seen) || (matcher->tries_packages && package_matches(matcher, seen)))
        return true;
    const uint32_t file = functions_file(matcher->functions, seen);
    const uint32_t latest = files_get(&sightings->files, file)->same_as;
    return matcher->scope == MATCH_WHOLE_FRAME &&
           (path_matches(matcher, &matcher->by_file[file],
                         files_get(&sightings->files, file)->recorded) ||
            (matcher->functions->naming != NAMING_RAW &&
             path_matches(matcher, &matcher->by_file[latest],
                          files_get(&sightings->files, latest)->recorded)) ||
            path_matches(matcher, &matcher->by_binary[seen->binary],
                         sightings->binaries.items[seen->binary].path));
}

static void match_part(void *context, size_t part) {
    struct matcher matcher = *(const struct matcher *)context;
    const struct sightings *sightings = &matcher.functions->sightings;
    const size_t end = sightings->all.count * (part + 1) / matcher.part_count;
    matcher.regex = regex_fork(matcher.regex);
    matcher.by_file = allocate_zeroed(sightings->files.all.count, 1);
    matcher.by_binary = allocate_zeroed(sightings->binaries.count, 1);
    for (size_t i = sightings->all.count * part / matcher.part_count; i < end; i++) {
        favour_give_way_at(i);
        matcher.by_sighting[i] =
            matcher.by_sighting[i] && try_sighting(&matcher, &sightings->all.items[i]);
    }
    free(matcher.by_file);
    free(matcher.by_binary);
    regex_free(matcher.regex);
}

static bool match_sightings(struct matcher matcher, const char *pattern, struct error *error) {
    matcher.regex = regex_new(
        span_of(pattern), matcher.scope == MATCH_BARE_NAME ? REGEX_WHOLE : REGEX_ANYWHERE, error);
    if (!matcher.regex)
        return false;
    matcher.part_count = pool_parts(matcher.functions->sightings.all.count / LEAST_PART_SIGHTINGS);
    pool_for_each(matcher.part_count, match_part, &matcher);
    const bool ok = regex_check(matcher.regex, error);
    regex_free(matcher.regex);
    return ok;
}

bool *frames_match(struct named_frames frames, const char *pattern, enum match_scope scope,
                   struct error *error) {
    const uint32_t count = named_frames_profile(frames)->frames.count;
    const uint32_t *sightings = frames.functions->sightings.by_frame.items[frames.run];
    bool *by_sighting = allocate_zeroed(frames.functions->sightings.all.count, sizeof(bool));
    for (uint32_t i = 0; i < count; i++)
        by_sighting[sightings[i]] = true;
    const struct matcher matcher = {frames.functions, .scope = scope,
                                    .tries_packages = frames.is_by_package,
                                    .by_sighting = by_sighting};
    bool *matches = match_sightings(matcher, pattern, error) ? allocate(count, sizeof(bool)) : NULL;
    for (uint32_t i = 0; matches && i < count; i++)
        matches[i] = by_sighting[sightings[i]];
    free(by_sighting);
    return matches;
}

bool *functions_match(const struct functions *functions, const char *pattern, struct error *error) {
    const size_t count = functions->sightings.all.count;
    bool *by_sighting = memset(allocate(count, sizeof(bool)), true, count);
    const struct matcher matcher = {functions, .scope = MATCH_WHOLE_FRAME,
                                    .by_sighting = by_sighting};
    bool *matches = match_sightings(matcher, pattern, error)
                        ? allocate_zeroed(functions->all.count, sizeof(bool))
                        : NULL;
    for (size_t i = 0; matches && i < count; i++)
        matches[functions->sightings.all.items[i].function] |= by_sighting[i];
    free(by_sighting);
    return matches;
}
