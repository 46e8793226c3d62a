/* Saved summaries below "base" and "new", as `diff` and `cluster` take them. */
#include "analyze/cluster/cluster.h"
#include "analyze/diff.h"
#include "pipeline/ranks.h"
#include "target.h"

enum { CUT_TO_STEPS = 1 };

static struct job read_side(const char *path, struct window_request window, struct texts *texts)
{
    struct inputs inputs = inputs_at(path, window);
    return gather_job(&inputs, captures_under(&inputs, false), texts);
}

void fuzz_summary(const struct trial *trial)
{
    struct window_request window = {trial->options & CUT_TO_STEPS ? WINDOW_STEPS : WINDOW_NONE,
                                    "steps", .first_step = 1, .last_step = 2};
    struct texts texts = {0};
    texts_init(&texts);
    struct job base = read_side(path_join(trial->in, "base"), window, &texts);
    if (!base.ranks.count || !trial->is_deep)
        return;
    struct job new = read_side(path_join(trial->in, "new"), window, &texts);
    struct cluster_result result = analyze_cluster(&base, 5);
    render_answer(&result.answer);
    struct diff diff = compare_jobs(&base, new.ranks.count ? &new : &base, (struct gates){5, 5, 1});
    render_answer(&diff.answer);
    run_commands(trial, window);
}
