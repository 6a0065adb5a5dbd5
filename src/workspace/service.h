/* A running service that has profiles under /debug/pprof/, as Go's do. */
#pragma once

#include <stdbool.h>

#define CPU_PROFILE "cpu"

/* What the user asks of services; either may be NULL. */
struct service_choice {
    const char *profile;
    const char *seconds;
};

/* The URL of a service's index, for the caller to free; NULL if the input names none. It does if it
 * is HOST:PORT and no file, or ends in /debug/pprof/, or is a bare URL and a profile is chosen. */
char *service_index_url(const char *input, const struct service_choice *choice);
/* The URL of one of its profiles, for the caller to free. */
char *service_profile_url(const char *index_url, const char *profile, const char *seconds);
/* What the service calls a profile that users have another word for; else the same. */
const char *service_profile_name(const char *profile);

/* The one that has a sample type, which may be NULL; the CPU's if in doubt. */
const char *service_profile_of_type(const char *type);

/* What to load for an input, for the caller to free: a service gives the chosen profile, or its
 * CPU's. Sets what of the choice it used. */
char *service_resolve(const char *input, const struct service_choice *choice,
                      struct service_choice *used);
