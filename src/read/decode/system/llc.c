/* llc.data: eight event counts per bank of the last-level cache, each sampling interval. */
#include "read/decode/sampling.h"

enum { LLC_BYTES = 24, BYTES_PER_ACCESS = 4096 /* the vendor's; a line has 64 */ };
enum { ACCESSES, HITS, REQUESTS }; /* in a bank's values, for the sample being read */

static const struct sampled_kind SAMPLES =
    SAMPLED_KIND("llc", {"hit_rate", "%"}, {"throughput", "B/s"});

static void end_sample(struct decoding *decoding, struct meter *bank)
{
    bool writes = setting_is(&decoding->folder->sample, "llc_profiling", "write");
    keep_sample(decoding, &SAMPLES, bank->last_time,
                (struct data_channel){(int64_t)bank->id, writes ? "write" : "read"},
                (double[]){100 * round_to(ratio(bank->values[HITS], bank->values[REQUESTS]), 3),
                           rate_over(bank->values[ACCESSES] * BYTES_PER_ACCESS, bank->seconds)});
    memset(bank->values, 0, sizeof bank->values);
}

/* Writes are counted by the event after that for reads. -1 for an event that is not one. */
static int role_of(uint32_t event)
{
    static const struct {
        uint32_t reading_event;
        int role;
    } ROLES[] = {{0x00, ACCESSES}, {0x02, HITS},     {0x13, HITS},    {0x22, HITS},
                 {0x36, HITS},     {0x20, REQUESTS}, {0x34, REQUESTS}};
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        if (event == ROLES[i].reading_event || event == ROLES[i].reading_event + 1)
            return ROLES[i].role;
    return -1;
}

static void add_count(struct decoding *decoding, instant time, uint64_t count, uint32_t event,
                      uint32_t bank_id)
{
    int role = role_of(event);
    if (role < 0) {
        skip_unknown_type(decoding);
        return;
    }
    struct meter *bank = meter_of(decoding, bank_id);
    if (bank->samples && time != bank->last_time)
        end_sample(decoding, bank);
    advance(bank, time);
    bank->values[role] += (double)count;
}

static void read_count(struct decoding *decoding, struct cursor in)
{
    uint64_t microseconds = read_u64(&in), count = read_u64(&in);
    uint32_t event = read_u32(&in), bank = read_u32(&in);
    instant time;
    if (relative_instant(decoding, microseconds, &time))
        add_count(decoding, time, count, event, bank);
}

static void read_count_2(struct decoding *decoding, struct cursor in)
{
    skip_bytes(&in, 4); /* reserved */
    uint32_t count = read_u32(&in), event = read_u32(&in), bank = read_u32(&in);
    instant time;
    if (wall_instant(decoding, read_u64(&in), &time))
        add_count(decoding, time, count, event, bank);
}

static void finish(struct decoding *decoding)
{
    array_each (bank, &decoding->meters)
        end_sample(decoding, bank);
}

const struct kind LLC = {SAMPLES_OF("LLC", ON_DEVICE, "llc.data"),
                         .format = PLAIN_RECORDS(LLC_BYTES), .read_record = read_count,
                         .finish = finish, .applies = has_version_1};
const struct kind LLC_2 = {SAMPLES_OF("LLC", ON_DEVICE, "llc.data"),
                           .format = PLAIN_RECORDS(LLC_BYTES), .read_record = read_count_2,
                           .finish = finish, .applies = has_version_2};
