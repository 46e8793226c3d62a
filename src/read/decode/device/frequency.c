/* lpmFreqConv.data and lpmInfoConv.data: changes of the AI Core's frequency, and of voltages. */
#include "base/sort.h"
#include "read/decode/sampling.h"

enum { RECORD_BYTES = 888, MOST_ENTRIES = 55 };
enum { MHZ, CORE_MILLIVOLTS, BUS_MILLIVOLTS, QUANTITIES };

static const struct sampled_kind VOLTAGE = SAMPLED_KIND("voltage", {"voltage", "mV"});

static void read_changes(struct decoding *decoding, struct cursor in)
{
    uint32_t entries = read_u32(&in), quantity = read_u32(&in);
    if (entries > MOST_ENTRIES) {
        skip_damaged(decoding, "junk in place of a record");
        return;
    }
    if (quantity >= QUANTITIES) {
        skip_unknown_type(decoding);
        return;
    }
    level_list *changes =
        quantity == MHZ ? &decoding->device->frequencies : (level_list *)decoding->state + quantity;
    while (entries--) {
        /* A ring that may reach back to the device's boot, so these times never end a capture. */
        instant time = clock_instant(&decoding->folder->device_counter, read_u64(&in));
        uint32_t value = read_u32(&in);
        skip_bytes(&in, 4); /* reserved */
        if (time == NO_INSTANT) {
            skip_damaged(decoding, "a record has an impossible time");
            return;
        }
        array_push(changes, (struct level_change){time, value});
    }
}

DEFINE_ORDER(change_before, struct level_change, a->time < b->time)

/* The vendor repeats a level every millisecond; past a minute of that, only changes follow. */
static void sample_voltage(struct decoding *decoding, const char *name, level_list *changes)
{
    enum { REPEAT_NS = 1000000, MOST_REPEATS = 60000 };
    struct data_channel channel = {UNNUMBERED, name};
    unsigned count = 0;
    instant start = decoding->folder->device_counter.anchor, end = decoding->folder->span.end;
    instant shown = decoding->folder->span.start, latest = NO_INSTANT;
    array_sort(changes, change_before);
    array_each (change, changes) {
        instant next = change == array_last(changes) ? end : change[1].time,
                time = MAX(change->time, start);
        if (next <= MAX(start, shown) && next != NO_INSTANT)
            continue;
        if (time < shown)
            time += (shown - time + REPEAT_NS - 1) / REPEAT_NS * REPEAT_NS;
        do
            keep_sample(decoding, &VOLTAGE, latest = time, channel, &(double){change->value});
        while (++count < MOST_REPEATS && (time += REPEAT_NS) < next);
    }
    if (count && end > latest)
        keep_sample(decoding, &VOLTAGE, end, channel, &(double){array_last(changes)->value});
}

static void finish(struct decoding *decoding)
{
    level_list *changes = decoding->state;
    sample_voltage(decoding, "ai_core", &changes[CORE_MILLIVOLTS]);
    sample_voltage(decoding, "bus", &changes[BUS_MILLIVOLTS]);
}

const struct kind FREQUENCIES = {.stems = {"lpmFreqConv.data", "lpmInfoConv.data"},
                                 .sides = ON_DEVICE,
                                 .loss =
                                     "frequency changes are missing, so core times may be wrong",
                                 .format = PLAIN_RECORDS(RECORD_BYTES),
                                 .read_record = read_changes,
                                 .finish = finish,
                                 .state_bytes = QUANTITIES * sizeof(level_list)};
