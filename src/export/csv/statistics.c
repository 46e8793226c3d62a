/* The CSVs that sum durations by name. */
#include "analyze/statistics.h"
#include "export/csv/csv.h"

#define SHARE_COLUMNS "Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us),Ratio(%)"

static void add_percent(struct table *table, double part, double whole)
{
    add_real(table, whole > 0 ? 100 * part / whole : 0, 3);
}

static void add_shares(struct table *table, const struct profile *profile,
                       const struct device *device, struct statistics all, bool has_class)
{
    array_each (row, &all.rows) {
        add_integer(table, device->setup->id);
        add_text(table, profile_text(profile, row->name));
        if (has_class)
            add_text(table, profile_text(profile, row->class));
        add_integer(table, row->count);
        add_real(table, row->total, 3);
        add_real(table, row->least, 3);
        add_real(table, row->total / (double)row->count, 3);
        add_real(table, row->most, 3);
        add_percent(table, row->total, all.total);
    }
}

static void plan_operators(const struct exporter *exporter, document_list *documents)
{
    const struct profile *profile = exporter->profile;
    struct table *table =
        table_create(OP_STATISTIC.kind, "Device_id,OP Type,Core Type," SHARE_COLUMNS);
    array_each (device, &profile->devices)
        add_shares(table, profile, device, operator_statistics(profile, device), true);
    add_csv_table(exporter, documents, table);
}

static void plan_collectives(const struct exporter *exporter, document_list *documents)
{
    struct table *table =
        table_create(COMMUNICATION_STATISTIC.kind, "Device_id,OP Type," SHARE_COLUMNS);
    array_each (device, &exporter->profile->devices)
        add_shares(table, exporter->profile, device, collective_statistics(device), false);
    add_csv_table(exporter, documents, table);
}

static void plan_calls(const struct exporter *exporter, document_list *documents)
{
    const struct setup *setup = &exporter->profile->setup;
    const char *owner = exporter->dialect.api_statistic_names_device && setup->devices.count
                            ? format_text("%u", setup->devices.at[0].id)
                            : "host";
    struct table *table =
        table_create(API_STATISTIC.kind,
                     "Device_id,Level,API Name,Time(us),Count,Avg(us),Min(us),Max(us),Variance");
    struct statistics all = call_statistics(exporter->profile);
    array_each (row, &all.rows) {
        add_text(table, owner);
        add_text(table, term_or_number(API_LEVELS, row->class));
        add_text(table, profile_text(exporter->profile, row->name));
        add_real(table, row->total, 3);
        add_integer(table, row->count);
        add_real(table, row->total / (double)row->count, 3);
        add_real(table, row->least, 3);
        add_real(table, row->most, 3);
        add_real(table, statistic_variance(row), 3);
    }
    add_csv_table(exporter, documents, table);
}

static void plan_os_calls(const struct exporter *exporter, document_list *documents)
{
    struct table *table = table_create(
        OS_RUNTIME_STATISTIC.kind,
        "Device_id,Process ID,Thread ID,Name,Time(%),Time(us),Count,Avg(us),Max(us),Min(us)");
    struct statistics all = os_call_statistics(exporter->profile);
    array_each (row, &all.rows) {
        add_text(table, "host");
        add_integer(table, exporter->profile->setup.pid);
        add_integer(table, row->class);
        add_text(table, profile_text(exporter->profile, row->name));
        add_percent(table, row->total, all.total);
        add_real(table, row->total, 3);
        add_integer(table, row->count);
        add_real(table, row->total / (double)row->count, 3);
        add_real(table, row->most, 3);
        add_real(table, row->least, 3);
    }
    add_csv_table(exporter, documents, table);
}

const struct text_output OP_STATISTIC = {
    "op_statistic", plan_operators,
    "no kernel with an operator type was recorded; level 0 records names only"};
const struct text_output API_STATISTIC = {"api_statistic", plan_calls, "no API call was recorded"};
const struct text_output COMMUNICATION_STATISTIC = {
    "communication_statistic", plan_collectives,
    "no collective with an operator type was recorded"};
const struct text_output OS_RUNTIME_STATISTIC = {"os_runtime_statistic", plan_os_calls, NULL};
