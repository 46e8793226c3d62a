/* analyze/: what `msprof --analyze=on` writes. */
#include "export/analysis/traffic_json.h"
#include "export/analysis/traffic_tables.h"
#include "export/delivery.h"
#include "export/export.h"

#define ANALYSIS_FOLDER "analyze"

struct analysis {
    const struct profile *profile;
    const struct device *device;
    const struct analysis_options *options;
    struct staging *staging;
    put_traffic *put;
};

/* Item n is collective n, and the one after the last is their total. */
static uint32_t render(const void *context, struct buffer *out, size_t first, size_t end)
{
    const struct analysis *analysis = context;
    const struct profile *profile = analysis->profile;
    const struct device *device = analysis->device;
    struct json json = {out, 1, 1, first > 0};
    for (size_t i = first; i < MIN(end, device->collectives.count); i++)
        json_collective(&json, profile, device, &device->collectives.at[i], analysis->put);
    if (end > device->collectives.count) {
        struct traffic total = {0};
        array_each (collective, &device->collectives)
            add_traffic(&total, profile, device, collective);
        total.start = 0;
        analysis->put(&json, "Total HCCL Operators", &total);
        traffic_release(&total);
    }
    return (uint32_t)(end - first);
}

static void add_json(document_list *documents, struct analysis *analysis, const char *kind)
{
    struct document *document =
        array_add(documents, (struct document){kind, path_join(ANALYSIS_FOLDER, kind), ".json", "{",
                                               .tail = "\n}\n"});
    array_push(&document->sections,
               (struct section){analysis->device->collectives.count + 1, render, analysis});
}

static void fill_database(struct database *db, const void *context)
{
    const struct analysis *analysis = context;
    if (analysis->options->times)
        write_traffic_times(db, analysis->profile, analysis->device, NULL);
    if (analysis->options->matrix)
        write_traffic_links(db, analysis->profile, analysis->device);
}

static void write_analysis_database(void *context)
{
    const struct analysis *analysis = context;
    write_database(analysis->staging, ANALYSIS_FOLDER "/communication_analyzer.db",
                   "communication_analyzer", NULL, fill_database, analysis);
}

static void write_files(struct analysis times)
{
    const struct analysis_options *options = times.options;
    struct analysis links = times;
    document_list documents = {0};
    times.put = json_times_and_bandwidths;
    links.put = json_links;
    if (options->text && options->times)
        add_json(&documents, &times, "communication");
    if (options->text && options->matrix)
        add_json(&documents, &links, "communication_matrix");
    write_documents(times.staging, &documents, options->database ? write_analysis_database : NULL,
                    &times);
}

uint32_t export_analysis(struct profile *profile, const char *root,
                         const struct analysis_options *options)
{
    static const char NOTHING[] = "no collective was recorded";
    const struct device *analysed = communicating_device(profile);
    array_each (device, &profile->devices)
        if (device != analysed && device->collectives.count)
            diagnose(
                &profile->diagnostics, SEVERITY_NOTE, device->setup->folder,
                "the communication analysis has room for one device, so it leaves this one out");
    if (!analysed)
        diagnose(&profile->diagnostics, SEVERITY_NOTE, "",
                 "no collective was recorded, so there is no communication to analyse");
    struct delivery delivery;
    if (delivery_open(&delivery, root, ANALYSIS_FOLDER,
                      format_text("%d %d", options->times, options->matrix))) {
        if (options->text && options->times)
            array_push(&delivery.duties, (struct duty){"communication", NOTHING});
        if (options->text && options->matrix)
            array_push(&delivery.duties, (struct duty){"communication_matrix", NOTHING});
        if (options->database)
            array_push(&delivery.duties, (struct duty){"communication_analyzer", NOTHING});
        if (analysed)
            write_files((struct analysis){profile, analysed, options, &delivery.staging, NULL});
    }
    return delivery_close(&delivery, profile);
}
