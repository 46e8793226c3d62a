#include "export/export.h"

#include "base/parallel.h"
#include "export/csv/csv.h"
#include "export/database/tables.h"
#include "export/delivery.h"
#include "export/outputs.h"

#define ADDRESS_OF(name) &(name),
static const struct text_output *const OUTPUTS[] = {EACH_TEXT_OUTPUT(ADDRESS_OF)};

struct run {
    struct exporter exporter;
    struct delivery delivery;
    document_list planned[COUNT_OF(OUTPUTS)];
};

void list_text_kinds(name_list *names)
{
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++)
        array_push(names, OUTPUTS[i]->kind);
}

static bool is_wanted(const struct export_options *options, const char *name)
{
    bool wanted = !options->only.count;
    array_each (kind, &options->only)
        wanted = wanted || same_text(*kind, name);
    return wanted && options->text;
}

static void add_sample_csvs(struct run *run, document_list *documents)
{
    table_groups groups = group_by_name(&run->exporter.profile->samples.csvs);
    array_each (parts, &groups) {
        struct table *whole = join_tables(parts);
        if (!is_wanted(run->exporter.options, whole->name) || !table_rows(whole))
            continue;
        array_push(&run->delivery.duties, (struct duty){whole->name, NULL});
        add_csv_table(&run->exporter, documents, whole);
        array_last(documents)->kind = whole->name;
    }
}

static void plan_output(void *context, size_t index)
{
    struct run *run = context;
    if (is_wanted(run->exporter.options, OUTPUTS[index]->kind))
        OUTPUTS[index]->plan(&run->exporter, &run->planned[index]);
}

static void write_beside(void *context)
{
    struct run *run = context;
    write_profile_database(&run->exporter, &run->delivery.staging);
}

static void write_outputs(struct run *run)
{
    const struct export_options *options = run->exporter.options;
    document_list documents = {0};
    parallel_for(COUNT_OF(OUTPUTS), plan_output, run);
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++) {
        if (is_wanted(options, OUTPUTS[i]->kind))
            array_push(&run->delivery.duties,
                       (struct duty){OUTPUTS[i]->kind, OUTPUTS[i]->if_absent});
        array_each (document, &run->planned[i])
            array_add(&documents, *document)->kind = OUTPUTS[i]->kind;
    }
    add_sample_csvs(run, &documents);
    if (options->database)
        array_push(&run->delivery.duties, (struct duty){DATABASE_KIND, NULL});
    write_documents(&run->delivery.staging, &documents, options->database ? write_beside : NULL,
                    run);
}

uint32_t export_profile(struct profile *profile, const char *root,
                        const struct export_options *options)
{
    struct run run = {.exporter = make_exporter(profile, options)};
    if (delivery_open(&run.delivery, root, OUTPUT_FOLDER))
        write_outputs(&run);
    return delivery_close(&run.delivery, profile);
}
