#include "verify/known.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/texts.h"

enum {
    DOUBLE_GRID_NS = 256, /* of today's epoch time in a double */
    ROUNDING_NS = 3,
    GRAPH_OVERHEAD_NS = 100000,
};

static double rounding_of(const struct datum *a, const struct datum *b)
{
    unsigned decimals = MIN(MIN(a->decimals, b->decimals), 6U);
    double room = decimals <= 3 ? 0.002 : MAX(2 * pow(10, -(double)decimals), fabs(a->real) / 1e6);
    return room * 1.001 + fabs(a->real) * (decimals ? 1e-9 : 1e-15);
}

bool same_datum(const struct datum *theirs, const struct datum *ours, int64_t shift)
{
    if (!theirs || !ours || theirs->type != ours->type)
        return theirs == ours;
    if (theirs->whole == ours->whole && !shift)
        return true;
    switch (theirs->type) {
    case DATUM_TEXT:
        return false;
    case DATUM_NUMBER:
        return fabs(theirs->real - ours->real) <= rounding_of(theirs, ours);
    case DATUM_LENGTH:
        return llabs(theirs->whole - ours->whole) <= ROUNDING_NS;
    default:
        return llabs(theirs->whole - shift - ours->whole) <= DOUBLE_GRID_NS;
    }
}

static double their_number(const struct discrepancy *at)
{
    return datum_number(at->theirs.datum);
}

static double our_number(const struct discrepancy *at)
{
    return datum_number(at->ours.datum);
}

static double gap(const struct discrepancy *at)
{
    return fabs(their_number(at) - our_number(at));
}

static const char *value_text(const struct row_view *view)
{
    return datum_text(view->set->lexicon, view->datum);
}

static const char *text_under(const struct row_view *view, const char *key)
{
    return datum_text(view->set->lexicon, datum_named(view->set, view->row, key));
}

static double number_under(const struct row_view *view, const char *key)
{
    return datum_number(datum_named(view->set, view->row, key));
}

static bool theirs_is_absent(const struct discrepancy *at)
{
    const struct datum *datum = at->theirs.datum;
    return !datum || (datum->type == DATUM_HOST_INSTANT && !datum->whole);
}

static bool is_double_noise(const struct discrepancy *at)
{
    return gap(at) <= 0.502;
}

static bool is_rounded_twice(const struct discrepancy *at)
{
    const struct datum *theirs = at->theirs.datum, *ours = at->ours.datum;
    return theirs && ours && theirs->type == ours->type && theirs->type >= DATUM_INSTANT &&
           llabs(theirs->whole - at->shift - ours->whole) <= 2 * (int64_t)DOUBLE_GRID_NS;
}

/* Each end of the interval is off by up to a step of the grid. */
static bool is_rate_noise(const struct discrepancy *at)
{
    double interval =
        at->ours.previous ? (double)(at->ours.row->time - at->ours.previous->time) : 1e6;
    return gap(at) <= fabs(our_number(at)) * 2 * DOUBLE_GRID_NS / MAX(interval, 1e6) + 0.002;
}

static bool is_variance_noise(const struct discrepancy *at)
{
    return gap(at) <= sqrt(fabs(our_number(at))) / 500 + 0.002;
}

static bool is_utilization_noise(const struct discrepancy *at)
{
    return gap(at) <= 0.0101;
}

/* Their mean is ours times (n - 1) / n. */
static bool has_one_zero_more(const struct discrepancy *at)
{
    double theirs = their_number(at), ours = our_number(at), n = round(ours / (ours - theirs));
    return gap(at) <= ours * 2e-5 ||
           (n >= 2 && fabs(theirs - ours * (n - 1) / n) <= ours * 2e-5 + 0.002);
}

static bool is_first_zero(const struct discrepancy *at)
{
    return !at->theirs.previous && their_number(at) == 0 && !at->ours.datum;
}

static bool is_first_zero_point(const struct discrepancy *at)
{
    datum_each (datum, at->theirs.set, at->theirs.row)
        if (datum->type == DATUM_NUMBER && datum->real != 0)
            return false;
    return !at->theirs.previous;
}

static bool is_our_first(const struct discrepancy *at)
{
    return !at->ours.previous;
}

static bool is_our_last(const struct discrepancy *at)
{
    return at->ours.is_last;
}

static bool is_fraction(const struct discrepancy *at)
{
    return fabs(their_number(at) * 100 - our_number(at)) <= 0.051;
}

