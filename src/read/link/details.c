/* Small records that need a name or a partner that only a join can give. */
#include "base/sort.h"
#include "model/engine.h"
#include "read/link/linker.h"
#include "read/link/nesting.h"

DEFINE_ORDER(fused_before, struct fusion, a->time < b->time)

static void place_fusions(struct linker *linker)
{
    struct profile *profile = linker->profile;
    struct records *records = linker->records;
    struct nesting nesting = {.profile = profile, .includes_start = records->ticks_share_instants};
    array_sort(&records->engine.fusions, fused_before);
    array_each (fusion, &records->engine.fusions) {
        uint32_t loading = enclosing_calls(&nesting, fusion->thread, fusion->time)->model;
        fusion->model =
            loading == NO_INDEX ? NO_MODEL : site_of(profile, &profile->calls.at[loading])->item;
        text_id name = map_get(&records->model_names, fusion->model);
        fusion->model_name = name == NO_INDEX ? TEXT_NA : name;
    }
}

void link_engine(struct linker *linker)
{
    place_fusions(linker);
    pair_allocations(&linker->records->engine);
    linker->profile->engine = linker->records->engine;
}

DEFINE_ORDER(ended_before, struct aicpu_operator, a->span.end < b->span.end)

void name_aicpu_operators(const struct profile *profile, struct device *device)
{
    struct map latest_run = {0};
    uint32_t next = 0;
    array_sort(&device->aicpu.operators, ended_before);
    array_each (run, &device->aicpu.operators) {
        for (; next < device->tasks.count && device->tasks.at[next].start <= run->span.end; next++)
            if (task_runs_code(&device->tasks.at[next]))
                map_put(&latest_run,
                        pair_key(device->tasks.at[next].id.stream, device->tasks.at[next].id.task),
                        next);
        uint32_t task = map_get(&latest_run, pair_key(run->id.stream, run->id.task));
        bool found = task != NO_INDEX && run->span.end <= task_end(&device->tasks.at[task]);
        run->name = found ? task_name(profile, &device->tasks.at[task]) : TEXT_NA;
    }
    map_release(&latest_run);
}
