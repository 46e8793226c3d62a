/* Exported files below "base" and "new", through `cluster` and `diff`. */
#include "read/import/import.h"
#include "analyze/cluster/cluster.h"
#include "analyze/diff.h"
#include "analyze/ranks.h"
#include "analyze/window.h"
#include "target.h"

enum { CUT_TO_STEPS = 1 };

static struct job read_side(const struct trial *trial, const char *name, struct texts *texts)
{
    const char *path = path_join(trial->in, name);
    struct job job = {.texts = texts};
    diagnostic_list diagnostics = {0};
    struct window_request window = {trial->options & CUT_TO_STEPS ? WINDOW_STEPS : WINDOW_NONE,
                                    "steps", .first_step = 1, .last_step = 2};
    import_ranks(&(name_list){&path, 1, 1}, &(name_list){0}, &job, &diagnostics);
    uint32_t kept = 0;
    array_each (rank, &job.ranks)
        if (!cut_rank(rank, &window, texts))
            job.ranks.at[kept++] = *rank;
    job.ranks.count = kept;
    settle_ranks(&job, &diagnostics);
    return job;
}

void fuzz_import(const struct trial *trial)
{
    struct texts texts = {0};
    texts_init(&texts);
    struct job base = read_side(trial, "base", &texts), new = read_side(trial, "new", &texts);
    if (!base.ranks.count)
        return;
    struct cluster_result result = analyze_cluster(&base, 5);
    render_answer(&result.answer);
    struct diff diff = compare_jobs(&base, new.ranks.count ? &new : &base, (struct gates){5, 5, 1});
    render_answer(&diff.answer);
}
