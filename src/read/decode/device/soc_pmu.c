/* socpmu.data: eight counters a task, from one of three units outside the cores. */
#include "read/decode/device/stars.h"
#include "read/decode/kinds.h"

enum { PMU_BYTES = 80, PMU_EVENTS = 8, OF_CACHE = 1, OF_TRANSLATION = 2, OF_PAGE_FAULTS = 4 };

static void read_counters(struct decoding *decoding, struct cursor in)
{
    struct device_records *device = decoding->device;
    struct event_reading reading = {.id.context = NO_CONTEXT};
    unsigned unit;
    if (decoding->setup->chip->task_log == LOG_STARS_WIDE) {
        skip_bytes(&in, 6); /* reserved */
        unit = read_u16(&in);
        skip_bytes(&in, 2); /* task_type */
        reading.id.stream = read_u16(&in);
        reading.id.task = read_u32(&in);
    } else {
        skip_bytes(&in, 10); /* reserved (8), task_type */
        reading.id = read_id(decoding, &in);
        unit = read_u16(&in);
    }
    uint64_t all_bits = 0;
    for (size_t i = 0; i < PMU_EVENTS; i++)
        all_bits |= reading.events[i] = read_u64(&in);
    if (all_bits >> 56 || !unit) /* as in l2_cache.data */
        skip_damaged(decoding, "junk in place of a record");
    else if (unit == OF_CACHE)
        array_push(&device->soc_l2_readings, reading);
    else if (unit == OF_TRANSLATION)
        array_push(&device->tlb_readings, reading);
    else if (unit == OF_PAGE_FAULTS)
        array_push(&device->fault_readings, reading);
    else
        skip_unknown_type(decoding);
}

const struct kind SOC_PMU = {.stems = {"socpmu.data"},
                             .sides = ON_DEVICE,
                             .loss = "rows of soc_pmu, page_fault or l2_cache are missing",
                             .format = PLAIN_RECORDS(PMU_BYTES),
                             .read_record = read_counters};
