/* The CSVs that sum durations by name. */
#include "analyze/statistics.h"
#include "export/csv/csv.h"

static void plan_operators(const struct exporter *exporter, document_list *documents)
{
    add_csv_table(exporter, documents, operator_statistics(exporter->profile));
}

static void plan_calls(const struct exporter *exporter, document_list *documents)
{
    const struct setup *setup = &exporter->profile->setup;
    const char *owner = exporter->dialect.api_statistic_names_device && setup->devices.count
                            ? format_text("%u", setup->devices.at[0].id)
                            : "host";
    add_csv_table(exporter, documents, api_statistics(exporter->profile, owner));
}

static void plan_collectives(const struct exporter *exporter, document_list *documents)
{
    add_csv_table(exporter, documents, communication_statistics(exporter->profile));
}

static void plan_os_calls(const struct exporter *exporter, document_list *documents)
{
    add_csv_table(exporter, documents, os_call_statistics(exporter->profile));
}

const struct text_output OP_STATISTIC = {
    "op_statistic", plan_operators,
    "no kernel with an operator type was recorded; level 0 records names only"};
const struct text_output API_STATISTIC = {"api_statistic", plan_calls, "no API call was recorded"};
const struct text_output COMMUNICATION_STATISTIC = {
    "communication_statistic", plan_collectives,
    "no collective with an operator type was recorded"};
const struct text_output OS_RUNTIME_STATISTIC = {"os_runtime_statistic", plan_os_calls, NULL};
