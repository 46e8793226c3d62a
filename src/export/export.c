#include "export/export.h"

#include <inttypes.h>

#include "base/parallel.h"
#include "export/csv/csv.h"
#include "export/csv/optional.h"
#include "export/database/tables.h"
#include "export/delivery.h"
#include "export/framework/analysis_database.h"

#define ADDRESS_OF(name) &(name),
static const struct text_output *const OUTPUTS[] = {EACH_TEXT_OUTPUT(ADDRESS_OF)};
static const struct text_output *const RUN_OUTPUTS[] = {EACH_RUN_OUTPUT(ADDRESS_OF)};

/* The optional CSVs that the frameworks copy, and what they call them. */
static const struct {
    const char *kind, *name;
} COPIED[] = {{"aicpu", "data_preprocess"},
              {"nic", "nic"},
              {"roce", "roce"},
              {"pcie", "pcie"},
              {"hccs", "hccs"}};

/* The files of one folder. */
struct batch {
    struct exporter exporter;
    struct delivery delivery;
    ARRAY(const struct text_output *) outputs;
    ARRAY(struct table *) tables;
    const char *database_kind; /* or NULL */
    void (*write_database)(const struct exporter *exporter, struct staging *staging);
    document_list *planned; /* by output */
};

void list_text_kinds(name_list *names)
{
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++)
        array_push(names, OUTPUTS[i]->kind);
    for (size_t i = 0; i < COUNT_OF(RUN_OUTPUTS); i++)
        array_push(names, RUN_OUTPUTS[i]->kind);
    list_optional_csvs(names);
}

static bool is_wanted(const struct export_options *options, const char *name)
{
    return options->text && (!options->only.count || list_holds(&options->only, name));
}

static void plan_output(void *context, size_t index)
{
    struct batch *batch = context;
    batch->outputs.at[index]->plan(&batch->exporter, &batch->planned[index]);
}

static void write_beside(void *context)
{
    struct batch *batch = context;
    batch->write_database(&batch->exporter, &batch->delivery.staging);
}

static void write_outputs(struct batch *batch)
{
    document_list documents = {0};
    batch->planned = memory_zeroed(batch->outputs.count, sizeof *batch->planned);
    parallel_for(batch->outputs.count, plan_output, batch);
    for (uint32_t i = 0; i < batch->outputs.count; i++) {
        const struct text_output *output = batch->outputs.at[i];
        array_push(&batch->delivery.duties, (struct duty){output->kind, output->if_absent});
        array_each (document, &batch->planned[i])
            array_add(&documents, *document)->kind = output->kind;
    }
    array_each (table, &batch->tables) {
        array_push(&batch->delivery.duties, (struct duty){(*table)->name, NULL});
        add_csv_table(&batch->exporter, &documents, *table);
        if (table_rows(*table))
            array_last(&documents)->kind = (*table)->name;
    }
    if (batch->database_kind)
        array_push(&batch->delivery.duties, (struct duty){batch->database_kind, NULL});
    write_documents(&batch->delivery.staging, &documents,
                    batch->database_kind ? write_beside : NULL, batch);
}

static const char *describe_options(const struct export_options *options)
{
    struct buffer text = {0};
    put_format(&text, "%d %d %d %d %" PRIu64, options->gzip, options->tables_as_json,
               options->block_dim, options->whole_csvs, options->slice_bytes);
    array_each (layer, &options->hidden_layers)
        put_format(&text, " %s", *layer);
    return buffer_text(&text);
}

static uint32_t deliver(struct batch *batch, struct profile *profile, const char *root)
{
    if (delivery_open(&batch->delivery, root, batch->exporter.folder,
                      describe_options(batch->exporter.options)))
        write_outputs(batch);
    return delivery_close(&batch->delivery, profile);
}

static uint32_t export_capture(struct exporter exporter, struct profile *profile, const char *root)
{
    const struct export_options *options = exporter.options;
    struct batch batch = {exporter, .database_kind = options->database ? DATABASE_KIND : NULL,
                          .write_database = write_profile_database};
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++)
        if (is_wanted(options, OUTPUTS[i]->kind))
            array_push(&batch.outputs, OUTPUTS[i]);
    if (options->perfetto)
        array_push(&batch.outputs, &PERFETTO);
    name_list optional = {0};
    list_optional_csvs(&optional);
    array_each (name, &optional) {
        struct table *table = is_wanted(options, *name) ? optional_csv(profile, *name) : NULL;
        if (table)
            array_push(&batch.tables, table);
    }
    return deliver(&batch, profile, root);
}

static uint32_t export_run(struct exporter exporter, struct profile *profile, const char *root)
{
    struct export_options options = *exporter.options;
    struct batch batch = {exporter, .write_database = write_step_database};
    options.whole_csvs = true;
    batch.exporter.options = &options;
    batch.exporter.folder = RUN_OUTPUT_FOLDER;
    batch.exporter.stamp = NULL;
    batch.exporter.by_step = outputs_have_steps(profile);
    for (size_t i = 0; i < COUNT_OF(RUN_OUTPUTS); i++) {
        bool needs_level1 = RUN_OUTPUTS[i] == &OP_STATISTIC || RUN_OUTPUTS[i] == &API_STATISTIC;
        if (is_wanted(&options, RUN_OUTPUTS[i]->kind) &&
            !(needs_level1 && profile->framework.level0))
            array_push(&batch.outputs, RUN_OUTPUTS[i]);
    }
    if (options.perfetto && !has_capture(&profile->setup))
        array_push(&batch.outputs, &PERFETTO);
    for (size_t i = 0; i < COUNT_OF(COPIED); i++) {
        struct table *table =
            is_wanted(&options, COPIED[i].kind) ? optional_csv(profile, COPIED[i].kind) : NULL;
        if (table)
            (*array_add(&batch.tables, table))->name = COPIED[i].name;
    }
    if (options.database || !options.only.count)
        batch.database_kind = ANALYSIS_DATABASE_KIND;
    bool is_idle = !batch.outputs.count && !batch.tables.count && !batch.database_kind;
    return is_idle ? 0 : deliver(&batch, profile, root);
}

uint32_t export_profile(struct profile *profile, const char *root, const char *run_root,
                        const struct export_options *options)
{
    struct exporter exporter = make_exporter(profile, options);
    uint32_t files = has_capture(&profile->setup) ? export_capture(exporter, profile, root) : 0;
    if (profile->framework.kind != FRAMEWORK_NONE &&
        !diagnostics_reach(&profile->diagnostics, SEVERITY_ERROR))
        files += export_run(exporter, profile, run_root);
    return files;
}
