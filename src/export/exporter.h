/* What all the writers of one export share. They only read it. */
#pragma once

#include "analyze/steps.h"
#include "export/dialect.h"
#include "export/document.h"
#include "io/files.h"

#define OUTPUT_FOLDER "mindstudio_profiler_output"
#define RUN_OUTPUT_FOLDER "ASCEND_PROFILER_OUTPUT"

struct export_options {
    bool text, database;
    name_list only; /* kinds of text; empty for all */
    bool gzip, perfetto;
    bool tables_as_json;     /* in place of CSV */
    bool block_dim;          /* the older name of the Block Num columns */
    name_list hidden_layers; /* of the timeline */
    bool whole_csvs;         /* do not cut them at a million rows */
    uint64_t slice_bytes;    /* of the timeline; 0 for one file */
};

struct exporter {
    const struct profile *profile;
    const struct export_options *options;
    struct dialect dialect;
    const char *stamp;                    /* the 14 digits in each name, or NULL */
    const struct bytes *as_csv, *as_json; /* by text: escaped once, not once a row */
    const struct overlap *overlaps;       /* by device */
    const char *folder;
    /* The rest is for a framework's outputs. */
    bool of_run, by_step;
    name_list job_metadata; /* keys, each followed by its value as JSON */
};

struct exporter make_exporter(const struct profile *profile, const struct export_options *options);

/* A document in the output folder, named NAME_STAMP.EXTENSION. */
struct document *add_document(const struct exporter *exporter, document_list *documents,
                              const char *name, const char *extension);

/* The keys of msprof's --reports file. A NULL one ends them. */
extern const struct layer_switch {
    const char *key, *layer;
} LAYER_SWITCHES[];

bool is_hidden_layer(const struct exporter *exporter, const char *name);

/* A kind of text output. It adds no document if it has nothing to say. */
struct text_output {
    const char *kind;
    void (*plan)(const struct exporter *exporter, document_list *documents);
    const char *if_absent; /* NULL for one that only a rare switch brings */
};
