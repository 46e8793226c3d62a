/* lpmFreqConv.data and lpmInfoConv.data: changes of the AI Core's frequency. */
#include "decode/kinds.h"

enum { RECORD_BYTES = 888, MOST_ENTRIES = 55, QUANTITY_MHZ = 0 };

static void read_changes(struct decoding *decoding, struct cursor in)
{
    uint32_t entries = read_u32(&in), quantity = read_u32(&in);
    if (entries > MOST_ENTRIES) {
        skip_damaged(decoding, "junk in place of a record");
        return;
    }
    if (quantity != QUANTITY_MHZ)
        return;
    while (entries--) {
        /* A ring that may reach back to the card's boot, so these times never end a capture. */
        instant time = clock_instant(&decoding->folder->device_counter, read_u64(&in));
        uint32_t value = read_u32(&in);
        skip_bytes(&in, 4);
        if (time == NO_INSTANT) {
            skip_damaged(decoding, "a record has an impossible time");
            return;
        }
        array_push(&decoding->device->frequencies, (struct level_change){time, value});
    }
}

const struct kind FREQUENCIES = {{"lpmFreqConv.data", "lpmInfoConv.data"},
                                 ON_DEVICE,
                                 "frequency changes are missing, so core times may be wrong",
                                 {RECORD_BYTES, NULL},
                                 .read_record = read_changes};
