/* Takes labels apart by a template such as {impl}_b{batch}. */
#pragma once

#include "base/names.h"

enum { MOST_FIELDS = 8 };

struct label_template {
    name_list fields;
    const char *expression; /* NULL where there is no template */
};

/* Returns NULL, or what is wrong with the text. */
const char *parse_template(const char *text, struct label_template *template);

struct label_fields {
    bool matches;
    const char *folder;  /* the label's start, up to a slash, that the template leaves; or "" */
    const char **values; /* by field; each NULL unless it matches */
};

/* A field is not empty, has no slash, and takes as much as it can. */
struct label_fields split_label(const struct label_template *template, const char *label);
