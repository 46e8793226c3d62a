#include "export/metadata.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "io/files.h"
#include "io/json.h"
#include "io/mounts.h"

enum { LARGEST_COPY = 64 << 20 };

static const char JOB_METADATA[] = "profiler_metadata.json";

static bool matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_PATHNAME) == 0;
}

static bool is_run_info(const char *name)
{
    return matches(name, "profiler_info*.json");
}

bool names_metadata(const char *name)
{
    return is_run_info(name) || same_text(name, JOB_METADATA) ||
           matches(name, "device_[0-9]*/info.json.[0-9]*");
}

static bool holds_only_copies(const char *root, const char *folder)
{
    const char *path = path_join(root, folder);
    struct stat status;
    name_list names = {0};
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || list_folder(path, false, &names))
        return false;
    return !array_find(name, &names, !names_metadata(path_join(folder, *name)));
}

bool may_take_copies(const char *root, const char *source)
{
    name_list names = {0};
    if (!source || same_text(resolved_path(root), resolved_path(source)))
        return false;
    list_folder(root, false, &names);
    return !array_find(name, &names,
                       same_text(*name, "FRAMEWORK") || same_text(*name, "host") ||
                           (matches(*name, "device_[0-9]*") && !holds_only_copies(root, *name)));
}

/* Loading has reported a file that cannot be read. */
static void copy_file(document_list *documents, struct staging *staging, const char *source,
                      const char *folder, const char *name)
{
    struct buffer text = {0};
    const char *within = path_join(folder, name);
    if (read_text_file(path_join(source, within), LARGEST_COPY, &text))
        return;
    int error = *folder ? make_folders(path_join(staging->root, folder)) : 0;
    if (error)
        staging_fail(staging, folder, system_error(error));
    else
        array_push(documents,
                   (struct document){METADATA_KIND, within, "", buffer_text(&text), .tail = ""});
}

void copy_device_metadata(document_list *documents, struct staging *staging, const char *capture,
                          const struct setup *setup)
{
    array_each (device, &setup->devices)
        copy_file(documents, staging, capture, format_text("device_%u", device->id),
                  format_text("info.json.%u", device->id));
}

void copy_run_metadata(document_list *documents, struct staging *staging, const char *run,
                       const struct setup *setup)
{
    name_list names = {0};
    list_folder(run, false, &names);
    array_keep(name, &names, is_run_info(*name));
    /* Several ranks may share the folder. */
    copy_file(documents, staging, run, "",
              names.count == 1 ? names.at[0]
                               : format_text("profiler_info_%" PRId64 ".json", setup->rank));
    copy_file(documents, staging, run, "", JOB_METADATA);
}

/* The first of `stops` that is outside all strings and brackets, in JSON that is valid. */
static const char *find_outside(const char *at, const char *stops)
{
    for (size_t depth = 0; *at && (depth || !strchr(stops, *at)); at++) {
        if (*at == '"')
            for (at++; *at != '"'; at++)
                at += *at == '\\';
        depth += *at == '[' || *at == '{';
        depth -= *at == ']' || *at == '}';
    }
    return at;
}

struct member_reading {
    struct buffer text;
    struct texts mended;
    name_list pairs;
};

/* A value is cut from the text, since the tree rounds numbers to doubles. */
static void take_members(const cJSON *root, void *context)
{
    struct member_reading *reading = context;
    const char *at = strchr(reading->text.at, '{') + 1;
    json_each (member, root) {
        const char *value = find_outside(at, ":") + 1;
        value += strspn(value, " \t\r\n");
        at = find_outside(value, ",}");
        text_id ids[] = {text_add(&reading->mended, member->string),
                         text_add_bytes(&reading->mended, value, (size_t)(at - value))};
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            array_push(&reading->pairs, text_of(&reading->mended, ids[i]));
    }
}

name_list read_job_metadata(const char *run, diagnostic_list *diagnostics)
{
    struct member_reading reading = {0};
    const char *path = run ? path_join(run, JOB_METADATA) : NULL;
    if (!path || path_status(path, &(struct stat){0}) != 0)
        return reading.pairs;
    texts_init(&reading.mended);
    const char *problem = read_text_file(path, LARGEST_COPY, &reading.text);
    problem = problem ? problem : parse_json_object(reading.text.at, take_members, &reading);
    if (problem)
        diagnose_format(diagnostics, SEVERITY_NOTE, "",
                        "%s: %s; the database lacks what it says of the job, such as its "
                        "parallel groups",
                        JOB_METADATA, problem);
    buffer_release(&reading.text);
    return reading.pairs;
}
