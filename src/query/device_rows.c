/* The rows of what ran on a device, and of the time between. */
#include "analyze/callers.h"
#include "analyze/gaps.h"
#include "analyze/kernel_types.h"
#include "analyze/traffic.h"
#include "query/filling.h"

static void set_step(struct filling *filling, uint32_t place)
{
    const step_list *steps = &filling->device->numbered_steps;
    filling->facts.step = place < steps->count ? (int64_t)steps->at[place].number : NO_VALUE;
    filling->facts.step_id = place < steps->count ? filling->first_step + place : NO_VALUE;
}

static void set_work(struct filling *filling, struct interval span, uint32_t step, uint32_t call)
{
    const struct profile *profile = filling->profile;
    set_span(&filling->facts, span);
    if (!profile_has(profile, HAS_START_TIMES))
        filling->facts.start_ns = filling->facts.end_ns = NO_VALUE;
    set_step(filling, step);
    bool is_listed = call != NO_INDEX && !(profile->calls.at[call].flags & CALL_HIDDEN);
    filling->facts.call_id = host_id(filling, is_listed ? call : NO_INDEX);
}

/* A file without those columns leaves every stream and task number at 0. */
static bool knows_streams(const struct filling *filling)
{
    return array_find(task, &filling->device->tasks, task->id.stream || task->id.task) ||
           !filling->profile->provenance.format;
}

static void set_task(struct filling *filling, const struct task *task, bool has_stream)
{
    const struct launch *origin = origin_of(filling->profile, task);
    struct facts *facts = &filling->facts;
    set_work(filling, (struct interval){task->start, task_end(task)}, task->step,
             origin ? origin->call : NO_INDEX);
    facts->id = filling->first_task + array_index(&filling->device->tasks, task);
    facts->operator_id = launcher_id(filling, operator_of_task(filling->profile, task));
    facts->stream = has_stream ? task->id.stream : NO_VALUE;
    facts->task = has_stream ? task->id.task : NO_VALUE;
}

struct tensor_texts {
    const char *parts[TENSOR_PARTS];
};

/* By tensors_id. */
static const struct tensor_texts *describe_tensors(const struct profile *profile)
{
    struct tensor_texts *all = memory_zeroed(tensor_list_count(profile), sizeof *all);
    struct interner distinct = {0};
    struct buffer text = {0};
    for (tensors_id id = NO_TENSORS + 1; id < tensor_list_count(profile); id++) {
        tensor_list tensors = tensors_of(&profile->tensors, id);
        bool is_known[TENSOR_PARTS] = {[TENSOR_SHAPE] = true};
        array_each (tensor, &tensors) {
            is_known[TENSOR_TYPE] |= tensor->type != TEXT_NA;
            is_known[TENSOR_FORMAT] |= tensor->format != TEXT_NA;
        }
        for (enum tensor_part part = 0; part < TENSOR_PARTS; part++) {
            text.size = 0;
            put_tensors(&text, &profile->texts, tensors, part);
            if (is_known[part])
                all[id].parts[part] = interned(&distinct, intern(&distinct, text.at, text.size));
        }
    }
    return all;
}

/* The wanted metrics become columns, and are followed by the cycles of each kind of core. */
struct metric_choice {
    struct metric_plan plan;
    uint32_t wanted;
    int cycles[CORE_KINDS]; /* places in the plan, or -1 */
};

static struct metric_choice choose_metrics(struct filling *filling)
{
    const struct metric_plan *all = &filling->profile->metrics;
    struct metric_choice choice = {.plan = *all};
    name_list names = {0};
    memset(&choice.plan.columns, 0, sizeof choice.plan.columns);
    array_each (column, &all->columns) {
        const char *name = metric_field_name(all, column);
        if (!name || !wants_column(filling->demand, name) || list_holds(&names, name))
            continue;
        struct sql_field field = {.name = name,
                                  .type = FIELD_REAL,
                                  .offset = offsetof(struct facts, metrics) +
                                            choice.wanted++ * sizeof(double)};
        array_push(&names, name);
        array_push(&filling->sheet->columns, (struct sheet_column){.field = field});
        array_push(&choice.plan.columns, *column);
    }
    for (enum core_kind core = 0; core < CORE_KINDS; core++) {
        int place = find_metric(all, core, TOTAL_CYCLES.name);
        if (place >= 0 && find_metric(&choice.plan, core, TOTAL_CYCLES.name) < 0)
            array_push(&choice.plan.columns, all->columns.at[place]);
        choice.cycles[core] = find_metric(&choice.plan, core, TOTAL_CYCLES.name);
    }
    return choice;
}

