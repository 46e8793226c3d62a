#include "export/export.h"

#include <inttypes.h>

#include "base/parallel.h"
#include "export/csv/csv.h"
#include "export/csv/optional.h"
#include "export/database/tables.h"
#include "export/delivery.h"
#include "export/framework/analysis_database.h"
#include "export/framework/profile_database.h"
#include "export/metadata.h"

#define ADDRESS_OF(name) &(name),
static const struct text_output *const OUTPUTS[] = {EACH_TEXT_OUTPUT(ADDRESS_OF)};
static const struct text_output *const RUN_OUTPUTS[] = {EACH_RUN_OUTPUT(ADDRESS_OF)};

/* The optional CSVs that the frameworks copy, and what they call them. */
static const struct {
    const char *kind, *name;
} COPIED[] = {{"aicpu", "data_preprocess"},
              {"soc_pmu", "soc_pmu"},
              {"nic", "nic"},
              {"roce", "roce"},
              {"pcie", "pcie"},
              {"hccs", "hccs"}};

struct database_output {
    const char *kind;
    void (*write)(const struct exporter *exporter, struct staging *staging);
};

/* The files of one folder. */
struct batch {
    struct exporter exporter;
    struct delivery delivery;
    ARRAY(const struct text_output *) outputs;
    ARRAY(struct table *) tables;
    ARRAY(struct database_output) databases;
    struct export_place place;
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

/* Whether it asks for more than a few kinds of text. */
static bool is_whole(const struct export_options *options)
{
    return options->database || (options->text && !options->only.count);
}

static void plan_output(void *context, size_t index)
{
    struct batch *batch = context;
    batch->outputs.at[index]->plan(&batch->exporter, &batch->planned[index]);
}

static void write_beside(void *context)
{
    struct batch *batch = context;
    array_each (database, &batch->databases)
        database->write(&batch->exporter, &batch->delivery.staging);
}

/* What consumers look for besides the results. */
static void add_companions(struct batch *batch, document_list *documents)
{
    static const char DONE_KIND[] = "done";
    struct delivery *delivery = &batch->delivery;
    const struct exporter *exporter = &batch->exporter;
    if (delivery->takes_copies) {
        array_push(&delivery->duties, (struct duty){METADATA_KIND, NULL});
        (exporter->of_run ? copy_run_metadata : copy_device_metadata)(
            documents, &delivery->staging, batch->place.source, &exporter->profile->setup);
    }
    if (exporter->of_run && exporter->profile->framework.kind == FRAMEWORK_TORCH) {
        array_push(&delivery->duties, (struct duty){DONE_KIND, NULL});
        array_push(documents, (struct document){DONE_KIND, path_join(exporter->folder, "analyse"),
                                                ".done", "", "", .order = APPEARS_LAST});
    }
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
    array_each (database, &batch->databases)
        array_push(&batch->delivery.duties, (struct duty){database->kind, NULL});
    if (is_whole(batch->exporter.options))
        add_companions(batch, &documents);
    write_documents(&batch->delivery.staging, &documents,
                    batch->databases.count ? write_beside : NULL, batch);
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

static uint32_t deliver(struct batch *batch, struct profile *profile)
{
    if (delivery_open(&batch->delivery, batch->place.root, batch->exporter.folder,
                      describe_options(batch->exporter.options))) {
        batch->delivery.takes_copies = may_take_copies(batch->place.root, batch->place.source);
        write_outputs(batch);
    }
    return delivery_close(&batch->delivery, profile);
}

static uint32_t export_capture(struct exporter exporter, struct profile *profile,
                               struct export_place place)
{
    const struct export_options *options = exporter.options;
    struct batch batch = {exporter, .place = place};
    if (options->database)
        array_push(&batch.databases,
                   (struct database_output){DATABASE_KIND, write_profile_database});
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
    return deliver(&batch, profile);
}

/* Consumers prefer the databases to any text, so unasked they are made only from a source that can
 * fill them. They come as a pair: analysis.db alone makes the vendor's advisor fail. */
static void add_run_databases(struct batch *batch, struct profile *profile)
{
    const struct export_options *options = batch->exporter.options;
    const char *format = profile->provenance.format;
    if (!is_whole(options) || (!options->database && format && !same_text(format, "database")))
        return;
    batch->exporter.job_metadata = read_job_metadata(batch->place.source, &profile->diagnostics);
    array_push(&batch->databases, (struct database_output){RUN_DATABASE_KIND, write_run_database});
    array_push(&batch->databases,
               (struct database_output){ANALYSIS_DATABASE_KIND, write_step_database});
}

static uint32_t export_run(struct exporter exporter, struct profile *profile,
                           struct export_place place)
{
    struct export_options options = *exporter.options;
    struct batch batch = {exporter, .place = place};
    options.whole_csvs = true;
    batch.exporter.options = &options;
    batch.exporter.folder = RUN_OUTPUT_FOLDER;
    batch.exporter.stamp = NULL;
    batch.exporter.of_run = true;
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
    add_run_databases(&batch, profile);
    bool is_idle = !batch.outputs.count && !batch.tables.count && !batch.databases.count;
    return is_idle ? 0 : deliver(&batch, profile);
}

uint32_t export_profile(struct profile *profile, struct export_place capture,
                        struct export_place run, const struct export_options *options)
{
    struct exporter exporter = make_exporter(profile, options);
    uint32_t files = has_capture(&profile->setup) ? export_capture(exporter, profile, capture) : 0;
    if (profile->framework.kind != FRAMEWORK_NONE &&
        !diagnostics_reach(&profile->diagnostics, SEVERITY_ERROR))
        files += export_run(exporter, profile, run);
    return files;
}
