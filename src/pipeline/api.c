/* The public API. */
#include "msprof_parse/msprof_parse.h"

#include "export/export.h"
#include "export/spelling.h"
#include "io/mounts.h"
#include "io/resources.h"
#include "pipeline/archives.h"
#include "pipeline/finding.h"
#include "pipeline/load.h"
#include "read/import/runs.h"

/* It lives in its own scope. */
struct msprof_capture {
    struct scope *scope, *export_scope;
    unsigned threads;
    const char *path;   /* where an export goes by default */
    const char *source; /* the raw capture, or NULL */
    struct profile profile;
    const char **shapes;         /* by tensors_id */
    diagnostic_list diagnostics; /* the profile's, and the latest export's */
    uint32_t next_device, next_task;
    struct msprof_task task;
    struct msprof_diagnostic diagnostic;
};

struct opening {
    const char *path;
    unsigned threads;
    struct msprof_capture *capture;
};

const char *msprof_version(void)
{
    return MSPROF_PARSE_VERSION;
}

/* Exported results if that is all that the path holds, and otherwise the path as a capture. */
static struct found_capture sole_input(const char *path)
{
    const struct inputs inputs = {.paths = {&path, 1, 1}};
    capture_list found = find_inputs(&inputs, true, &(diagnostic_list){0});
    return found.count == 1 && found.at[0].exported ? found.at[0]
                                                    : (struct found_capture){.path = path};
}

static void load(void *argument)
{
    struct opening *opening = argument;
    struct msprof_capture *capture = memory_zeroed(1, sizeof *capture);
    use_threads(opening->threads);
    capture->scope = scope_current();
    capture->threads = scope_threads();
    diagnostic_list of_archive = {0};
    const char *path = sole_capture(format_text("%s", opening->path), &of_archive);
    if (path) {
        /* The caller may change its working folder before it exports. */
        path = resolved_path(path);
        struct found_capture found = sole_input(path);
        capture->path = found.exported
                            ? path_join(writable_place(found.exported->folder), REEXPORT_FOLDER)
                            : writable_place(path);
        capture->source = found.exported ? NULL : path;
        load_profile(&capture->profile, &found);
    }
    array_append(&capture->profile.diagnostics, &of_archive);
    unmount_archives();
    capture->shapes = spell_tensors(&capture->profile, TENSOR_SHAPE);
    capture->diagnostics = capture->profile.diagnostics;
    opening->capture = capture;
}

struct msprof_capture *msprof_open(const char *path, unsigned threads)
{
    struct opening opening = {path, threads, NULL};
    struct scope *scope = scope_create(1, NULL);
    if (scope && scope_run(scope, load, &opening) != OUTCOME_DONE)
        scope_destroy(scope);
    return opening.capture;
}

void msprof_close(struct msprof_capture *capture)
{
    if (!capture)
        return;
    scope_destroy(capture->export_scope);
    scope_destroy(capture->scope);
}

static enum msprof_status status_of(const diagnostic_list *diagnostics)
{
    return diagnostics_reach(diagnostics, SEVERITY_ERROR)     ? MSPROF_FAILED
           : diagnostics_reach(diagnostics, SEVERITY_WARNING) ? MSPROF_PARTIAL
                                                              : MSPROF_COMPLETE;
}

enum msprof_status msprof_status(const struct msprof_capture *capture)
{
    return status_of(&capture->profile.diagnostics);
}

const struct msprof_diagnostic *msprof_diagnostic(struct msprof_capture *capture, size_t index)
{
    if (index >= capture->diagnostics.count)
        return NULL;
    const struct diagnostic *own = &capture->diagnostics.at[index];
    capture->diagnostic = (struct msprof_diagnostic){(enum msprof_severity)own->severity, own->file,
                                                     own->offset, own->count, own->cause};
    return &capture->diagnostic;
}

static struct msprof_task describe_task(const struct msprof_capture *capture,
                                        const struct device *device, const struct task *task)
{
    const struct profile *profile = &capture->profile;
    const struct kernel *kernel = kernel_of(profile, launch_of(profile, task));
    return (struct msprof_task){
        .name = profile_text(profile, task_name(profile, task)),
        .type = profile_text(profile, task_class(profile, task)),
        .op_type = profile_text(profile, kernel ? kernel->op_type : TEXT_NA),
        .input_shapes = capture->shapes[kernel ? kernel->inputs : NO_TENSORS],
        .start_ns = task->start,
        .duration_ns = to_nanoseconds(task->duration),
        .device = device->setup->id,
        .stream = task->id.stream,
        .task = task->id.task,
        .is_kernel = operator_of(profile, task) != NULL};
}

const struct msprof_task *msprof_next_task(struct msprof_capture *capture)
{
    const struct profile *profile = &capture->profile;
    for (; capture->next_device < profile->devices.count; capture->next_device++) {
        const struct device *device = &profile->devices.at[capture->next_device];
        while (capture->next_task < device->tasks.count) {
            const struct task *task = &device->tasks.at[capture->next_task++];
            if (!(launch_of(profile, task)->flags & LAUNCH_HAS_CONTEXTS)) {
                capture->task = describe_task(capture, device, task);
                return &capture->task;
            }
        }
        capture->next_task = 0;
    }
    return NULL;
}

void msprof_rewind(struct msprof_capture *capture)
{
    capture->next_device = capture->next_task = 0;
}

struct export_request {
    struct msprof_capture *capture;
    const char *folder;
    unsigned flags;
};

static void run_export(void *argument)
{
    const struct export_request *request = argument;
    bool text = request->flags & MSPROF_EXPORT_TEXT,
         database = request->flags & MSPROF_EXPORT_DATABASE,
         analysis = request->flags & MSPROF_EXPORT_ANALYSIS;
    /* An export changes nothing but the diagnostics, which must be in its own scope. */
    struct profile profile = request->capture->profile;
    profile.diagnostics = (diagnostic_list){0};
    array_append(&profile.diagnostics, &request->capture->profile.diagnostics);
    struct export_place place = {request->folder, request->capture->source};
    if (!*request->folder)
        diagnose(&profile.diagnostics, SEVERITY_ERROR, "", "the folder's name is empty");
    else if (!text && !database && !analysis)
        diagnose(&profile.diagnostics, SEVERITY_ERROR, "", "the flags ask for no output");
    else if (text || database)
        export_profile(&profile, place, place,
                       &(struct export_options){.text = text,
                                                .database = database,
                                                .gzip = request->flags & MSPROF_EXPORT_GZIP});
    if (analysis && status_of(&profile.diagnostics) != MSPROF_FAILED)
        export_analysis(&profile, request->folder,
                        &(struct analysis_options){.text = text || !database,
                                                   .database = database || !text,
                                                   .times = true,
                                                   .matrix = true});
    request->capture->diagnostics = profile.diagnostics;
}

enum msprof_status msprof_export(struct msprof_capture *capture, const char *folder, unsigned flags)
{
    static struct diagnostic no_memory = {SEVERITY_ERROR, "", NO_OFFSET, 1, "out of memory"};
    if (msprof_status(capture) == MSPROF_FAILED)
        return MSPROF_FAILED;
    struct export_request request = {capture, folder ? folder : capture->path, flags};
    scope_destroy(capture->export_scope);
    capture->export_scope = scope_create(capture->threads, NULL);
    if (!capture->export_scope ||
        scope_run(capture->export_scope, run_export, &request) != OUTCOME_DONE)
        capture->diagnostics = (diagnostic_list){&no_memory, 1, 1};
    return status_of(&capture->diagnostics);
}