static bool is_wrapped_at(const struct discrepancy *at, double period, double room)
{
    return our_number(at) > their_number(at) && fabs(remainder(gap(at), period)) <= room;
}

static bool is_wrapped(const struct discrepancy *at)
{
    return is_wrapped_at(at, 0x1p32, 2);
}

static bool is_wrapped_in_megabytes(const struct discrepancy *at)
{
    return is_wrapped_at(at, 0x1p12, 0.01);
}

/* Whether the text is the other one once each `extra` is taken out of it. */
static bool same_without(const char *text, const char *extra, const char *other)
{
    for (;; text++, other++) {
        while (starts_with(text, extra) && !starts_with(other, extra))
            text += strlen(extra);
        if (*text != *other || !*text)
            return *text == *other;
    }
}

static bool has_format_prefix(const struct discrepancy *at)
{
    return *value_text(&at->ours) &&
           same_without(value_text(&at->theirs), "FORMAT_", value_text(&at->ours));
}

static bool lacks_colon(const struct discrepancy *at)
{
    return *value_text(&at->theirs) &&
           same_without(value_text(&at->ours), ":", value_text(&at->theirs));
}

static bool is_further_context(const struct discrepancy *at)
{
    return at->ours.has_matched_kin && !*text_under(&at->ours, "kernelname");
}

static bool is_placeholder(const struct discrepancy *at)
{
    return same_text(value_text(&at->theirs), "PLACE_HOLDER_SQE");
}

static bool is_placeholder_row(const struct discrepancy *at)
{
    return same_text(text_under(&at->theirs, "tasktype"), "PLACE_HOLDER_SQE");
}

/* We list it elsewhere, so the raw data must have a task of that length. */
static bool is_recorded_placeholder(const struct discrepancy *at)
{
    double stream = number_under(&at->theirs, "streamid"),
           task = number_under(&at->theirs, "taskid");
    double length = number_under(&at->theirs, "taskduration(us)") * NS_PER_US;
    if (!is_placeholder_row(at) ||
        !(stream >= 0 && task >= 0 && length >= 0 && stream + task < 0x1p32 && length < 1e15))
        return false;
    for (int off = -2; off <= 2; off++)
        if (map_get(&at->facts->tasks, length_key((uint32_t)stream, (uint32_t)task,
                                                  llround(length) + off)) != NO_INDEX)
            return true;
    return false;
}

static bool is_unlinked_placeholder(const struct discrepancy *at)
{
    return theirs_is_absent(at) && is_placeholder_row(at);
}

static bool is_runtimes_type(const struct discrepancy *at)
{
    return starts_with(value_text(&at->theirs), "KERNEL_") &&
           matches_any("AI_*|MIX_*", value_text(&at->ours));
}

static bool ours_is_absent(const struct discrepancy *at)
{
    return !at->ours.datum;
}

static bool is_zero_for_unknown(const struct discrepancy *at)
{
    return their_number(at) == 0 && !at->ours.datum;
}

static bool has_kin(const struct discrepancy *at)
{
    return at->ours.has_matched_kin;
}

static bool is_bits_of_double(const struct discrepancy *at)
{
    double theirs = their_number(at), meant;
    uint64_t bits = theirs >= 0 && theirs < 0x1p63 ? (uint64_t)theirs : 0;
    memcpy(&meant, &bits, sizeof meant);
    return bits && fabs(meant - our_number(at)) <= 0.002;
}

static bool is_low_half(const struct discrepancy *at)
{
    return fmod(our_number(at), 0x1p16) == their_number(at);
}

/* Their row must hold ours, and agree with itself. */
static bool is_whole_mixed_task(const struct discrepancy *at)
{
    const struct datum *theirs = datum_named(at->theirs.set, at->theirs.row, "taskstop(us)");
    const struct datum *ours = datum_named(at->ours.set, at->ours.row, "taskstop(us)");
    if (!theirs || !ours || theirs->type != DATUM_LENGTH || ours->type != DATUM_LENGTH)
        return false;
    int64_t lead = at->ours.row->time - at->theirs.row->time, more = theirs->whole - ours->whole;
    return starts_with(text_under(&at->theirs, "kerneltype"), "MIX_") && lead > ROUNDING_NS &&
           more >= lead && more <= GRAPH_OVERHEAD_NS &&
           fabs(number_under(&at->theirs, "tasktime(us)") * NS_PER_US - (double)theirs->whole) <=
               ROUNDING_NS;
}

