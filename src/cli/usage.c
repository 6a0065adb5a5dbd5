#include "cli/usage.h"

#include "base/units.h"
#include "formats/io/output.h"

#include <sys/stat.h>

static bool has_url(const struct workspace_request *request) {
    const string_vector *const lists[] = {&request->inputs, &request->sides[SIDE_BASE].inputs,
                                          &request->sides[SIDE_NEW].inputs, &request->subtracted};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            if (strstr(lists[i]->items[j], "://"))
                return true;
    return false;
}

static bool check_loading(const struct workspace_request *request, struct error *error) {
    const struct load_options *load = &request->load;
    const char *for_servers = load->headers.count ? "header"
                              : load->ca_file     ? "ca-file"
                              : load->timeout     ? "timeout"
                                                  : NULL;
    if (for_servers && !has_url(request))
        return error_set(error, "--%s is for a URL, and no input is one", for_servers);
    return !load->no_symbolize || !load->binaries.count ||
           error_set(error, "--binary and --no-symbolize exclude each other");
}

static bool check_settings(const struct arguments *arguments, struct error *error) {
    const struct subcommand *subcommand = arguments->subcommand;
    const struct side_request *sides = arguments->request.sides;
    for (const char *const *name = subcommand->unused_settings; name && *name; name++)
        if (query_get(&arguments->query, query_find_setting(span_of(*name))))
            return error_set(error, "--%s has no effect on %s", *name, subcommand->name);
    return !arguments->query.type || !sides[SIDE_BASE].scope.type || !sides[SIDE_NEW].scope.type ||
           error_set(error, "--type has no effect beside --base-type and --new-type");
}

bool usage_check_output(const char *path, bool overwrite, struct error *error) {
    struct stat status;
    return output_is_stdout(path) || overwrite || stat(path, &status) != 0 ||
           !S_ISREG(status.st_mode) ||
           error_set(error, "%s: the file exists; --force replaces it", path);
}

const char *usage_scaling_option(const struct arguments *arguments) {
    return arguments->request.operations         ? "ops"
           : ARGUMENT_IS_GIVEN(arguments, scale) ? "scale"
                                                 : NULL;
}

bool usage_check(const struct arguments *arguments, struct error *error) {
    if (arguments->merge && arguments->series)
        return error_set(error, "--merge and --series exclude each other");
    if (arguments->request.operations && arguments->scale != SCALE_OPERATION)
        return error_set(error, "--ops and --scale %s exclude each other",
                         scale_names[arguments->scale]);
    if (arguments->request.operations && (arguments->feed.follow || arguments->feed.every_ns))
        return error_set(error, "--ops is for finished runs, not for --follow or --every");
    if (arguments->relative &&
        (arguments->format == REPORT_TSV || arguments->format == REPORT_JSON))
        return error_set(error,
                         "--relative is for text; TSV and JSON have values, not percentages");
    if (arguments->query.display_unit &&
        (arguments->format == REPORT_TSV || arguments->format == REPORT_JSON))
        return error_set(error,
                         "--display-unit is for text; TSV and JSON have the profile's own unit");
    return check_loading(&arguments->request, error) && check_settings(arguments, error);
}

bool usage_check_loaded(const struct arguments *arguments, const struct analysis *analysis,
                        struct error *error) {
    const char *shown = arguments->query.display_unit;
    if (shown &&
        unit_lookup(span_of(shown)).family != unit_lookup(span_of(analysis->type.unit)).family)
        return error_set(
            error, "%s cannot be shown in %s: its unit is %s", analysis->type.name, shown,
            *analysis->type.unit ? analysis->type.unit : "unknown; --unit declares it");
    if (analysis->is_comparison)
        return !arguments->query.type || !analysis->filtered_runs.items[0].profile->meta.is_pair ||
               workspace_comparing(&arguments->request) != COMPARING_NOTHING ||
               error_set(error, "--type has no effect on a comparison of a file's two columns");
    const string_vector *folders = arguments->source_folders.sides;
    const char *option = arguments->swap            ? "swap"
                         : folders[SIDE_BASE].count ? "base-source"
                         : folders[SIDE_NEW].count  ? "new-source"
                                                    : usage_scaling_option(arguments);
    return !option || error_set(error, "--%s is for a comparison", option);
}
