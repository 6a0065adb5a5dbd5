#pragma once

#include "model/profile.h"

typedef VECTOR(struct label) label_vector;

/* Appends the labels of {"key":"value", ...}, whose strings are quoted as in Go. False if the text
 * is anything else. */
bool go_labels_parse(struct profile *profile, struct span text, label_vector *labels);
