#include "read/import/foreign.h"

#include <string.h>

#include "base/texts.h"

static bool holds(struct bytes head, const char *text)
{
    return memmem(head.at, head.size, text, strlen(text));
}

const char *foreign_kind(struct bytes head)
{
    if (holds(head, "\"deviceProperties\"") && holds(head, "\"computeMajor\""))
        return "seems to be a PyTorch profiler's trace of a GPU, not of an Ascend NPU";
    if (holds(head, "\"traceEvents\"") && holds(head, "\"External id\""))
        return "seems to be a trace of PyTorch's own profiler, not of an Ascend NPU";
    if (holds(head, "\"base_time_us\""))
        return "seems to be a timeline that was converted for Perfetto; use the one that it was "
               "made from";
    if (holds(head, "Input Shapes") && holds(head, "Duration(us)") && !holds(head, "Name"))
        return "seems to be a table of averages by shape, made from kernel_details.csv: it names "
               "no kernel";
    if (holds(head, "Core Type") && holds(head, "Total Time(us)"))
        return "seems to be an op_statistic.csv, which has only totals; use the op_summary.csv or "
               "kernel_details.csv of its run";
    if (starts_with(head.at, "\xD0\xCF\x11\xE0"))
        return "seems to be a workbook; save it as CSV";
    return NULL;
}
