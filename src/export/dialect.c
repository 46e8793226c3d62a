#include "export/dialect.h"

const struct dialect *dialect_of(const struct chip *chip)
{
    static const struct dialect DIALECTS[] = {
        [DIALECT_CPP] = {.task_time_names_kernels = true,
                         .full_overlap_layer = true,
                         .overlap_sort_index = 31},
        [DIALECT_PYTHON] = {.api_statistic_names_device = true,
                            .flow_per_task = true,
                            .overlap_sort_index = 20},
    };
    return &DIALECTS[chip->dialect];
}
