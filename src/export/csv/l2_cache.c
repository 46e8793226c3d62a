/* l2_cache: the hit and victim rates of each task. */
#include "export/csv/csv.h"
#include "export/csv/optional.h"

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct profile *profile = exporter->profile;
    struct table *table =
        table_create("l2_cache", "Device_id,Stream Id,Task Id,Hit Rate,Victim Rate,Op Name");
    array_each (device, &profile->devices) {
        array_each (result, &device->l2_results) {
            add_task_ids(table, device, result->id);
            add_real(table, result->hit_rate, 6);
            add_real(table, result->victim_rate, 6);
            add_text(table, profile_text(profile, result->name));
        }
    }
    add_csv_table(exporter, documents, table);
}

const struct text_output L2_CACHE_RATES = {"l2_cache", plan, "no L2 cache counters were recorded"};
