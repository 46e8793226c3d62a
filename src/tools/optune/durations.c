#include "tools/optune/durations.h"

bool is_tuning_input(const char *path)
{
    diagnostic_list ignored = {0};
    return find_operator_files(path, 1, &ignored).count > 0;
}

operator_duration_list read_operator_durations(const char *path, diagnostic_list *diagnostics)
{
    struct tuning tuning = read_tuning(path, READ_DURATION);
    operator_duration_list durations = {0};
    array_each (op, &tuning.operators)
        array_push(&durations, (struct operator_duration){(*op)->name, (*op)->files.path,
                                                          (*op)->soc, (*op)->duration_us});
    diagnostics_append(diagnostics, &tuning.diagnostics);
    return durations;
}
