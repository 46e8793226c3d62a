/* AI Core metrics in sample-based mode: each core's counters, each sampling interval. */
#include "model/metrics.h"
#include "read/decode/sampling.h"

enum { SAMPLE_BYTES = 96, EVENTS = 8, CYCLES = EVENTS /* in a core's values */ };

static const struct counter_layer LAYER = {"AI Core Utilization", 30, .turn = 8, .quoted = true};
static const char *const CORE_TYPES[] = {"AIC", "AIV"};

/* The samples of the cube cores at one time. */
struct state {
    instant time;
    double usage, cores;
};

static bool is_sample(const uint8_t *record)
{
    return read_u16(&(struct cursor){record + 2, 2}) == SAMPLE_BYTES;
}

static enum core_kind kind_of(const struct decoding *decoding, const struct unit *core)
{
    unsigned first_vector = decoding->setup->chip->first_vector_core;
    return first_vector && core->id >= first_vector ? CORE_VECTOR : CORE_CUBE;
}

static double core_mhz(const struct decoding *decoding)
{
    return decoding->setup->devices.at[decoding->folder->device].nominal_mhz;
}

static void plot_average(struct decoding *decoding)
{
    struct state *state = decoding->state;
    if (state->cores > 0)
        plot(curve_named(decoding, &LAYER, "Average"), state->time, "Utilization(%)",
             state->usage / state->cores);
    *state = (struct state){0};
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    struct state *state = decoding->state;
    double counts[EVENTS + 1], interval_ms = 0;
    instant time;
    skip_bytes(&in, 8);
    for (size_t i = 0; i <= CYCLES; i++)
        counts[i] = (double)read_u64(&in);
    if (!monotonic_instant(decoding, read_u64(&in), &time))
        return;
    skip_bytes(&in, 1); /* the number of counters */
    struct unit *core = unit_of(decoding, read_u8(&in));
    for (size_t i = 0; i <= CYCLES; i++)
        core->values[i] += counts[i];
    double seconds = advance(core, time);
    if (seconds == 0 &&
        setting_real(&decoding->folder->sample, "aicore_sampling_interval", &interval_ms))
        seconds = interval_ms / 1000;
    double usage = 100 * ratio(counts[CYCLES], seconds * core_mhz(decoding) * 1e6);
    struct table *row = db_row(decoding, "SAMPLE_PMU_TIMELINE",
                               "deviceId INTEGER, timestampNs INTEGER, totalCycle INTEGER, usage "
                               "NUMERIC, freq NUMERIC, coreId INTEGER, coreType INTEGER");
    add_device(row, decoding);
    add_instant(row, time);
    add_whole(row, counts[CYCLES]);
    add_real(row, usage, 6);
    add_real(row, core_mhz(decoding), 3);
    add_integer(row, (int64_t)core->id);
    add_text(row, CORE_TYPES[kind_of(decoding, core)]);
    if (kind_of(decoding, core) != CORE_CUBE)
        return;
    if (time != state->time)
        plot_average(decoding);
    *state = (struct state){time, state->usage + usage, state->cores + 1};
    plot(curve_named(decoding, &LAYER, "Core %u", (unsigned)core->id), time, "Utilization(%)",
         usage);
}

static void add_summary_row(struct decoding *decoding, const struct unit *core, const char *metric,
                            double value)
{
    struct table *row =
        db_row(decoding, "SAMPLE_PMU_SUMMARY",
               "deviceId INTEGER, metric INTEGER, value NUMERIC, coreId INTEGER, coreType INTEGER");
    add_device(row, decoding);
    add_text(row, metric);
    add_real(row, value, 6);
    add_integer(row, (int64_t)core->id);
    add_text(row, CORE_TYPES[kind_of(decoding, core)]);
}

static bool is_shown(const struct metric_column *column, enum core_kind kind)
{
    return column->core == kind && column->metric->formula > FORMULA_BUSY_TIME;
}

struct utilization {
    struct metric_plan plan;
    enum core_kind kind;
    const char *csv, *columns;
    int load, cube, vector; /* columns of the plan, or -1 */
};

