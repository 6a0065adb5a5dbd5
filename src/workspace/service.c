#include "workspace/service.h"

#include "base/memory.h"
#include "workspace/url_text.h"

#include <sys/stat.h>

#define INDEX_PATH "/debug/pprof"

static bool is_http(const char *input) {
    return url_has_scheme(input, "http") || url_has_scheme(input, "https");
}

static bool starts_with_host_and_port(const char *input) {
    const struct span authority = {input, strcspn(input, "/?")};
    const size_t colon = span_find_last(authority, ':');
    struct span digits = span_from(span_from(authority, colon), 1);
    uint64_t port = 0;
    if (!span_take_unsigned(&digits, 10, &port) || digits.length || !port || port > UINT16_MAX)
        return false;
    const bool is_bracketed = *input == '[' && input[colon - 1] == ']';
    for (size_t i = 0; !is_bracketed && i < colon; i++)
        if (!is_letter(input[i]) && !is_digit(input[i]) && !strchr(".-_", input[i]))
            return false;
    return true;
}

/* NULL unless it is on a web server. */
static char *as_url(const char *input) {
    struct stat status;
    if (is_http(input))
        return string_copy(input);
    return starts_with_host_and_port(input) && lstat(input, &status) != 0
               ? string_format("http://%s%s", *input == ':' ? "localhost" : "", input)
               : NULL;
}

char *service_index_url(const char *input, const struct service_choice *choice) {
    char *url = as_url(input);
    if (!url)
        return NULL;
    struct span whole = span_of(url);
    whole.length -= span_ends_with(whole, "/");
    const struct span after_scheme = span_from(whole, span_find_text(whole, "://") + strlen("://"));
    const bool is_bare =
        span_find(after_scheme, '/') == SPAN_NOT_FOUND && (!is_http(input) || choice->profile);
    char *index = !strpbrk(url, "?#") && (is_bare || span_ends_with(whole, INDEX_PATH))
                      ? string_format("%.*s%s/", (int)whole.length, url, is_bare ? INDEX_PATH : "")
                      : NULL;
    free(url);
    return index;
}

const char *service_profile_name(const char *profile) {
    static const char *const words[][2] = {{"profile", CPU_PROFILE},
                                           {"goroutines", "goroutine"},
                                           {"allocations", "allocs"},
                                           {"memory", "heap"}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(profile, words[i][0]) == 0)
            return words[i][1];
    return profile;
}

const char *service_profile_of_type(const char *type) {
    const struct span name = span_of(type ? type : "");
    return span_starts_with(name, "alloc_") || span_starts_with(name, "inuse_") ? "heap"
                                                                                : CPU_PROFILE;
}

/* Replaces any length that the URL asks for. */
static char *with_seconds(const char *url, const char *seconds) {
    struct buffer out = {0};
    buffer_add(&out, (struct span){url, strcspn(url, "?#")});
    buffer_add_byte(&out, '?');
    for (struct span query = url_query(url); query.length;) {
        const struct span parameter = span_take_until(&query, '&');
        if (!span_starts_with(parameter, "seconds="))
            buffer_printf(&out, "%.*s&", (int)parameter.length, parameter.data);
    }
    buffer_printf(&out, "seconds=%s", seconds);
    return buffer_detach(&out);
}

char *service_profile_url(const char *index_url, const char *profile, const char *seconds) {
    struct buffer url = {0};
    profile = service_profile_name(profile);
    buffer_add_text(&url, index_url);
    for (const char *at = strcmp(profile, CPU_PROFILE) == 0 ? "profile" : profile; *at; at++) {
        if (strchr("/.-", *at)) /* custom profiles are named like import paths */
            buffer_add_byte(&url, *at);
        else
            url_encode(&url, (struct span){at, 1});
    }
    char *whole =
        seconds ? with_seconds(buffer_text(&url), seconds) : string_copy(buffer_text(&url));
    buffer_release(&url);
    return whole;
}

char *service_resolve(const char *input, const struct service_choice *choice,
                      struct service_choice *used) {
    char *index = service_index_url(input, choice);
    char *url = as_url(input);
    char *resolved =
        index ? service_profile_url(index, choice->profile ? choice->profile : CPU_PROFILE,
                                    choice->seconds)
        : url && choice->seconds ? with_seconds(url, choice->seconds)
                                 : string_copy(url ? url : input);
    used->profile = index ? choice->profile : used->profile;
    used->seconds = url ? choice->seconds : used->seconds;
    free(index);
    free(url);
    return resolved;
}