/* The vendor writes 0 for a share of no cycles, and for a time that it could not work out. */
static void set_metrics(struct filling *filling, const struct metric_choice *choice,
                        const struct task *task, const struct kernel *kernel)
{
    double *values = filling->facts.metrics;
    bool has_any = task_metrics(filling->profile, &choice->plan, filling->device, task, values);
    for (uint32_t i = 0; i < choice->wanted; i++) {
        const struct metric_column *column = &choice->plan.columns.at[i];
        enum metric_unit unit = column->metric->unit;
        int cycles = choice->cycles[column->core];
        bool ran = cycles < 0 || values[cycles] != 0;
        if (!has_any || (!ran && (unit == UNIT_RATIO || unit == UNIT_GIGABYTES_PER_SECOND)))
            values[i] = NAN;
        else if (unit == UNIT_NANOSECONDS)
            values[i] = ran && !kernel->blocks && values[i] == 0 ? NAN : values[i] / NS_PER_US;
    }
}

struct kernel_words {
    const char *type, *core;
};

void fill_kernels(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    const struct tensor_texts *tensors = describe_tensors(profile);
    const struct metric_choice metrics = choose_metrics(filling);
    struct facts *facts = &filling->facts;
    ARRAY(struct kernel_words) known = {0};
    struct map words_of_kernel = {0};
    bool has_streams = knows_streams(filling);
    array_each (task, &filling->device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (!kernel)
            continue;
        uint64_t key = pair_key(launch_of(profile, task)->kernel, task_class(profile, task));
        const struct kernel_words *words = map_element(
            &words_of_kernel, key, &known,
            (struct kernel_words){kernel_type(profile, kernel), kernel_core(profile, task)});
        set_task(filling, task, has_streams);
        facts->name = known_text(profile, kernel->name);
        facts->type = words->type;
        facts->type_from = !words->type ? NULL : kernel->op_type == TEXT_NA ? "name" : "record";
        facts->core = words->core;
        facts->blocks = kernel->blocks ? kernel->blocks : NO_VALUE;
        memcpy(facts->inputs, tensors[kernel->inputs].parts, sizeof facts->inputs);
        memcpy(facts->outputs, tensors[kernel->outputs].parts, sizeof facts->outputs);
        if (metrics.wanted)
            set_metrics(filling, &metrics, task, kernel);
        add_facts(filling->sheet, facts);
    }
}

static int64_t bytes_moved(const struct profile *profile, const struct task *task,
                           const struct transfer *transfer)
{
    const struct copy *copy =
        launch_of(profile, task)->flags & LAUNCH_COPY ? copy_of(profile, task->launch) : NULL;
    uint64_t bytes = transfer ? movement_bytes(movement_of(profile, transfer))
                     : copy   ? copy->bytes
                              : 0;
    return bytes && bytes <= INT64_MAX ? (int64_t)bytes : NO_VALUE;
}

void fill_tasks(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    const struct device *device = filling->device;
    struct facts *facts = &filling->facts;
    const struct transfer **transfers = memory_zeroed(device->tasks.count, sizeof(void *));
    bool has_streams = knows_streams(filling);
    array_each (transfer, &device->transfers)
        transfers[transfer->task] = transfer;
    array_each (task, &device->tasks) {
        if (launch_of(profile, task)->flags & LAUNCH_HAS_CONTEXTS && !operator_of(profile, task))
            continue;
        const struct transfer *transfer = transfers[array_index(&device->tasks, task)];
        set_task(filling, task, has_streams);
        facts->name = known_text(profile, task_name(profile, task));
        facts->type = known_text(profile, task_class(profile, task));
        facts->size_bytes = bytes_moved(profile, task, transfer);
        facts->collective_id =
            transfer ? filling->first_collective + transfer->collective : NO_VALUE;
        add_facts(filling->sheet, facts);
    }
    memory_release(transfers);
}

enum { AMBIGUOUS = INT32_MAX };

