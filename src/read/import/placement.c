#include "read/import/placement.h"

#include "base/number.h"
#include "base/texts.h"
#include "io/files.h"
#include "io/json.h"

enum { LARGEST_JOB_METADATA = 64 << 20 };

struct stated_placement {
    int64_t rank, stages;
    struct placement placement;
};

static void learn(int64_t *known, int64_t value)
{
    if (*known < 0 && value < INT32_MAX)
        *known = value;
}

static void use_metadata(const cJSON *root, void *context)
{
    struct stated_placement *found = context;
    const cJSON *arguments = json_child(root, "distributed_args");
    found->stages = json_count_at(arguments, "pipeline_model_parallel_size");
    learn(&found->rank, json_count_at(arguments, "rank"));
    learn(&found->placement.world_size, json_count_at(arguments, "world_size"));
    json_each (group, json_child(root, "parallel_group_info")) {
        const char *name = json_string_at(group, "group_name");
        if (name && same_text(name, "pp"))
            learn(&found->placement.stage, json_count_at(group, "group_rank"));
        if (name && same_text(name, "default_group")) {
            learn(&found->rank, json_count_at(group, "group_rank"));
            learn(&found->placement.world_size,
                  cJSON_GetArraySize(json_child(group, "global_ranks")));
        }
    }
}

void read_placement(const char *folder, int64_t *rank, struct placement *placement)
{
    static const char PREFIX[] = "profiler_info_";
    struct stated_placement stated = {.rank = NO_RANK, .placement = NO_PLACEMENT};
    name_list names = {0};
    uint64_t number = 0;
    uint32_t numbered = 0;
    list_folder(folder, false, &names);
    array_each (name, &names) {
        const char *rest = *name + (starts_with(*name, PREFIX) ? strlen(PREFIX) : strlen(*name));
        numbered += scan_unsigned(&rest, &number) && same_text(rest, ".json") && number < INT32_MAX;
    }
    if (numbered == 1)
        stated.rank = (int64_t)number;
    read_json_object(path_join(folder, "profiler_metadata.json"), LARGEST_JOB_METADATA,
                     use_metadata, &stated);
    learn(rank, stated.rank);
    learn(&placement->world_size, stated.placement.world_size);
    learn(&placement->stage, stated.placement.stage);
    /* Megatron's order: the stage is the slowest-changing part of a rank. */
    if (stated.stages > 0 && *rank >= 0 && placement->world_size >= stated.stages)
        learn(&placement->stage, *rank / (placement->world_size / stated.stages));
}
