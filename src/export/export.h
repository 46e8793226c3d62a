/* A profile in the vendor's formats. */
#pragma once

#include "export/exporter.h"

struct analysis_options {
    bool text, database;
    bool times, matrix; /* msprof's rules "communication" and "communication_matrix" */
};

/* Appends the kinds that `only` can name. */
void list_text_kinds(name_list *names);

struct export_place {
    const char *root;   /* the outputs go below it */
    const char *source; /* the folder with the metadata of what was read, or NULL */
};

/* Both return the number of files, and add to the profile's diagnostics. */
uint32_t export_profile(struct profile *profile, struct export_place capture,
                        struct export_place run, const struct export_options *options);
uint32_t export_analysis(struct profile *profile, const char *root,
                         const struct analysis_options *options);

/* The table that msprof prints for --query and --parse: a row for each model of each device. */
void put_models(struct buffer *out, const struct profile *profile, const char *path);
