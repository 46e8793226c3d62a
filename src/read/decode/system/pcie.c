/* pcie.data: the least, greatest and mean of seven quantities, each sampling interval. */
#include "read/decode/sampling.h"

enum { PCIE_BYTES = 96 };
enum {
    TX_POSTED,
    TX_NON_POSTED,
    TX_COMPLETION,
    TX_LATENCY,
    RX_POSTED,
    RX_NON_POSTED,
    RX_COMPLETION,
    QUANTITIES
};
enum { LEAST, GREATEST, MEAN, FIGURES };

static const struct counter_layer LAYER = {"PCIe", 23, .turn = 3};

static void plot_pair(struct decoding *decoding, const char *name, instant time, double received,
                      double sent)
{
    struct curve *curve = curve_named(decoding, &LAYER, "PCIe_%s", name);
    plot(curve, time, "Rx", received);
    plot(curve, time, "Tx", sent);
}

/* A unit for each quantity: its last figures are in `earlier`, and their sums in `values`. */
static void read_sample(struct decoding *decoding, struct cursor in)
{
    instant time;
    double means[QUANTITIES];
    if (!monotonic_instant(decoding, read_u64(&in), &time))
        return;
    skip_bytes(&in, 4); /* the device */
    struct cursor first = in;
    uint32_t least = read_u32(&first);
    if (least > read_u32(&first)) /* the registers of an interval without traffic */
        return;
    struct table *row = db_row(
        decoding, "PCIE",
        "deviceId INTEGER, timestampNs INTEGER, txPostMin NUMERIC, txPostMax NUMERIC, txPostAvg "
        "NUMERIC, txNonpostMin NUMERIC, txNonpostMax NUMERIC, txNonpostAvg NUMERIC, txCplMin "
        "NUMERIC, txCplMax NUMERIC, txCplAvg NUMERIC, txNonpostLatencyMin NUMERIC, "
        "txNonpostLatencyMax NUMERIC, txNonpostLatencyAvg NUMERIC, rxPostMin NUMERIC, rxPostMax "
        "NUMERIC, rxPostAvg NUMERIC, rxNonpostMin NUMERIC, rxNonpostMax NUMERIC, rxNonpostAvg "
        "NUMERIC, rxCplMin NUMERIC, rxCplMax NUMERIC, rxCplAvg NUMERIC");
    add_device(row, decoding);
    add_instant(row, time);
    for (unsigned quantity = 0; quantity < QUANTITIES; quantity++) {
        struct unit *unit = unit_of(decoding, quantity);
        unit->samples++;
        for (size_t i = 0; i < FIGURES; i++) { /* bytes a microsecond, or nanoseconds */
            double raw = read_u32(&in) * (quantity == TX_LATENCY ? 1 : 1e6);
            add_whole(row, raw);
            unit->earlier[i] = raw / (quantity == TX_LATENCY ? NS_PER_US : BYTES_PER_MB);
            unit->values[i] += unit->earlier[i];
        }
        means[quantity] = unit->earlier[MEAN];
    }
    plot_pair(decoding, "post", time, means[RX_POSTED], means[TX_POSTED]);
    plot_pair(decoding, "nonpost", time, means[RX_NON_POSTED], means[TX_NON_POSTED]);
    plot_pair(decoding, "cpl", time, means[RX_COMPLETION], means[TX_COMPLETION]);
    plot_pair(decoding, "nonpost_latency", time, 0, means[TX_LATENCY]);
}

static void summarise(struct decoding *decoding)
{
    static const char *const NAMES[] = {"Tx_p_avg(MB/s)",     "Tx_np_avg(MB/s)", "Tx_cpl_avg(MB/s)",
                                        "Tx_latency_avg(us)", "Rx_p_avg(MB/s)",  "Rx_np_avg(MB/s)",
                                        "Rx_cpl_avg(MB/s)"};
    bool last_only = decoding->setup->chip->dialect == DIALECT_CPP;
    array_each (unit, &decoding->units) {
        struct table *row = csv_row(decoding, "pcie", "Device_id,Mode,Min,Max,Avg");
        add_text(row, NAMES[unit->id]);
        for (size_t i = 0; i < FIGURES; i++)
            add_real(row, last_only ? unit->earlier[i] : unit->values[i] / (double)unit->samples,
                     3);
    }
}

const struct kind PCIE = {{"pcie.data"},
                          ON_DEVICE,
                          "PCIe samples are missing",
                          PLAIN_RECORDS(PCIE_BYTES),
                          read_sample,
                          .finish = summarise,
                          .csvs = "pcie"};
