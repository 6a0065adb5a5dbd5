#pragma once

#include "model/builder.h"

typedef VECTOR(struct label) label_vector;

/* Appends the labels of {"key":"value", ...}, whose strings are quoted as in Go. False if the text
 * is anything else. */
bool go_labels_parse(struct builder *builder, struct span text, label_vector *labels);