static void add_utilization(struct decoding *decoding, const struct utilization *shape,
                            const char *label, const double *values)
{
    struct table *row = csv_row(decoding, shape->csv, shape->columns);
    add_text(row, label);
    array_each (column, &shape->plan.columns)
        if (is_shown(column, shape->kind))
            add_real(row, values[array_index(&shape->plan.columns, column)], 3);
    if (shape->load >= 0 && shape->cube >= 0 && shape->vector >= 0)
        add_real(row, memory_bound(values[shape->load], values[shape->cube], values[shape->vector]),
                 3);
}

static struct utilization plan_utilization(const struct setup *setup, enum core_kind kind)
{
    struct utilization shape = {.kind = kind,
                                .csv = kind == CORE_CUBE ? "ai_core_utilization"
                                                         : "ai_vector_core_utilization",
                                .load = -1,
                                .cube = -1,
                                .vector = -1};
    struct buffer columns = {0};
    plan_metrics(&shape.plan, setup);
    put_text(&columns, "Device_id,Core ID");
    array_each (column, &shape.plan.columns) {
        const struct metric *metric = column->metric;
        int *role = same_text(metric->name, "mte2_ratio")  ? &shape.load
                    : same_text(metric->name, "mac_ratio") ? &shape.cube
                    : same_text(metric->name, "vec_ratio") ? &shape.vector
                                                           : NULL;
        if (is_shown(column, kind))
            put_format(&columns, unit_symbol(metric->unit) ? ",%s(%s)" : ",%s", metric->name,
                       unit_symbol(metric->unit));
        if (is_shown(column, kind) && role)
            *role = (int)array_index(&shape.plan.columns, column);
    }
    if (shape.load >= 0 && shape.cube >= 0 && shape.vector >= 0)
        put_text(&columns, ",memory_bound");
    shape.columns = buffer_text(&columns);
    return shape;
}

static void summarise_cores(struct decoding *decoding, enum core_kind kind)
{
    const struct utilization shape = plan_utilization(decoding->setup, kind);
    double means[MOST_METRICS] = {0}, cores = 0;
    array_each (core, &decoding->units) {
        if (kind_of(decoding, core) != kind)
            continue;
        double values[MOST_METRICS] = {0};
        add_summary_row(decoding, core, "total_time",
                        ratio(core->values[CYCLES] * 1e6, core_mhz(decoding)));
        for (uint32_t i = 0; i < shape.plan.columns.count; i++) {
            const struct metric_column *column = &shape.plan.columns.at[i];
            if (!is_shown(column, kind))
                continue;
            values[i] =
                evaluate_metric(column, core->values, core->values[CYCLES], core_mhz(decoding));
            means[i] += values[i];
            add_summary_row(decoding, core, column->metric->name, values[i]);
        }
        cores++;
        add_utilization(decoding, &shape, format_text("Core%u", (unsigned)core->id), values);
    }
    for (size_t i = 0; i < MOST_METRICS; i++)
        means[i] = ratio(means[i], cores);
    if (cores > 0)
        add_utilization(decoding, &shape, "Average", means);
}

static void summarise(struct decoding *decoding)
{
    plot_average(decoding);
    summarise_cores(decoding, CORE_CUBE);
    summarise_cores(decoding, CORE_VECTOR);
}

static bool is_sample_based(const struct setup *setup, const struct folder *folder)
{
    (void)folder;
    return setup->samples_cores && setup->chip->task_log != LOG_STARS_WIDE;
}

const struct kind CORE_SAMPLES = {{"ffts_profile.data", "aicore.data"},
                                  ON_DEVICE,
                                  "core samples are missing",
                                  MARKED_RECORDS(SAMPLE_BYTES, is_sample),
                                  read_sample,
                                  .finish = summarise,
                                  .state_bytes = sizeof(struct state),
                                  .applies = is_sample_based,
                                  .csvs = "ai_core_utilization,ai_vector_core_utilization"};
