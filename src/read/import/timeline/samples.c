/* A timeline's counters. Each layer and key becomes a series, with a channel for each curve. */
#include "base/sort.h"
#include "read/import/timeline/drawing.h"

enum { MOST_SERIES = 1000 };

/* A key is such as "Read(MB/s)", or only "KB" or "value". */
static const struct sampled_kind *kind_of_curves(const char *layer, const char *key)
{
    const char *unit = strchr(key, '(');
    struct quantity quantity = {key, ""};
    if (unit)
        quantity = (struct quantity){format_text("%.*s", (int)(unit - key), key),
                                     format_text("%.*s", (int)strcspn(unit + 1, ")"), unit + 1)};
    else if (same_text(key, "KB"))
        quantity = (struct quantity){"used", key};
    return lasting((struct sampled_kind){format_text("%s layer", layer),
                                         memory_copy(&quantity, 1, sizeof quantity), 1});
}

void settle_samples(struct drawing *drawing)
{
    struct profile *profile = drawing->builder->profile;
    struct map series_of_key = {0};
    uint64_t left_out = 0;
    array_each (sample, &drawing->samples) {
        const struct drawn_process *process = process_of(drawing, sample->thread);
        const char *curve = drawn_text(drawing, sample->curve);
        struct device *device = process->is_host ? NULL : device_of(drawing, sample->thread);
        if (same_text(curve, "AI Core Freq")) {
            device = device_of(drawing, sample->thread);
            array_push(&device->frequencies,
                       (struct level_change){sample->time,
                                             (uint32_t)MIN(MAX(sample->value, 0), UINT32_MAX)});
            continue;
        }
        uint64_t key = pair_key(array_index(&drawing->processes, process), sample->key);
        if (series_of_key.count == MOST_SERIES && map_get(&series_of_key, key) == NO_INDEX) {
            left_out++;
            continue;
        }
        struct series *series =
            map_element(&series_of_key, key, &profile->series,
                        (struct series){.kind = kind_of_curves(drawn_text(drawing, process->name),
                                                               drawn_text(drawing, sample->key)),
                                        .setup = &profile->setup});
        if (device && !series->device) /* devices move until the profile is finished */
            series->device =
                lasting(profile->setup.devices.at[array_index(&profile->devices, device)]);
        add_point(series, sample->time, (struct data_channel){UNNUMBERED, curve}, &sample->value);
    }
    diagnose_count(&profile->diagnostics, SEVERITY_NOTE, drawing->builder->file, left_out,
                   "a counter is past the limit of 1,000 kinds, and is left out");
    map_release(&series_of_key);
}