static bool is_older_level(const struct discrepancy *at)
{
    return matches_any("hccl|HCCL", value_text(&at->theirs)) &&
           matches_any("communication|COMMUNICATION", value_text(&at->ours));
}

static bool is_core_of_any_kind(const struct discrepancy *at)
{
    return same_text(value_text(&at->theirs), "AI_CORE") &&
           matches_any("AI_VECTOR_CORE|MIX_*", value_text(&at->ours));
}

static bool is_timed_from_boot(const struct discrepancy *at)
{
    double longest = number_under(&at->theirs, "max(us)");
    double count = at->ours.row ? number_under(&at->ours, "count") : 0;
    double rest = at->ours.row ? number_under(&at->ours, "time(us)") : 0;
    return longest > at->facts->length_us && number_under(&at->theirs, "count") == count + 1 &&
           fabs(number_under(&at->theirs, "time(us)") - longest - rest) <= 0.003;
}

static bool is_unnamed_call(const struct discrepancy *at)
{
    const char *ours = strchr(text_under(&at->ours, "name"), '@');
    return ends_with(text_under(&at->theirs, "name"), "@0") && ours &&
           !ours[1 + strspn(ours + 1, "0123456789")];
}

static bool is_unnamed_total(const struct discrepancy *at)
{
    return at->theirs.row ? number_under(&at->theirs, "apiname") == 0
                          : number_under(&at->ours, "apiname") > 0;
}

static bool is_outer_free_time(const struct discrepancy *at)
{
    const struct row_view *view = at->ours.row ? &at->ours : &at->theirs;
    return same_text(text_under(view, "name"), "Free") && (view->is_last || !view->previous);
}

static bool ours_is_host(const struct discrepancy *at)
{
    return same_text(value_text(&at->ours), "host") && their_number(at) >= 0;
}

/* A kernel's file is named for its operator's type, which also ends the operator's name. */
static bool is_operators_name(const struct discrepancy *at)
{
    const char *theirs = value_text(&at->theirs), *ours = value_text(&at->ours);
    const char *type = strrchr(theirs, '_') ? strrchr(theirs, '_') + 1 : theirs;
    return *type && starts_with(ours, type) && ours[strlen(type)] == '_';
}

static bool is_repeated_point(const struct discrepancy *at)
{
    const struct row_view *view = &at->theirs;
    if (!view->previous || view->previous->time != view->row->time ||
        !same_text(text_under(view, "ph"), "C"))
        return false;
    datum_each (datum, view->set, view->row)
        if (!same_datum(datum, datum_in(view->set, view->previous, datum->column), 0))
            return false;
    return true;
}

#define KERNELS "op_summary.csv|kernel_details.csv"
#define LAYER(name) "*.json:" name
#define CPU_USE "cpu_usage.csv|process_cpu_usage.csv"

static const char
    RATE_NOISE[] = "CANN times samples in doubles, to 256 ns",
    FIRST_RATE[] = "CANN reports the first rate as 0, and averages it in",
    FRACTION[] = "CANN writes a fraction under a percent heading",
    WRAP[] = "CANN wraps bytes a second at 2^32", LAST_INTERVAL[] = "CANN drops the last interval",
    RUNTIME_TYPE[] = "Older CANN gives a kernel the runtime's task type, not its core's",
    FROM_BOOT[] = "CANN of 2024 times a call that began before profiling from the machine's start",
    UNNAMED[] = "Without its dictionary, CANN of 2024 names every call 0",
    OUTER_FREE_TIME[] =
        "Versions differ in the free time before the first kernel and after the last",
    PLACEHOLDER[] = "Older CANN lists placeholder tasks as PLACE_HOLDER_SQE";

