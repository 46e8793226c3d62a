#include "export/framework/profile_database.h"

#include <inttypes.h>

static bool is_in_window(const struct window *window, const struct framework_step *step)
{
    if (window->by_step)
        return window->first_step <= step->number && step->number <= window->last_step;
    return array_find(part, &window->host,
                      part->start < step->host.end && step->host.start < part->end) ||
           !window->text;
}

static void write_steps(struct database *db, const struct profile *profile)
{
    begin_table(db, "STEP_TIME", "id INTEGER, startNs INTEGER, endNs INTEGER");
    array_each (step, &profile->framework.steps) {
        if (!is_in_window(&profile->window, step))
            continue;
        db_integer(db, (int64_t)step->number);
        db_integer(db, step->host.start);
        db_integer(db, step->host.end);
    }
}

static void write_collections(struct database *db, const struct framework *framework)
{
    begin_table(db, "GC_RECORD", "startNs INTEGER, endNs INTEGER, globalTid INTEGER");
    array_each (collection, &framework->collections) {
        if (collection->hidden)
            continue;
        db_integer(db, collection->span.start);
        db_integer(db, collection->span.end);
        db_global_thread(db, collection->pid, collection->thread);
    }
}

static void fill(struct database *db, const void *context)
{
    const struct exporter *exporter = context;
    const struct profile *profile = exporter->profile;
    write_capture_tables(db, exporter);
    write_steps(db, profile);
    if (profile->framework.kind == FRAMEWORK_TORCH)
        write_operator_tables(db, profile);
    write_collections(db, &profile->framework);
    write_allocator_tables(db, profile);
}

void write_run_database(const struct exporter *exporter, struct staging *staging)
{
    const struct profile *profile = exporter->profile;
    int64_t rank = profile->setup.rank;
    const char *name =
        format_text("ascend_%s_profiler%s.db",
                    profile->framework.kind == FRAMEWORK_TORCH ? "pytorch" : "mindspore",
                    rank == NO_RANK ? "" : format_text("_%" PRId64, rank));
    write_database(staging, path_join(exporter->folder, name), RUN_DATABASE_KIND, &profile->texts,
                   fill, exporter);
}
