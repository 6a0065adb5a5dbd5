/* pprof files written out as protobuf text, for producers that cannot be run in a test. */
#pragma once

/* Encodes the fixture NAME.txtpb, after the sed script `edit`, as gzipped pprof. Returns the path
 * of `scratch_name`, where it is put. */
const char *text_profile_encode(const char *name, const char *edit, const char *scratch_name);
