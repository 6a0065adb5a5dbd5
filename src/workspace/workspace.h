/* Turns the inputs of a command line into the subject of queries. */
#pragma once

#include "workspace/request.h"

/* Fills an empty subject. */
bool workspace_load(const struct workspace_request *request, struct watch *watch,
                    struct subject *subject, struct error *error);

/* The same from a profile that is loaded already, which it takes over. */
void workspace_adopt(const struct workspace_request *request, struct profile *profile,
                     struct subject *subject);
