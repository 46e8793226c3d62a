/* stars_soc_profile.data: four types of sample that the STARS scheduler takes. */
#include "read/decode/device/stars.h"
#include "read/decode/sampling.h"

enum { SAMPLE_BYTES = 64, SIO = 0x19, ACCELERATOR = 0x1A, CHIP_TRANSFER = 0x1B, SOC_LEVELS = 0x1C };

struct sample {
    instant time;
    unsigned unit, unit_type;
    struct cursor payload;
};

/* The curve has the highest level of any accelerator. */
static void plot_highest(struct curve *curve, instant time, double level)
{
    struct curve_point *last = curve->points.count ? array_last(&curve->points) : NULL;
    if (last && last->time == time)
        last->values[0] = MAX(last->values[0], level);
    else
        plot(curve, time, "value", level);
}

static void read_accelerator(struct decoding *decoding, struct sample *sample)
{
    static const struct counter_layer LAYER = {"Acc PMU", 19, .turn = 11};
    static const char *const NAMES[] = {"write_bandwidth", "read_bandwidth", "write_ost",
                                        "read_ost"};
    double levels[COUNT_OF(NAMES)];
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        levels[i] = (double)read_u64(&sample->payload);
        plot_highest(curve_named(decoding, &LAYER, "%s", NAMES[i]), sample->time, levels[i]);
    }
    struct table *row =
        db_row(decoding, "ACC_PMU",
               "accId INTEGER, readBwLevel INTEGER, writeBwLevel INTEGER, readOstLevel INTEGER, "
               "writeOstLevel INTEGER, timestampNs NUMERIC, deviceId INTEGER");
    add_integer(row, sample->unit);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        add_whole(row, levels[i ^ 1]);
    add_instant(row, sample->time);
    add_device(row, decoding);
}

static void read_levels(struct decoding *decoding, struct sample *sample)
{
    static const struct counter_layer LAYER = {"Stars Soc Info", 25, .turn = 9};
    static const char *const NAMES[] = {"L2 Buffer Bw Level", "Mata Bw Level"};
    unsigned bits = read_u16(&sample->payload), levels[] = {bits & 7, bits >> 3 & 0xFF};
    struct table *row = db_row(
        decoding, "SOC_BANDWIDTH_LEVEL",
        "l2BufferBwLevel INTEGER, mataBwLevel INTEGER, timestampNs NUMERIC, deviceId INTEGER");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        plot(curve_named(decoding, &LAYER, "%s", NAMES[i]), sample->time, NAMES[i], levels[i]);
        add_integer(row, levels[i]);
    }
    add_instant(row, sample->time);
    add_device(row, decoding);
}

static void read_transfer(struct decoding *decoding, struct sample *sample)
{
    enum { PA_LINK = 0x3F, PA_THREAD = 111111, PCIE_THREAD = 100010 };
    static const struct counter_layer LAYER = {"Stars Chip Trans", 26, .turn = 10};
    static const char *const NAMES[][2] = {{"PCIE Write Bandwidth", "PCIE Read Bandwidth"},
                                           {"PA Link Rx", "PA Link Tx"}};
    bool is_link = sample->unit_type == PA_LINK;
    for (size_t i = 0; i < 2; i++) {
        struct curve *curve = curve_named(decoding, &LAYER, "%s", NAMES[is_link][i]);
        curve->thread = is_link ? PA_THREAD : PCIE_THREAD;
        plot(curve, sample->time, NAMES[is_link][i], (double)read_u64(&sample->payload));
        plot(curve, sample->time, is_link ? "PA Link ID" : "PCIE ID", sample->unit);
    }
}

static void read_sio(struct decoding *decoding, struct sample *sample)
{
    static const struct counter_layer LAYER = {"SIO", 28, .turn = 13};
    static const char *const NAMES[] = {"req_rx", "rsp_rx", "snp_rx", "dat_rx",
                                        "req_tx", "rsp_tx", "snp_tx", "dat_tx"};
    struct unit *die = unit_of(decoding, sample->unit);
    double seconds = advance(die, sample->time);
    if (!die->name)
        die->name = format_text("die %u", sample->unit);
    if (seconds == 0)
        return;
    struct table *row = db_row(
        decoding, "SIO",
        "deviceId NUMERIC, name NUMERIC, timestampNs NUMERIC, rxReq NUMERIC, rxRsp NUMERIC, rxSnp "
        "NUMERIC, rxDat NUMERIC, txReq NUMERIC, txRsp NUMERIC, txSnp NUMERIC, txDat NUMERIC");
    add_device(row, decoding);
    add_text(row, die->name);
    add_instant(row, sample->time);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        double rate = read_u32(&sample->payload) / seconds;
        add_real(row, rate, 3);
        plot(curve_named(decoding, &LAYER, "%s", NAMES[i]), sample->time, die->name,
             rate / BYTES_PER_MB);
    }
}

static void read_sample(struct decoding *decoding, struct cursor in)
{
    static void (*const READERS[])(struct decoding *, struct sample *) = {
        read_sio, read_accelerator, read_transfer, read_levels};
    struct stars_head head = read_stars_head(&in);
    struct sample sample = {.unit_type = head.entry_type};
    uint64_t tick = read_u64(&in);
    skip_bytes(&in, 2);
    sample.unit = read_u16(&in);
    skip_bytes(&in, 12);
    sample.payload = in;
    if (head.function < SIO || head.function > SOC_LEVELS)
        skip_unknown_type(decoding);
    else if (device_instant(decoding, tick, &sample.time))
        READERS[head.function - SIO](decoding, &sample);
}

const struct kind SOC_PROFILE = {{"stars_soc_profile.data"},
                                 ON_DEVICE,
                                 "SoC samples are missing",
                                 MARKED_RECORDS(SAMPLE_BYTES, is_device_record),
                                 .read_record = read_sample};
