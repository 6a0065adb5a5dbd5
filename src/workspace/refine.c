#include "workspace/refine.h"

#include "workspace/symbols/symbolize.h"
#include "workspace/weights.h"

struct profile *refine_profile(struct profile *profile, const struct load_options *options,
                               struct watch *watch, struct error *error) {
    if (!watch_check(watch, error) ||
        !weights_declare(profile, options->unit, options->period, error)) {
        profile_free(profile);
        return NULL;
    }
    return options->no_symbolize ? profile : symbolize_profile(profile, options, watch, error);
}
