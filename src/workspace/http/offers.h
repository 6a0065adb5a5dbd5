/* Asks a service in the background which profiles it has. */
#pragma once

#include "workspace/load.h"

/* Borrows the URL and the options. Writes to `wake_fd`, an eventfd, once it knows. */
struct offers *offers_start(const char *index_url, const struct load_options *options, int wake_fd);
/* NULL until then, and for good if the service has no index. Named as by service_profile_name. */
const string_vector *offers_names(const struct offers *offers);
bool offers_are_awaited(const struct offers *offers);
/* Cancels it and waits for it. */
void offers_free(struct offers *offers);
