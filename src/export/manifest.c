#include "export/manifest.h"

#include <math.h>

#include "base/number.h"
#include "export/description.h"
#include "io/json.h"

enum { LARGEST_MANIFEST = 64 << 20 };

static const char WRITER[] = "msprof-parse ";

static void put_absences(struct json *json, const struct delivery *delivery,
                         const listed_files *files)
{
    json_begin_array(json, "absent");
    array_each (duty, &delivery->duties) {
        if (!duty->if_absent || array_find(file, files, same_text(file->kind, duty->kind)))
            continue;
        json_begin_object(json, NULL);
        json_text(json, "kind", duty->kind);
        json_text(json, "reason", duty->if_absent);
        json_end_object(json);
    }
    json_end_array(json);
}

void put_manifest(struct buffer *out, const struct delivery *delivery,
                  const struct profile *profile, const listed_files *files)
{
    struct json json = {.out = out, .open_depth = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "format_version", MANIFEST_VERSION);
    json_text(&json, "written_by", format_text("%s%s", WRITER, MSPROF_PARSE_VERSION));
    json_begin_array(&json, "files");
    array_each (file, files) {
        json_begin_object(&json, NULL);
        json_text(&json, "name", file->name);
        json_text(&json, "kind", file->kind);
        json_unsigned(&json, "rows", file->rows);
        json_text(&json, "window", file->origin.window);
        json_bool(&json, "from_earlier_export", file->is_earlier);
        json_unsigned(&json, "bytes", file->print.bytes);
        json_unsigned(&json, "crc32", file->print.crc32);
        json_unsigned(&json, "raw_bytes", file->origin.raw.bytes);
        json_unsigned(&json, "raw_checksum", file->origin.raw.checksum);
        json_unsigned(&json, "options_checksum", file->origin.options);
        json_end_object(&json);
    }
    json_end_array(&json);
    put_absences(&json, delivery, files);
    json_description(&json, profile);
    json_end_object(&json);
}

struct manifest_reading {
    const char *folder;
    struct earlier_export earlier;
};

/* Texts must outlast the tree. */
static const char *text_at(const cJSON *object, const char *key, const char *otherwise)
{
    const char *text = json_string_at(object, key);
    return text ? format_text("%s", text) : otherwise;
}

static uint64_t count_at(const cJSON *object, const char *key)
{
    return (uint64_t)MAX(json_count_at(object, key), 0);
}

static struct raw_states read_raw(const cJSON *root)
{
    tally_list tallies = {0};
    diagnostic_list warnings = {0};
    json_each (row, json_child(root, "data"))
        array_push(&tallies, (struct kind_tally){.folder = text_at(row, "folder", ""),
                                                 .kind = text_at(row, "kind", ""),
                                                 .bytes = count_at(row, "bytes"),
                                                 .skipped = count_at(row, "skipped")});
    json_each (row, json_child(root, "diagnostics"))
        if (same_text(text_at(row, "severity", ""), severity_name(SEVERITY_WARNING)))
            array_push(&warnings,
                       (struct diagnostic){SEVERITY_WARNING, .file = text_at(row, "file", "")});
    return measure_raw(&tallies, &warnings);
}

static void read_export(const cJSON *root, void *context)
{
    struct manifest_reading *reading = context;
    struct earlier_export *earlier = &reading->earlier;
    if (!starts_with(text_at(root, "written_by", ""), WRITER) ||
        json_count_at(root, "format_version") != MANIFEST_VERSION)
        return;
    *earlier = (struct earlier_export){.is_ours = true,
                                       .raw = read_raw(root),
                                       .rank = json_count_at(root, "rank"),
                                       .start_us = NAN,
                                       .duration_us = json_number_at(root, "duration_us")};
    parse_real(text_at(root, "start_us", ""), &earlier->start_us);
    json_each (row, json_child(root, "files")) {
        struct listed_file file = {
            .name = text_at(row, "name", ""),
            .kind = text_at(row, "kind", ""),
            .rows = count_at(row, "rows"),
            .print = {count_at(row, "bytes"), (uint32_t)count_at(row, "crc32")},
            .has_print = json_child(row, "crc32") != NULL,
            .origin = {{count_at(row, "raw_bytes"), (uint32_t)count_at(row, "raw_checksum")},
                       (uint32_t)count_at(row, "options_checksum"),
                       text_at(row, "window", NULL)}};
        if (!file.has_print) { /* the first release states one origin for all its files */
            file.origin.window = text_at(root, "window", NULL);
            file.origin.raw =
                raw_behind(&earlier->raw, reading->folder, file.kind, file.origin.window);
        }
        array_push(&earlier->files, file);
    }
}

struct earlier_export read_manifest(const char *path, const char *folder)
{
    struct manifest_reading reading = {folder, {.rank = NO_RANK}};
    read_json_object(path, LARGEST_MANIFEST, read_export, &reading);
    return reading.earlier;
}