const struct known_difference KNOWN_DIFFERENCES[] = {
    {.outputs = KERNELS,
     .columns = "*waittime(us)",
     .applies = is_double_noise,
     .cause = "CANN subtracts epoch times in doubles, so wait times carry up to 0.5 us of noise"},
    {.outputs = "step_trace_time.csv|*.db:StepTraceTime",
     .columns = "*",
     .applies = is_double_noise,
     .cause = "torch_npu subtracts epoch times in doubles, which leaves up to 0.5 us of noise"},
    {.outputs = "api_statistic.csv",
     .columns = "variance",
     .applies = is_variance_noise,
     .cause = "A variance magnifies the rounding of durations"},
    {.outputs = KERNELS,
     .columns = "cubeutilization(%)",
     .applies = is_utilization_noise,
     .cause = "Cube utilization differs in the third decimal"},
    {.outputs = KERNELS "|*.db:COMPUTE_TASK_INFO",
     .columns = "*putformats",
     .applies = has_format_prefix,
     .cause = "Older CANN writes FORMAT_ND for ND"},
    {.outputs = KERNELS "|api_statistic.csv|" LAYER("CANN"),
     .columns = "tasktype|acceleratorcore|level",
     .applies = is_older_level,
     .cause = "Older CANN writes HCCL for COMMUNICATION"},
    {.outputs = KERNELS,
     .scope = ONLY_THEIRS,
     .applies = is_recorded_placeholder,
     .cause = PLACEHOLDER},
    {.outputs = "task_time.csv|" LAYER("Ascend Hardware"),
     .columns = "kerneltype|tasktype",
     .applies = is_placeholder,
     .cause = PLACEHOLDER},
    {.outputs = LAYER("Ascend Hardware"),
     .columns = "connectionid",
     .applies = is_unlinked_placeholder,
     .cause = PLACEHOLDER},
    {.outputs = "task_time.csv|" LAYER("Ascend Hardware"),
     .columns = "kerneltype|tasktype",
     .applies = is_runtimes_type,
     .cause = RUNTIME_TYPE},
    {.outputs = LAYER("Ascend Hardware"),
     .columns = "tasktype",
     .applies = is_core_of_any_kind,
     .cause = RUNTIME_TYPE},
    {.outputs = "api_statistic.csv",
     .scope = ONLY_THEIRS,
     .applies = is_timed_from_boot,
     .cause = FROM_BOOT},
    {.outputs = "api_statistic.csv",
     .columns = "*(us)|count|variance",
     .applies = is_timed_from_boot,
     .cause = FROM_BOOT},
    {.outputs = "api_statistic.csv",
     .scope = ONLY_THEIRS,
     .applies = is_unnamed_total,
     .cause = UNNAMED},
    {.outputs = "api_statistic.csv",
     .scope = ONLY_OURS,
     .applies = is_unnamed_total,
     .cause = UNNAMED},
    {.outputs = LAYER("CANN"),
     .columns = "name|mode|id",
     .applies = is_unnamed_call,
     .cause = UNNAMED},
    {.outputs = LAYER("Overlap Analysis"),
     .scope = ONLY_OURS,
     .applies = is_outer_free_time,
     .cause = OUTER_FREE_TIME},
    {.outputs = LAYER("Overlap Analysis"),
     .scope = ONLY_THEIRS,
     .applies = is_outer_free_time,
     .cause = OUTER_FREE_TIME},
    {.outputs = LAYER("HostToDevice, no kernel"),
     .scope = ONLY_OURS,
     .cause = "Older CANN draws no flow to some tasks that are not kernels"},
    {.outputs = "api_statistic.csv",
     .columns = "deviceid",
     .applies = ours_is_host,
     .cause = "Older CANN lists the host's calls under a device"},
    {.outputs = "task_time.csv",
     .columns = "kernelname",
     .applies = is_operators_name,
     .cause = "Older CANN names the operator in task_time, not its kernel"},
    {.outputs = LAYER("*"),
     .scope = ONLY_THEIRS,
     .applies = is_repeated_point,
     .cause = "CANN writes a point of a curve twice"},
    {.outputs = "task_time.csv",
     .columns = "kernelname",
     .applies = ours_is_absent,
     .cause = "Older CANN names kernels in task_time on chips where today's writes N/A"},
    {.outputs = "task_time.csv",
     .columns = "task*(us)",
     .applies = is_whole_mixed_task,
     .reach = GRAPH_OVERHEAD_NS,
     .cause = "Some CANN versions list a mixed kernel's enclosing task, not its run on the cores"},
    {.outputs = "task_time.csv",
     .scope = ONLY_OURS,
     .applies = is_further_context,
     .cause = "CANN drops all but one context of a communication graph"},
    {.outputs = "*.db:TASK_PMU_INFO",
     .columns = "globaltaskid",
     .applies = theirs_is_absent,
     .cause = "CANN gives these rows a globalTaskId that no task has"},
    {.outputs = "hbm.csv|llc_read_write.csv",
     .columns = "*(mb/s)",
     .applies = has_one_zero_more,
     .cause = FIRST_RATE},
    {.outputs = "*.db:HBM|*.db:LLC",
     .columns = "bandwidth|throughput",
     .applies = is_first_zero,
     .cause = FIRST_RATE},
    {.outputs = LAYER("HBM") "|" LAYER("LLC"),
     .scope = ONLY_THEIRS,
     .applies = is_first_zero_point,
     .cause = FIRST_RATE},
    {.outputs = "*:HBM|*:LLC",
     .columns = "bandwidth|throughput|*(mb/s)",
     .applies = is_rate_noise,
     .cause = RATE_NOISE},
    {.outputs = "*:HBM|*:LLC|*:NPU?MEM|npu_mem.csv|*:OSRT_API",
     .columns = "ts|timestamp*|startns|endns",
     .applies = is_rounded_twice,
     .cause = RATE_NOISE},
    {.outputs = LAYER("LLC") "|os_runtime_statistic.csv",
     .columns = "hitrate(%)|time(%)",
     .applies = is_fraction,
     .cause = FRACTION},
    {.outputs = "*.db:QOS|*.db:PCIE",
     .columns = "bandwidth|?x*",
     .applies = is_wrapped,
     .cause = WRAP},
    {.outputs = LAYER("PCIe"),
     .columns = "tx|rx",
     .applies = is_wrapped_in_megabytes,
     .cause = WRAP},
    {.outputs = "hccs.csv", .columns = "max|min|average", .cause = LAST_INTERVAL},
    {.outputs = "*:HCCS", .scope = ONLY_OURS, .applies = is_our_last, .cause = LAST_INTERVAL},
    {.outputs = "nic.csv|roce.csv",
     .columns = "timestamp(us)|bandwidth*|?x*",
     .reach = INT64_MAX,
     .cause =
         "CANN takes nanoseconds as seconds and Mbit/s as MB/s, and misplaces the row in time"},
    {.outputs = LAYER("Network Usage") "|*.db:HOST_NETWORK_USAGE",
     .columns = "usage*",
     .cause = "CANN divides by the speed of whichever card is listed last"},
    {.outputs = CPU_USE,
     .columns = "*(%)",
     .cause = "CANN gives the use since boot, not during the capture"},
    {.outputs = "process_cpu_usage.csv|process_mem.csv",
     .columns = "name",
     .applies = lacks_colon,
     .cause = "CANN drops the colon from a name"},
    {.outputs = "*.db:OSRT_API|" LAYER("OS Runtime API"),
     .scope = ONLY_OURS,
     .applies = is_our_first,
     .cause = "CANN rounds the first call to before the start, and drops it"},
    {.outputs = "dp.csv",
     .columns = "timestamp(us)",
     .reach = INT64_MAX,
     .cause = "CANN takes a device tick as nanoseconds"},
    {.outputs = "*.db:SAMPLE_PMU_TIMELINE|" LAYER("AI Core Utilization"),
     .columns = "usage|freq|utilization*",
     .applies = is_our_first,
     .cause = "CANN takes the first interval as 1 ns or 1 s, not as the sampling interval"},
    {.outputs = "*.db:NETDEV_STATS",
     .columns = "mac*|roce*|nic*",
     .applies = is_zero_for_unknown,
     .cause = "CANN gives a growth of 0 to a total that was reset"},
    {.outputs = "*.db:CCU|" LAYER("CCU"),
     .scope = ONLY_OURS,
     .applies = has_kin,
     .cause = "CANN keeps only one run of an instruction that the CCU ran several times"},
    {.outputs = "ccu_mission.csv",
     .columns = "instructionstarttime*",
     .applies = ours_is_absent,
     .reach = INT64_MAX,
     .cause = "CANN dates a wait's missing loop at the counter's 0"},
    {.outputs = "*.db:DPU_TASK|" LAYER("CANN"),
     .columns = "*durationestimated*",
     .applies = is_bits_of_double,
     .cause = "CANN reads the bits of a DPU's estimate as an integer"},
    {.outputs = "*.db:DPU_TASK|" LAYER("CANN"),
     .columns = "*srcrank|*dstrank",
     .applies = is_low_half,
     .cause = "CANN keeps 16 bits of a DPU's rank"},
    {0},
};
