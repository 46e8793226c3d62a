#include "model/metrics.h"

#include "base/number.h"

const char *const UNIT_SUFFIXES[] = {[UNIT_COUNT] = "",
                                     [UNIT_RATIO] = "",
                                     [UNIT_NANOSECONDS] = "_us",
                                     [UNIT_KILOBYTES] = "_kb",
                                     [UNIT_GIGABYTES_PER_SECOND] = "_gb_per_s"};

const struct metric TOTAL_TIME = {
    .name = "total_time", .unit = UNIT_NANOSECONDS, .formula = FORMULA_CORE_TIME};
const struct metric TOTAL_CYCLES = {.name = "total_cycles", .formula = FORMULA_CYCLES};

const char *unit_symbol(enum metric_unit unit)
{
    static const char *const SYMBOLS[] = {
        [UNIT_NANOSECONDS] = "ns", [UNIT_KILOBYTES] = "KB", [UNIT_GIGABYTES_PER_SECOND] = "GB/s"};
    return SYMBOLS[unit];
}

const char *core_prefix(const struct metric_plan *plan, enum core_kind core)
{
    return !plan->separate_cores ? "" : core == CORE_CUBE ? "aic_" : "aiv_";
}

static int slot_of(const struct event_list *events, uint32_t code)
{
    for (unsigned slot = 0; slot < events->count; slot++)
        if (events->codes[slot] == code)
            return (int)slot;
    return -1;
}

bool add_metric(struct metric_plan *plan, enum core_kind core, const struct metric *metric,
                const struct event_list *events)
{
    if (plan->columns.count == MOST_METRICS)
        return false;
    struct metric_column column = {.metric = metric, .core = core, .place = plan->columns.count};
    for (unsigned term = 0; term < MOST_TERMS; term++)
        column.slots[term] =
            metric->terms[term].weight == 0 ? -1 : slot_of(events, metric->terms[term].event);
    array_push(&plan->columns, column);
    return true;
}

const char *plan_metrics(struct metric_plan *plan, const struct setup *setup)
{
    const char *unknown = NULL;
    plan->separate_cores = setup->chip->separate_cores;
    plan->coarse_core_time =
        setup->chip->coarse_core_time || starts_with(setup->metric_groups[CORE_CUBE], "Custom");
    for (enum core_kind core = 0; core < (plan->separate_cores ? CORE_KINDS : 1); core++) {
        const struct event_list *events = &setup->events[core];
        add_metric(plan, core, &TOTAL_TIME, events);
        add_metric(plan, core, &TOTAL_CYCLES, events);
        const struct metric *group =
            find_metric_group(setup->chip, setup->metric_groups[core], events);
        if (!group)
            unknown = setup->metric_groups[core];
        for (const struct metric *metric = group; metric && metric->name; metric++)
            add_metric(plan, core, metric, events);
    }
    return unknown;
}

int find_metric(const struct metric_plan *plan, enum core_kind core, const char *name)
{
    array_each (column, &plan->columns)
        if (column->core == core && same_text(column->metric->name, name))
            return (int)array_index(&plan->columns, column);
    return -1;
}

/* How long each core worked, in ns: the blocks run in waves over the cores. */
static double core_time(uint64_t cycles, double mhz, uint32_t blocks, uint32_t cores)
{
    if (!blocks || !cores || mhz <= 0)
        return 0;
    uint32_t waves = (blocks - 1) / cores + 1;
    return (double)cycles * NS_PER_US / mhz / blocks * waves;
}

double evaluate_metric(const struct metric_column *column, const double *events, double cycles,
                       double nominal_mhz)
{
    double terms[MOST_TERMS] = {0}, sum = 0;
    for (unsigned term = 0; term < MOST_TERMS; term++) {
        if (column->slots[term] >= 0) {
            terms[term] = events[column->slots[term]] * column->metric->terms[term].weight;
            sum += terms[term];
        }
    }
    double share = cycles > 0 ? sum / cycles : 0;
    switch (column->metric->formula) {
    case FORMULA_CYCLES:
        return cycles;
    case FORMULA_SUM:
        return sum;
    case FORMULA_QUOTIENT:
        return terms[1] != 0 ? terms[0] / terms[1] : 0;
    case FORMULA_BANDWIDTH:
        return share * nominal_mhz * 1e6 / 0x1p33;
    case FORMULA_CORE_TIME:
        return 1;
    default:
        return share;
    }
}

double memory_bound(double load, double cube, double vector)
{
    double work = round_to(MAX(cube, vector), 3);
    return work > 0 ? round_to(load, 3) / work : 0;
}

/* What one kind of core did for a task. */
struct core_share {
    bool present;
    double events[MOST_EVENTS], cycles, time;
};

static void take_share(struct core_share *share, const struct metric_plan *plan,
                       const struct counter_values *reading, double estimated_time)
{
    share->present = true;
    for (size_t i = 0; i < MOST_EVENTS; i++)
        share->events[i] = (double)reading->events[i];
    share->cycles = (double)reading->cycles;
    share->time = reading->busy ? (double)reading->busy / PS_PER_NS : estimated_time;
    if (plan->coarse_core_time)
        share->time = round_to(share->time / NS_PER_US, 2) * NS_PER_US;
}

void compute_metrics(const struct metric_plan *plan, const struct device_setup *device,
                     const counter_list *counters, uint32_t reading, const struct kernel *kernel,
                     double values[MOST_METRICS])
{
    const struct counter_reading *main = &counters->readings.at[reading];
    const struct counter_values own = counter_values_of(counters, reading);
    struct core_share shares[CORE_KINDS] = {0};
    enum core_kind first = plan->separate_cores ? main->core : CORE_CUBE;
    enum core_kind second = first == CORE_CUBE ? CORE_VECTOR : CORE_CUBE;
    take_share(&shares[first], plan, &own,
               core_time(own.cycles, main->mhz, kernel ? kernel->blocks : 0, device->cores[first]));
    if (main->partner != NO_INDEX && kernel && kernel->mix_blocks) {
        const struct counter_values partner = counter_values_of(counters, main->partner);
        take_share(&shares[second], plan, &partner,
                   core_time(partner.cycles, main->mhz, kernel->mix_blocks, device->cores[second]));
    }
    for (uint32_t i = 0; i < plan->columns.count; i++) {
        const struct metric_column *column = &plan->columns.at[i];
        const struct core_share *share = &shares[column->core];
        values[i] = share->present
                        ? evaluate_metric(column, share->events, share->cycles, device->nominal_mhz)
                        : 0;
        if (column->metric->unit == UNIT_NANOSECONDS)
            values[i] *= share->time;
    }
}
