#include "export/manifest.h"

#include "export/description.h"
#include "io/json.h"
#include "io/table_text.h"

enum { LARGEST_MANIFEST = 64 << 20 };

static void put_absences(struct json *json, const struct delivery *delivery,
                         const listed_files *files)
{
    json_begin_array(json, "absent");
    array_each (duty, &delivery->duties) {
        bool written = false;
        array_each (file, files)
            written = written || same_text(file->kind, duty->kind);
        if (written || !duty->if_absent)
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
    json_text(&json, "written_by", "msprof-parse " MSPROF_PARSE_VERSION);
    json_begin_array(&json, "files");
    array_each (file, files) {
        json_begin_object(&json, NULL);
        json_text(&json, "name", file->name);
        json_text(&json, "kind", file->kind);
        json_unsigned(&json, "rows", file->rows);
        json_end_object(&json);
    }
    json_end_array(&json);
    put_absences(&json, delivery, files);
    json_description(&json, profile);
    json_end_object(&json);
}

static void list_files(const cJSON *root, void *context)
{
    listed_files *files = context;
    json_each (file, json_child(root, "files")) {
        const char *name = json_string_at(file, "name"), *kind = json_string_at(file, "kind");
        int64_t rows = json_count_at(file, "rows");
        if (name && kind && rows >= 0)
            array_push(files, (struct listed_file){format_text("%s", name), format_text("%s", kind),
                                                   (uint64_t)rows});
    }
}

listed_files read_manifest_files(const char *path)
{
    listed_files files = {0};
    read_json_object(path, LARGEST_MANIFEST, list_files, &files);
    return files;
}
