/* step_trace_time.csv, and cluster_step_trace_time.csv with the same for each rank of a job. */

#include "base/number.h"
#include "read/import/formats.h"
#include "read/import/stating.h"

enum step_column {
    COMPUTING_TIME,
    EXPOSED_TIME,
    FREE_TIME,
    ROW_TYPE,
    ROW_INDEX,
    OVERLAPPED_TIME,
    STEP,
    DEVICE,
    STEP_COLUMNS
};

static const char *const HEADINGS[STEP_COLUMNS] = {
    "Computing", "Communication(Not Overlapped)", "Free", "Type", "Index", "Overlapped", "Step",
    "Device_id"};

struct step_sheet {
    struct map stage_of_rank;
    bool has_numbered_row;
};

/* "(0, 1, 2, 3)": the ranks of one stage, which the lowest of them stands for. */
static void note_stage(const char *ranks, struct map *stage_of_rank)
{
    uint64_t rank, first = UINT64_MAX;
    while (*(ranks += strcspn(ranks, "0123456789")) && scan_unsigned(&ranks, &rank) &&
           rank < INT32_MAX) {
        first = first == UINT64_MAX ? rank : first;
        map_put(stage_of_rank, rank, (uint32_t)first);
    }
}

static const char *read_times(struct sheet *sheet, struct stated_step *step)
{
    int64_t times[FREE_TIME + 1];
    for (enum step_column column = 0; column <= FREE_TIME; column++) {
        const char *flaw = read_amount(sheet, column, &times[column]);
        if (flaw)
            return flaw;
    }
    *step = (struct stated_step){.number = whole_in(sheet, STEP),
                                 .computing = (double)times[COMPUTING_TIME] / NS_PER_US,
                                 .exposed = (double)times[EXPOSED_TIME] / NS_PER_US,
                                 .free = (double)times[FREE_TIME] / NS_PER_US,
                                 .overlapped = real_in(sheet, cell_of(sheet, OVERLAPPED_TIME))};
    const char *number = cell_of(sheet, STEP);
    step->number = step->number < 0 ? parse_step(number) : step->number;
    return step->number < 0 && !is_blank(number)
               ? format_text("Step is \"%.40s\", not a number", number)
               : NULL;
}

static const char *take_step(struct sheet *sheet)
{
    struct step_sheet *steps = sheet->context;
    const char *type = cell_of(sheet, ROW_TYPE), *index = cell_of(sheet, ROW_INDEX);
    struct stated_step step;
    if (strcasecmp(type, "stage") == 0) {
        note_stage(index, &steps->stage_of_rank);
        return NULL;
    }
    const char *flaw = read_times(sheet, &step);
    if (flaw)
        return flaw;
    if (!*type && *index)
        return "it has an Index, but no Type to say whether that is a rank";
    int64_t id = whole_in(sheet, *type ? ROW_INDEX : DEVICE);
    if (*type && (id < 0 || id >= INT32_MAX))
        return format_text("Index is \"%.40s\", not a rank", index);
    bool is_unnamed = step.number < 0 && (id < 0 || !*type);
    if (is_unnamed && (steps->has_numbered_row || (id < 0 && sheet->builder->giving)))
        return "it names no step or rank, as the rows above it do; if it holds their totals, "
               "delete it";
    steps->has_numbered_row |= step.number >= 0 || *type;
    struct device *device = device_for(sheet->builder, id);
    if (*type) {
        device->stated.is_of_cluster = true;
        device->stated.rank = id;
    }
    return state_step(sheet->builder, device, step);
}

#define STEP_LAYOUT(file, last_required)                                                           \
    {                                                                                              \
        .what = (file), .headings = HEADINGS, .columns = STEP_COLUMNS,                             \
        .required = (last_required) + 1, .key = STEP, .take = take_step,                           \
        .numbers = 1 << COMPUTING_TIME | 1 << EXPOSED_TIME | 1 << FREE_TIME | 1 << OVERLAPPED_TIME \
    }

static const struct sheet_layout OF_RANK = STEP_LAYOUT("step_trace_time.csv", FREE_TIME);
static const struct sheet_layout OF_CLUSTER = STEP_LAYOUT("cluster_step_trace_time.csv", ROW_INDEX);

static const char *read_steps(struct builder *builder, const char *path)
{
    struct step_sheet steps = {0};
    const char *problem = read_sheet(&OF_RANK, builder, path, &steps);
    array_each (device, &builder->profile->devices) {
        uint32_t stage = map_get(&steps.stage_of_rank, (uint64_t)device->stated.rank);
        device->stated.stage = stage == NO_INDEX ? -1 : (int64_t)stage;
    }
    bool is_empty = !builder->records && !builder->skipped && !builder->given;
    return !problem && is_empty ? "has a header but no rows" : problem;
}

static bool is_of_rank(const struct file_head *head)
{
    return is_sheet(&OF_RANK, head) && !is_sheet(&OF_CLUSTER, head);
}

const struct exported_format STEP_TIMES_FORMAT = {.name = "step_trace_time",
                                                  .patterns = "step_trace_time.csv",
                                                  .parts = PART_STEP_TIMES,
                                                  .recognizes = is_of_rank,
                                                  .read = read_steps};

const struct exported_format CLUSTER_STEP_TIMES_FORMAT = {.name = "cluster_step_trace_time",
                                                          .patterns = "*step_trace_time*.csv",
                                                          .parts = PART_STEP_TIMES,
                                                          .stands_alone = true,
                                                          .sheet = &OF_CLUSTER,
                                                          .read = read_steps};
