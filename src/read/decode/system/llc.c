/* llc.data: eight event counts per bank of the last-level cache, each sampling interval. */
#include "read/decode/sampling.h"

enum { LLC_BYTES = 24, BYTES_PER_ACCESS = 4096 /* the vendor's; a line has 64 */ };
enum { ACCESSES, HITS, REQUESTS };          /* in a bank's `earlier`, for the sample being read */
enum { HIT_RATES, THROUGHPUTS, INTERVALS }; /* in its `values` */

static const struct counter_layer LAYER = {"LLC", 27, .turn = 7};

static bool counts_writes(const struct decoding *decoding)
{
    return setting_is(&decoding->folder->sample, "llc_profiling", "write");
}

static void end_sample(struct decoding *decoding, struct unit *bank)
{
    bool writes = counts_writes(decoding);
    const char *mode = writes ? "Write" : "Read";
    double hit_rate = 100 * round_to(ratio(bank->earlier[HITS], bank->earlier[REQUESTS]), 3);
    double throughput =
        rate_over(bank->earlier[ACCESSES] * BYTES_PER_ACCESS / BYTES_PER_MB, bank->seconds);
    memset(bank->earlier, 0, sizeof bank->earlier);
    bank->values[HIT_RATES] += hit_rate;
    if (!isnan(throughput)) {
        bank->values[THROUGHPUTS] += throughput;
        bank->values[INTERVALS]++;
    }
    plot(curve_named(decoding, &LAYER, "LLC %u %s/Hit Rate", (uint32_t)bank->id, mode),
         bank->last_time, "Hit Rate(%)", hit_rate);
    plot(curve_named(decoding, &LAYER, "LLC %u %s/Throughput", (uint32_t)bank->id, mode),
         bank->last_time, "Throughput(MB/s)", throughput);
    struct table *row = db_row(decoding, "LLC",
                               "deviceId INTEGER, llcId INTEGER, timestampNs INTEGER, hitRate "
                               "REAL, throughput INTEGER, mode INTEGER");
    add_device(row, decoding);
    add_integer(row, (int64_t)bank->id);
    add_instant(row, bank->last_time);
    add_real(row, hit_rate, 1);
    add_whole(row, throughput * BYTES_PER_MB);
    add_text(row, writes ? "write" : "read");
}

/* Writes are counted by the event after that for reads. -1 for an event that is not one. */
static int role_of(uint32_t event)
{
    switch (event) {
    case 0x00:
    case 0x01:
        return ACCESSES;
    case 0x02:
    case 0x03:
    case 0x13:
    case 0x14:
    case 0x22:
    case 0x23:
    case 0x36:
    case 0x37:
        return HITS;
    case 0x20:
    case 0x21:
    case 0x34:
    case 0x35:
        return REQUESTS;
    default:
        return -1;
    }
}

static void add_count(struct decoding *decoding, instant time, uint64_t count, uint32_t event,
                      uint32_t bank_id)
{
    int role = role_of(event);
    if (role < 0) {
        skip_unknown_type(decoding);
        return;
    }
    struct unit *bank = unit_of(decoding, bank_id);
    if (bank->samples && time != bank->last_time)
        end_sample(decoding, bank);
    advance(bank, time);
    bank->earlier[role] += (double)count;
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
    skip_bytes(&in, 4);
    uint32_t count = read_u32(&in), event = read_u32(&in), bank = read_u32(&in);
    instant time;
    if (wall_instant(decoding, read_u64(&in), &time))
        add_count(decoding, time, count, event, bank);
}

static void add_means(struct decoding *decoding, const char *label, struct unit sums)
{
    struct table *row =
        csv_row(decoding, "llc_read_write", "Device_id,Mode,Task,Hit Rate(%),Throughput(MB/s)");
    add_text(row, counts_writes(decoding) ? "write" : "read");
    add_text(row, label);
    add_real(row, sums.values[HIT_RATES] / (double)sums.samples, 3);
    add_real(row, ratio(sums.values[THROUGHPUTS], sums.values[INTERVALS]), 3);
}

static void summarise(struct decoding *decoding)
{
    array_each (bank, &decoding->units)
        end_sample(decoding, bank);
    if (decoding->units.count)
        add_means(decoding, "Average", sum_of_units(decoding));
    array_each (bank, &decoding->units)
        add_means(decoding, format_text("%u", (uint32_t)bank->id), *bank);
}

const struct kind LLC = {
    {"llc.data"}, ON_DEVICE,           "LLC samples are missing", PLAIN_RECORDS(LLC_BYTES),
    read_count,   .finish = summarise, .applies = has_version_1,  .csvs = "llc_read_write"};
const struct kind LLC_2 = {
    {"llc.data"}, ON_DEVICE,           "LLC samples are missing", PLAIN_RECORDS(LLC_BYTES),
    read_count_2, .finish = summarise, .applies = has_version_2};
