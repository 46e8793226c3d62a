#include "export/dialect.h"

struct dialect dialect_of(const struct setup *setup)
{
    static const struct dialect DIALECTS[] = {
        [DIALECT_CPP] = {.copies_have_device_type = true,
                         .full_overlap_layer = true,
                         .communication_sort_index = 16},
        [DIALECT_PYTHON] = {.flow_per_task = true,
                            .numbers_present_layers = true,
                            .communication_sort_index = 17},
    };
    /* With sample-based metrics the Python exporter draws the timeline of every chip. */
    struct dialect dialect = DIALECTS[setup->samples_cores ? DIALECT_PYTHON : setup->chip->dialect];
    dialect.api_statistic_names_device = setup->chip->dialect == DIALECT_PYTHON;
    return dialect;
}