/* By name and step, and by name alone, with NO_INDEX for the step. */
static struct map index_stated_waits(const struct device *device)
{
    struct map places = {0};
    for (uint32_t i = 0; !device->transfers.count && i < device->stated.waits.count; i++) {
        const struct stated_wait *wait = &device->stated.waits.at[i];
        const uint32_t steps[] = {NO_INDEX, (uint32_t)wait->step};
        for (int j = 0; j <= (wait->step >= 0); j++)
            if (map_put(&places, pair_key(wait->collective, steps[j]), i) != NO_INDEX)
                map_put(&places, pair_key(wait->collective, steps[j]), AMBIGUOUS);
    }
    return places;
}

static double waiting_us(const struct filling *filling, const struct collective *collective,
                         const struct map *stated_waits)
{
    uint32_t stated = map_get(stated_waits, pair_key(collective->name, NO_INDEX));
    if (stated == AMBIGUOUS && filling->facts.step != NO_VALUE)
        stated = map_get(stated_waits, pair_key(collective->name, (uint32_t)filling->facts.step));
    if (stated < AMBIGUOUS)
        return filling->device->stated.waits.at[stated].microseconds;
    if (!profile_has(filling->profile, HAS_COMMUNICATION_DETAIL) || !collective->transfer_count)
        return NAN;
    struct traffic traffic = {0};
    add_traffic(&traffic, filling->profile, filling->device, collective);
    double waited = traffic.held_up / NS_PER_US;
    traffic_release(&traffic);
    return waited;
}

/* At level 0 it has no type, but its name begins with it. */
static const char *type_of_collective(const struct profile *profile,
                                      const struct collective *collective, struct interner *types)
{
    const char *name = known_text(profile, collective->name);
    return collective->op_type != TEXT_NA || !name
               ? known_text(profile, collective->op_type)
               : interned(types, intern(types, name, collective_type_length(name)));
}

void fill_collectives(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    const struct device *device = filling->device;
    struct facts *facts = &filling->facts;
    struct interner types = {0};
    const struct map stated_waits = index_stated_waits(device);
    bool wants_waits = wants_column(filling->demand, "waiting_us");
    array_each (collective, &device->collectives) {
        const struct request *request = &collective->request;
        set_work(filling, collective->span, collective->step, collective->call);
        facts->id = filling->first_collective + array_index(&device->collectives, collective);
        facts->operator_id = launcher_id(filling, operator_of_collective(profile, collective));
        facts->name = known_text(profile, collective->name);
        facts->type = type_of_collective(profile, collective, &types);
        facts->group = known_text(profile, request->group_hash);
        facts->algorithm = known_text(profile, request->algorithm);
        facts->ranks =
            collective->ranks && collective->ranks < INT32_MAX ? collective->ranks : NO_VALUE;
        bool has_data = request->count && request->count <= INT64_MAX &&
                        request->count != UINT32_MAX && request->data_type < COMM_NOT_REPORTED;
        facts->elements = has_data ? (int64_t)request->count : NO_VALUE;
        facts->kind = has_data ? term_name(COMM_DATA_TYPES, request->data_type) : NULL;
        facts->is_fused = collective->fused;
        facts->delay_us = wants_waits ? waiting_us(filling, collective, &stated_waits) : NAN;
        add_facts(filling->sheet, facts);
    }
}

void fill_gaps(struct filling *filling)
{
    const struct profile *profile = filling->profile;
    const struct device *device = filling->device;
    struct facts *facts = &filling->facts;
    if (!profile_has(profile, HAS_START_TIMES))
        return;
    struct work_span work = measure_work(profile, device);
    gap_list gaps = find_gaps(profile, device, &work.overlap);
    array_each (gap, &gaps) {
        const struct task *next =
            gap->next_task == NO_INDEX ? NULL : &device->tasks.at[gap->next_task];
        set_span(facts, gap->span);
        set_step(filling, next ? next->step : step_at(&device->numbered_steps, gap->span.end));
        facts->kind = gap->cause == GAP_UNKNOWN ? NULL : gap_cause_name(gap->cause);
        facts->delay_us = gap->cause == GAP_UNKNOWN ? NAN : (double)gap->host_delay / NS_PER_US;
        facts->name = next ? known_text(profile, task_name(profile, next)) : NULL;
        facts->task_id = next ? filling->first_task + gap->next_task : NO_VALUE;
        add_facts(filling->sheet, facts);
    }
    array_release(&gaps);
}
