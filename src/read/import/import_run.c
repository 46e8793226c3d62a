/* Reads a run's files, the richest first, each for what the profile still lacks. */
#include "io/files.h"
#include "io/mounts.h"
#include "read/import/formats.h"
#include "read/import/identity.h"
#include "read/import/stating.h"

/* Diagnostics name a file from the run's path on. */
static const char *within(const struct exported_run *run, const char *path)
{
    size_t length = strlen(run->path);
    if (starts_with(path, run->path) && (!path[length] || path[length] == '/'))
        return path + length + strspn(path + length, "/");
    return same_text(run->path, ".") ? path : resolved_path(path);
}

static void read_file(struct builder *builder, const struct exported_run *run,
                      const struct exported_format *format, const char *path)
{
    struct profile *profile = builder->profile;
    const char *name = basename(path);
    builder->file = within(run, path);
    builder->records = builder->skipped = 0;
    const char *problem =
        format->read ? format->read(builder, path) : read_sheet(format->sheet, builder, path, NULL);
    if (problem)
        diagnose(&profile->diagnostics, SEVERITY_WARNING, builder->file, problem);
    array_push(&profile->tallies, (struct kind_tally){.folder = format->name,
                                                      .kind = name,
                                                      .bytes = file_bytes(path),
                                                      .records = builder->records,
                                                      .skipped = builder->skipped,
                                                      .decoded = true});
    if (!builder->giving)
        return;
    array_push(&profile->provenance.files, name);
    if (!profile->provenance.format && !format->is_companion)
        profile->provenance.format = format->name;
    if (!profile->framework.source && builder->giving & PART_OPERATORS)
        profile->framework.source = builder->file;
}

/* What was wrong with its files is then why there is no result. */
static void fail_run(diagnostic_list *diagnostics)
{
    array_each (diagnostic, diagnostics)
        if (diagnostic->severity == SEVERITY_WARNING)
            diagnostic->severity = SEVERITY_ERROR;
    if (!diagnostics_reach(diagnostics, SEVERITY_ERROR))
        diagnose(diagnostics, SEVERITY_ERROR, "", "holds no kernel, step or collective");
}

bool import_run(struct profile *profile, const struct exported_run *run)
{
    struct builder builder = {.profile = profile, .encoding = run->encoding};
    const char *step_file = "";
    read_identity(&builder, run);
    array_each (file, &run->superseded)
        diagnose(&profile->diagnostics, SEVERITY_NOTE, within(run, *file),
                 "another export of the same run lies beside it, and is read instead");
    for (uint32_t place = 0; place < EXPORTED_FORMATS; place++) {
        const struct exported_format *format = EXPORTED_FORMAT[place];
        if (!(format->parts & ~builder.given))
            continue;
        array_each (file, &run->files[place]) {
            builder.is_last_slice = file == array_last(&run->files[place]);
            read_file(&builder, run, format, *file);
        }
        step_file = builder.giving & PART_STEP_TIMES ? builder.file : step_file;
        builder.given |= builder.giving;
        builder.giving = 0;
    }
    if (!profile->provenance.format) {
        fail_run(&profile->diagnostics);
        return false;
    }
    complete_identity(&builder, run);
    finish_profile(&builder);
    check_stated_steps(&builder, step_file);
    if (!(builder.given & (PART_TASKS | PART_STEP_TIMES | PART_SUMMARY)))
        diagnose(&profile->diagnostics, SEVERITY_NOTE, builder.file,
                 "no step_trace_time.csv is beside it, so computing and idle time are unknown");
    return true;
}

uint64_t exported_bytes(const struct exported_run *run)
{
    uint64_t bytes = 0;
    for (uint32_t place = 0; place < EXPORTED_FORMATS; place++)
        array_each (file, &run->files[place])
            bytes += file_bytes(*file) * (ends_with(*file, ".gz") ? 10 : 1);
    return bytes;
}
