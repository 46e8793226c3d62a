/* Counts a capture's kernels and names the longest. With a second argument, exports it there. */
#include <inttypes.h>
#include <stdio.h>

#include <msprof_parse/msprof_parse.h>

static void print_longest_kernel(struct msprof_capture *capture)
{
    size_t kernels = 0;
    const char *name = "none"; /* a task's texts outlast its struct */
    int64_t longest_ns = 0;
    for (const struct msprof_task *task; (task = msprof_next_task(capture));) {
        if (!task->is_kernel)
            continue;
        kernels++;
        if (task->duration_ns > longest_ns) {
            name = task->name;
            longest_ns = task->duration_ns;
        }
    }
    printf("%zu kernels; the longest is %s, at %" PRId64 " ns\n", kernels, name, longest_ns);
}

static void print_diagnostics(struct msprof_capture *capture)
{
    const struct msprof_diagnostic *found;
    for (size_t i = 0; (found = msprof_diagnostic(capture, i)); i++)
        fprintf(stderr, "%s%s%s\n", found->file, *found->file ? ": " : "", found->cause);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("Usage: longest_kernel CAPTURE [OUT_DIR]\n", stderr);
        return 2;
    }
    struct msprof_capture *capture = msprof_open(argv[1], 0);
    if (!capture) {
        fputs("out of memory\n", stderr);
        return MSPROF_FAILED;
    }
    enum msprof_status status = msprof_status(capture);
    if (status != MSPROF_FAILED) {
        print_longest_kernel(capture);
        if (argc == 3 && msprof_export(capture, argv[2], MSPROF_EXPORT_TEXT) == MSPROF_FAILED)
            status = MSPROF_FAILED;
    }
    print_diagnostics(capture);
    msprof_close(capture);
    return (int)status;
}
