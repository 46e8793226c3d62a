/* msprof-parse host TRACE */
#include <math.h>

#include "base/number.h"
#include "cli/answering.h"
#include "cli/console.h"
#include "pipeline/host.h"

enum { ROWS_ON_SCREEN = 10 };

static const char *const LIMIT_NAMES[BOTTLENECKS] = {
    [BOTTLENECK_CPU_WAIT] = "max-wait",     [BOTTLENECK_LATENCY] = "max-latency",
    [BOTTLENECK_SWITCHES] = "max-switches", [BOTTLENECK_MIGRATIONS] = "max-migrations",
    [BOTTLENECK_INTERRUPTS] = "max-irq",
};

struct host_flags {
    const char *capture, *gaps, *clock_offset, *pid_map, *fail, *quiet;
    const char *limits[BOTTLENECKS];
};

static struct option_spec limit_option(struct host_flags *given, enum bottleneck kind,
                                       const char *value, const char *help)
{
    return (struct option_spec){LIMIT_NAMES[kind], 0, value,
                                format_text("%s (default %g)", help, default_limits().most[kind]),
                                &given->limits[kind]};
}

static bool option_offset(struct invocation *call, const char *text, int64_t *offset)
{
    double seconds = 0;
    if (text && (!parse_real(text, &seconds) || fabs(seconds) >= LATEST_SECOND))
        return usage_error(call, "--clock-offset takes a number of seconds, not %s", text);
    *offset = llround(seconds * NS_PER_SECOND);
    return true;
}

static bool option_pid_map(struct invocation *call, const char *text, struct map *pids)
{
    name_list pairs = split_list(text, ",");
    array_each (pair, &pairs) {
        const char *rest = *pair;
        uint64_t inside, outside;
        if (!scan_unsigned(&rest, &inside) || *rest != '=' || !parse_unsigned(rest + 1, &outside) ||
            !outside || outside >= PID_LIMIT)
            return usage_error(call, "--pid-map takes pairs such as 12=3456, not %s", *pair);
        map_put(pids, inside, (uint32_t)outside);
    }
    return true;
}

static bool read_options(struct invocation *call, const struct host_flags *given,
                         struct host_options *options, struct trace_alignment *alignment)
{
    uint64_t gaps = options->most_gaps;
    for (enum bottleneck kind = 0; kind < BOTTLENECKS; kind++)
        if (!option_real(call, LIMIT_NAMES[kind], given->limits[kind], &options->limits.most[kind]))
            return false;
    if (!given->capture && (given->gaps || given->clock_offset || given->pid_map))
        return usage_error(call, "--gaps, --clock-offset and --pid-map need --capture");
    if (!option_unsigned(call, "gaps", given->gaps, 1, MOST_STALLS, &gaps))
        return false;
    options->most_gaps = (uint32_t)gaps;
    return option_offset(call, given->clock_offset, &alignment->offset) &&
           option_pid_map(call, given->pid_map, &alignment->trace_pid);
}

static enum exit_code run(int argc, char **argv)
{
    struct host_flags given = {0};
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    const struct option_spec specs[] = {
        PRESENTATION_OPTIONS(&presentation),
        limit_option(&given, BOTTLENECK_CPU_WAIT, "PERCENT",
                     "of the trace spent waiting for a CPU"),
        limit_option(&given, BOTTLENECK_LATENCY, "US", "mean time from wake-up to running"),
        limit_option(&given, BOTTLENECK_SWITCHES, "N", "context switches a second"),
        limit_option(&given, BOTTLENECK_MIGRATIONS, "N", "migrations a second"),
        limit_option(&given, BOTTLENECK_INTERRUPTS, "PERCENT", "of the trace taken by interrupts"),
        {"fail-on-problem", 0, NULL, "exit 4 if a thread is over one of those limits", &given.fail},
        {"capture", 0, "PROF", "explain the device gaps of this capture, or of those below it",
         &given.capture},
        {"gaps", 0, "N", "explain the N longest (default 10)", &given.gaps},
        {"clock-offset", 0, "SECONDS", "how far the trace's clock is ahead of mono_raw",
         &given.clock_offset},
        {"pid-map", 0, "A=B,...", "thread A of the capture is B in the trace, as in a container",
         &given.pid_map},
        QUIET_OPTION(&given.quiet),
        {0}};
    struct invocation call = {.command = &HOST_COMMAND};
    struct host_options options = default_host_options();
    struct trace_alignment alignment = {0};
    if (!parse_options(&call, argc, argv, specs) || !need_operands(&call, 1, 1) ||
        !option_presentation(&call, &presentation) ||
        !read_options(&call, &given, &options, &alignment))
        return call.exit_code;
    be_quiet(given.quiet);
    return present_answer(&call, &presentation,
                          answer_host(&call.inputs, given.capture, alignment, options, given.fail));
}

const struct command HOST_COMMAND = {
    "host", "TRACE", "Find what holds threads back, in an ftrace text (gzipped or not; - is stdin)",
    run};
