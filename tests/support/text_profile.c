#include "tests/support/text_profile.h"

#include "tests/support/harness.h"

const char *text_profile_encode(const char *name, const char *edit, const char *scratch_name) {
    const char *path = scratch_path(scratch_name);
    shell_ok("sed '%s' %s.txtpb | protoc-c --encode=pprof.Profile "
             "-I'%s/formats/pprof' pprof.proto | gzip > '%s'",
             edit, name, SOURCE_DIR, path);
    return path;
}
