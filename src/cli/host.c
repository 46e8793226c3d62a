/* msprof-parse host TRACE */
#include <math.h>

#include "base/number.h"
#include "cli/answering.h"
#include "pipeline/host.h"

enum { ROWS_ON_SCREEN = 10 };

static struct option_spec limit_option(const char *usage, const char *help, double *limit)
{
    return (struct option_spec){usage, format_text("%s (default %g)", help, *limit), .real = limit};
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

static enum exit_code run(struct invocation *call)
{
    struct presentation presentation = {.top = ROWS_ON_SCREEN};
    struct host_options options = default_host_options();
    struct trace_alignment alignment = {0};
    const char *capture = NULL, *clock_offset = NULL, *pid_map = NULL;
    double *limits = options.limits.most;
    uint64_t gaps = 0;
    bool fail = false;
    const struct option_spec specs[] = {
        PRESENTATION_OPTIONS(&presentation),
        limit_option("--max-wait=PERCENT", "of the trace spent waiting for a CPU",
                     &limits[BOTTLENECK_CPU_WAIT]),
        limit_option("--max-latency=US", "mean time from wake-up to running",
                     &limits[BOTTLENECK_LATENCY]),
        limit_option("--max-switches=N", "context switches a second", &limits[BOTTLENECK_SWITCHES]),
        limit_option("--max-migrations=N", "migrations a second", &limits[BOTTLENECK_MIGRATIONS]),
        limit_option("--max-irq=PERCENT", "of the trace taken by interrupts",
                     &limits[BOTTLENECK_INTERRUPTS]),
        {"--fail-on-problem", "exit 4 if a thread is over one of those limits", .is_given = &fail},
        {"--capture=PROF", "explain the device gaps of this capture, or of those below it",
         .given = &capture},
        {"--gaps=N", "explain the N longest (default 10)", .whole = &gaps, .least = 1,
         .most = MOST_STALLS},
        {"--clock-offset=SECONDS", "how far the trace's clock is ahead of mono_raw",
         .given = &clock_offset},
        {"--pid-map=A=B,...", "thread A of the capture is B in the trace, as in a container",
         .given = &pid_map},
        QUIET_OPTION,
        {0}};
    if (!parse_options(call, specs, 1, 1) ||
        (!capture && (gaps || clock_offset || pid_map) &&
         !usage_error(call, "--gaps, --clock-offset and --pid-map need --capture")) ||
        !option_offset(call, clock_offset, &alignment.offset) ||
        !option_pid_map(call, pid_map, &alignment.trace_pid))
        return call->exit_code;
    options.most_gaps = gaps ? (uint32_t)gaps : options.most_gaps;
    return present_answer(call, &presentation,
                          answer_host(&call->inputs, capture, alignment, options, fail));
}

const struct command HOST_COMMAND = {
    .name = "host",
    .operands = "TRACE",
    .purpose = "Find what holds threads back, in an ftrace text (gzipped or not; - is stdin)",
    .run = run};
