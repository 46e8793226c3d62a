#include "export/exporter.h"

#include "analyze/description.h"
#include "io/escape.h"

static const struct bytes *escape_texts(const struct texts *texts,
                                        void (*escape)(struct buffer *out, const char *text))
{
    uint32_t count = texts->table.entries.count;
    struct bytes *escaped = memory_zeroed(count, sizeof *escaped);
    struct buffer scratch = {0};
    for (text_id id = 0; id < count; id++) {
        escaped[id] = texts->table.entries.at[id];
        scratch.size = 0;
        escape(&scratch, escaped[id].at);
        if (scratch.size != escaped[id].size) /* escaping only ever adds */
            escaped[id] = (struct bytes){format_text("%s", buffer_text(&scratch)), scratch.size};
    }
    buffer_release(&scratch);
    return escaped;
}

struct exporter make_exporter(const struct profile *profile, const struct export_options *options)
{
    struct overlap *overlaps = memory_zeroed(profile->devices.count, sizeof *overlaps);
    for (uint32_t i = 0; i < profile->devices.count; i++)
        overlaps[i] = measure_overlap(profile, &profile->devices.at[i]);
    return (struct exporter){profile,
                             options,
                             dialect_of(&profile->setup),
                             format_date(profile->setup.span.start, "%Y%m%d%H%M%S"),
                             escape_texts(&profile->texts, put_csv_cell),
                             escape_texts(&profile->texts, put_json_content),
                             overlaps,
                             .folder = OUTPUT_FOLDER};
}

struct document *add_document(const struct exporter *exporter, document_list *documents,
                              const char *name, const char *extension)
{
    return array_add(
        documents, (struct document){
                       .stem = path_join(exporter->folder, name),
                       .suffix = exporter->stamp ? format_text("_%s.%s", exporter->stamp, extension)
                                                 : format_text(".%s", extension),
                       .head = "",
                       .tail = "",
                       .gzip = exporter->options->gzip});
}

bool is_hidden_layer(const struct exporter *exporter, const char *name)
{
    return list_holds(&exporter->options->hidden_layers, name);
}
