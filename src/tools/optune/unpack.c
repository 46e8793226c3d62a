/* Writes the blocks and timelines of operators as files of their own. */
#include "tools/optune/tuning.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/texts.h"
#include "io/staging.h"

enum { LONGEST_FILE_NAME = 200 };

static const char IS_INPUT[] = "it is one of the inputs";

struct unpacker {
    struct map inputs; /* by identity_of */
    struct staging staging;
    struct interner names; /* those taken */
    struct map repeats;    /* how often each was asked for */
};

/* 0 for a path that does not exist. */
static uint64_t identity_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? status.st_ino ^ hash_mix(status.st_dev + 1, 0x9E3779B97F4A7C15)
               : 0;
}

static struct map index_inputs(const struct tuning *tuning)
{
    struct map inputs = {0};
    array_each (path, &tuning->files)
        map_put(&inputs, identity_of(*path), 0);
    map_remove(&inputs, 0);
    return inputs;
}

bool spares_inputs(const struct tuning *tuning, const char *path, diagnostic_list *diagnostics)
{
    struct map inputs = index_inputs(tuning);
    bool spares = map_get(&inputs, identity_of(path)) == NO_INDEX;
    if (!spares)
        diagnose_format(diagnostics, SEVERITY_ERROR, "", "cannot write %s: %s", path, IS_INPUT);
    return spares;
}

/* folder/name, or if that is taken folder/2/name and so on. */
static const char *unique_name(struct unpacker *unpacker, const char *folder, const char *name)
{
    const char *path = path_join(folder, name);
    uint32_t id = intern_text(&unpacker->names, path);
    uint32_t serial = map_get_or_put(&unpacker->repeats, id, 0) + 1;
    map_put(&unpacker->repeats, id, serial);
    return serial == 1 ? path : format_text("%s/%u/%s", folder, serial, name);
}

/* The last part of a path from the file, which can then neither leave its folder, nor hide, nor
 * meet the numbered folders of unique_name. */
static const char *safe_name(const char *path)
{
    const char *start = path + strlen(path);
    while (start > path && start[-1] != '/' && start[-1] != '\\')
        start--;
    bool needs_prefix = *start == '.' || *start == '-' || !start[strspn(start, "0123456789")];
    char *name = format_text("%s%.*s", needs_prefix ? "_" : "", LONGEST_FILE_NAME, start);
    for (char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F)
            *at = '_';
    return name;
}

struct output {
    int descriptor, error;
};

static void write_piece(struct output *output, const char *bytes, size_t size)
{
    if (!output->error)
        output->error = write_all(output->descriptor, bytes, size);
    scope_report(0, size);
}

static void write_extent(struct unpacker *unpacker, const char *name, const char *before,
                         struct extent extent, const char *after)
{
    struct staging *staging = &unpacker->staging;
    struct output output = {-1, 0};
    const char *path = path_join(staging->root, name);
    if (map_get(&unpacker->inputs, identity_of(path)) != NO_INDEX)
        staging_fail(staging, name, IS_INPUT);
    if (staging_failed(staging) || !staging_create(staging, name, "", 0, &output.descriptor))
        return;
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &output.descriptor);
    output.error = make_folders(format_text("%.*s", (int)(strrchr(path, '/') - path), path));
    write_piece(&output, before, strlen(before));
    struct byte_source source = {.extent = extent, .is_binary = true};
    open_source(&source);
    for (struct bytes piece; !output.error && (piece = next_piece(&source)).size;)
        write_piece(&output, piece.at, piece.size);
    const char *problem = close_source(&source);
    write_piece(&output, after, strlen(after));
    if (close(output.descriptor) != 0 && !output.error)
        output.error = errno;
    output.descriptor = -1;
    cleanup_pop(&closing);
    if (problem || output.error)
        staging_fail(staging, name,
                     problem ? format_text("%s: %s", extent.path, problem)
                             : system_error(output.error));
}

/* Insight imports a folder's only JSON file. One that it would refuse is made anew around the
 * events that are whole. */
static void write_trace(struct unpacker *unpacker, const struct trace_text *trace)
{
    const char *name =
        unique_name(unpacker, path_join("timeline", trace->core ? trace->core : ""), "trace.json");
    if (trace->importable)
        write_extent(unpacker, name, "", trace->whole, "");
    else
        write_extent(unpacker, name,
                     format_text("{\"displayTimeUnit\":\"ns\",\"profilingType\":\"op\","
                                 "\"schemaVersion\":%.0f,\"traceEvents\":[",
                                 trace->schema_version >= 1 ? trace->schema_version : 1),
                     trace->events, "]}\n");
}

static void write_block(struct unpacker *unpacker, const struct bin_block *block)
{
    const char *known = block_name(block->type);
    bool is_source = block->type == BLOCK_SOURCE;
    const char *name = is_source ? safe_name(block->source_path)
                       : known   ? format_text("%02u_%s.json", block->type, known)
                                 : format_text("%02u_unknown.dat", block->type);
    name = format_text("%s%s", name, block->cut ? ".cut" : "");
    write_extent(unpacker, unique_name(unpacker, is_source ? "source" : "blocks", name), "",
                 block->payload, "");
}

/* With -o at the top of a project, source/ holds the user's own code, perhaps edited since. */
static uint32_t set_other_sources_aside(struct staging *staging)
{
    name_list names = {0};
    array_each (file, &staging->files) {
        const char *name = (*file)->name;
        struct fingerprint there, ours;
        if (starts_with(name, "source/") && !strchr(name + strlen("source/"), '/') &&
            fingerprint_file(path_join(staging->root, name), &there) &&
            !(fingerprint_file((*file)->temporary, &ours) && same_fingerprint(there, ours)))
            array_push(&names, name);
    }
    staging_set_aside(staging, &names);
    return names.count;
}

bool unpack_tuning(const struct tuning *tuning, const char *folder, diagnostic_list *diagnostics)
{
    struct map inputs = index_inputs(tuning);
    bool written = true;
    for (uint32_t i = 0; i < tuning->operators.count && written; i++) {
        const struct tuned_operator *op = tuning->operators.at[i];
        struct unpacker unpacker = {.inputs = inputs};
        staging_open(&unpacker.staging,
                     path_join(folder, tuning->operators.count > 1 ? op->files.relative : ""), "");
        array_each (block, &op->blocks)
            if (block->type != BLOCK_TIMELINE)
                write_block(&unpacker, block);
        array_each (trace, &op->traces)
            write_trace(&unpacker, trace);
        uint32_t moved =
            staging_failed(&unpacker.staging) ? 0 : set_other_sources_aside(&unpacker.staging);
        const char *aside = unpacker.staging.aside_folder;
        written = staging_commit(&unpacker.staging);
        if (written && moved)
            diagnose_count(diagnostics, SEVERITY_NOTE, path_join(unpacker.staging.root, "source"),
                           moved,
                           format_text("a different file of the same name is moved to %s", aside));
        staging_close(&unpacker.staging, diagnostics);
    }
    return written;
}
