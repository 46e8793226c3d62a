/* Exported files below "base" and "new", through `summary`, `cluster` and `diff`. */
#include "analyze/cluster/cluster.h"
#include "analyze/diff.h"
#include "pipeline/ranks.h"
#include "pipeline/summary.h"
#include "target.h"

enum { CUT_TO_STEPS = 1, IN_GBK = 2 };

static void hear(enum severity severity, const char *line)
{
    (void)severity;
    require(*line, "a problem is told in words");
}

static void do_nothing(void *argument)
{
    (void)argument;
}

static void begin(struct cleanup *stop, uint32_t captures)
{
    (void)captures;
    cleanup_push(stop, do_nothing, NULL);
}

static void count_capture(void)
{
}

static struct inputs side(const struct trial *trial, const char *name)
{
    static const struct listener DEAF = {
        .hear = hear, .begin = begin, .count_capture = count_capture};
    struct inputs inputs = {.window = {trial->options & CUT_TO_STEPS ? WINDOW_STEPS : WINDOW_NONE,
                                       "steps", .first_step = 1, .last_step = 2},
                            .listener = &DEAF,
                            .encoding = trial->options & IN_GBK ? "GBK" : NULL};
    array_push(&inputs.paths, path_join(trial->in, name));
    return inputs;
}

static struct job read_side(const struct trial *trial, const char *name, struct texts *texts)
{
    struct inputs inputs = side(trial, name);
    return gather_job(&inputs, captures_under(&inputs, false), texts);
}

void fuzz_import(const struct trial *trial)
{
    struct texts texts = {0};
    texts_init(&texts);
    struct inputs inputs = side(trial, "base");
    const struct answer *summary =
        answer_summary(&inputs, (struct summary_request){.shown = SUMMARY_BY_NAME,
                                                         .most_gaps = GAPS_SAVED,
                                                         .most_rows = SIZE_MAX,
                                                         .saves_all = true});
    if (summary)
        render_answer(summary);
    struct job base = read_side(trial, "base", &texts), new = read_side(trial, "new", &texts);
    if (!base.ranks.count)
        return;
    struct cluster_result result = analyze_cluster(&base, 5);
    render_answer(&result.answer);
    struct diff diff = compare_jobs(&base, new.ranks.count ? &new : &base, (struct gates){5, 5, 1});
    render_answer(&diff.answer);
}
