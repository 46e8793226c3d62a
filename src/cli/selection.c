#include "cli/selection.h"

#include <ctype.h>

#include <stdlib.h>

#include "base/number.h"
#include "base/texts.h"
#include "io/encoding.h"

static bool set_window(struct invocation *call, enum window_kind kind, const char *option,
                       const char *text)
{
    if (call->inputs.window.kind != WINDOW_NONE)
        return usage_error(call, "only one of --step, --time and --range can be given");
    call->inputs.window = (struct window_request){kind, .text = format_text("%s %s", option, text)};
    return true;
}

bool option_range(struct invocation *call, const char *text)
{
    if (!text || !set_window(call, WINDOW_RANGE, "--range", text))
        return !text;
    call->inputs.window.range = text;
    return true;
}

bool option_steps(struct invocation *call, const char *text)
{
    struct window_request *window = &call->inputs.window;
    const char *rest = text;
    if (!text || !set_window(call, WINDOW_STEPS, "--step", text))
        return !text;
    bool valid = scan_unsigned(&rest, &window->first_step);
    window->last_step = window->first_step;
    if (valid && *rest)
        valid = *rest == '-' && parse_unsigned(rest + 1, &window->last_step);
    return (valid && window->first_step <= window->last_step) ||
           usage_error(call, "--step takes a number or a range such as 3-5, not %s", text);
}

/* Digit by digit, since a double cannot hold a time copied from an output. */
static bool parse_time(const char *text, instant *time)
{
    static const struct {
        const char *name;
        int64_t nanoseconds;
    } UNITS[] = {
        {"ns", 1}, {"us", NS_PER_US}, {"", NS_PER_US}, {"ms", 1000000}, {"s", NS_PER_SECOND}};
    const char *unit = text + strspn(text, "0123456789.");
    uint64_t whole;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        int64_t scale = UNITS[i].nanoseconds;
        if (!same_text(unit, UNITS[i].name))
            continue;
        if (!scan_unsigned(&text, &whole) || whole > (uint64_t)(INT64_MAX / 2 / scale))
            return false;
        *time = (int64_t)whole * scale;
        for (text += *text == '.'; isdigit((unsigned char)*text); text++)
            *time += (*text - '0') * (scale /= 10);
        return text == unit;
    }
    return false;
}

/* Pages show 25,781.85. A comma is taken for that only before three digits, and where a decimal
 * point or a second comma in one number shows that it is not itself the decimal mark. */
static char *without_separators(const char *text)
{
    char *plain = format_text("%s", text), *out = plain;
    size_t digits = 0, commas = 0;
    bool is_grouped = false, in_fraction = false;
    for (const char *at = text; *at; at++) {
        if (*at == ',') {
            if (in_fraction || !digits || digits > 3 || strspn(at + 1, "0123456789") != 3)
                return format_text("%s", text);
            is_grouped |= commas++ || at[4] == '.';
        } else {
            *out++ = *at;
        }
        digits = isdigit((unsigned char)*at) ? digits + 1 : 0;
        in_fraction = *at == '.' || (in_fraction && digits);
        commas = *at == '-' ? 0 : commas;
    }
    *out = '\0';
    return is_grouped ? plain : format_text("%s", text);
}

bool option_time(struct invocation *call, const char *text)
{
    if (!text || !set_window(call, WINDOW_TIME, "--time", text))
        return !text;
    char *to = without_separators(text);
    bool has_comma = strchr(to, ',');
    const char *from = strsep(&to, "-");
    struct interval *time = &call->inputs.window.time;
    *time = (struct interval){0, INT64_MAX / 2};
    bool valid = to && (*from || *to) && (!*to || parse_time(to, &time->end));
    if (valid && *from) /* as in 2-3ms, one unit serves both */
        valid = parse_time(isdigit((unsigned char)from[strlen(from) - 1])
                               ? format_text("%s%s", from, to + strspn(to, "0123456789."))
                               : from,
                           &time->start);
    return (valid && time->start < time->end) ||
           usage_error(call, "--time takes FROM-TO in s, ms, us (the default) or ns, not %s%s",
                       text,
                       has_comma ? "; a comma could be a decimal mark, so write 1500 or 1.5" : "");
}

/* `absent` unless the variable holds a number. */
static uint64_t variable(const char *name, uint64_t absent)
{
    const char *text = getenv(name);
    uint64_t value;
    return text && parse_unsigned(text, &value) && value <= UINT32_MAX ? value : absent;
}

/* A launcher inside a batch job knows best. Each member of a job array has a share, which the
 * tasks that it launches divide again. */
static bool shard_from_scheduler(struct inputs *inputs)
{
    static const char *const LAUNCHERS[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
                                               {"SLURM_PROCID", "SLURM_NTASKS"}};
    /* A batch script has the last two as well, but runs only once. */
    bool is_batch_script =
        getenv("SLURM_JOB_ID") && getenv("SLURM_NODEID") && !getenv("SLURM_STEP_ID");
    uint64_t index = 0, count = 0;
    for (size_t i = 0; i < COUNT_OF(LAUNCHERS) - is_batch_script && !count; i++) {
        index = variable(LAUNCHERS[i][0], UINT64_MAX);
        count = index == UINT64_MAX ? 0 : variable(LAUNCHERS[i][1], 0);
    }
    uint64_t members = variable("SLURM_ARRAY_TASK_COUNT", 0);
    if (members) {
        uint64_t member =
            (variable("SLURM_ARRAY_TASK_ID", 0) - variable("SLURM_ARRAY_TASK_MIN", 0)) /
            MAX(variable("SLURM_ARRAY_TASK_STEP", 1), 1);
        index = count ? member * count + index : member;
        count = members * MAX(count, 1);
    }
    inputs->shard_index = index;
    inputs->shard_count = count;
    return index < count;
}

bool option_shard(struct invocation *call, const char *text)
{
    struct inputs *inputs = &call->inputs;
    const char *rest = text;
    if (!text)
        return true;
    if (same_text(rest, "auto"))
        return shard_from_scheduler(inputs) ||
               usage_error(
                   call,
                   "--shard auto needs srun, mpirun or a Slurm job array; elsewhere, give I/N");
    return (scan_unsigned(&rest, &inputs->shard_index) && *rest == '/' &&
            parse_unsigned(rest + 1, &inputs->shard_count) &&
            inputs->shard_index < inputs->shard_count) ||
           usage_error(call, "--shard takes auto, or I/N with I from 0 to N-1, not %s", text);
}

bool option_encoding(struct invocation *call, const char *name)
{
    call->inputs.encoding = name;
    return !name || is_known_encoding(name) ||
           usage_error(call, "--encoding takes a name that iconv --list shows, not %s", name);
}
