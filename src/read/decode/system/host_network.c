/* host_network.data: each sample is a time and the lines of /proc/net/dev. */
#include "read/decode/system/proc.h"

static const struct counter_layer LAYER = {"Network Usage", .sort_index = 11};

/* A unit is a card whose speed info.json gives: `samples` is the last sample that it was in. */
struct state {
    struct interner cards;
    double capacity; /* of them all, in bytes a second */
    uint64_t sample;
    instant time, earlier_time;
    double bytes;
    bool measured;
    double_list rates;
};

static void list_cards(struct decoding *decoding)
{
    struct state *state = decoding->state;
    const char *name = NULL;
    double megabits = 0;
    array_each (setting, &decoding->folder->info) {
        if (same_text(setting->key, "netCard.netCardName"))
            name = setting->value;
        else if (!same_text(setting->key, "netCard.speed") ||
                 !parse_real(setting->value, &megabits))
            continue;
        if (!name || megabits == 0)
            continue;
        if (megabits > 0) {
            intern(&state->cards, name, strlen(name));
            state->capacity += megabits * 1e6 / 8;
        }
        name = NULL;
        megabits = 0;
    }
}

static void end_sample(struct decoding *decoding)
{
    struct state *state = decoding->state;
    if (state->measured && state->earlier_time != NO_INSTANT && state->time > state->earlier_time) {
        double rate = state->bytes * NS_PER_SECOND / (double)(state->time - state->earlier_time);
        double usage = 100 * ratio(rate, state->capacity);
        array_push(&state->rates, rate);
        plot(curve_named(decoding, &LAYER, "Network Usage"), state->earlier_time, "Usage(%)",
             usage);
        struct table *row = db_row(decoding, "HOST_NETWORK_USAGE",
                                   "timestampNs NUMERIC, usage NUMERIC, speed NUMERIC");
        add_instant(row, state->earlier_time);
        add_real(row, usage, 6);
        add_real(row, rate, 3);
    }
    state->bytes = 0;
    state->measured = false;
}

static void add_card(struct decoding *decoding, uint32_t id, double bytes)
{
    struct state *state = decoding->state;
    struct unit *card = unit_of(decoding, id);
    if (card->samples && card->samples + 1 == state->sample && bytes >= card->earlier[0]) {
        state->bytes += bytes - card->earlier[0];
        state->measured = true;
    }
    card->samples = state->sample;
    card->earlier[0] = bytes;
}

static void read_line(struct decoding *decoding, char *line, size_t length)
{
    enum { RECEIVED = 0, SENT = 8, FIELDS };
    struct state *state = decoding->state;
    const char *name = line + strspn(line, " "), *colon = strchr(line, ':'),
               *rest = colon ? colon + 1 : "";
    double fields[FIELDS];
    instant time;
    if (read_time_line(decoding, line, &time)) {
        if (!state->sample++)
            list_cards(decoding);
        end_sample(decoding);
        state->earlier_time = state->time;
        state->time = time;
    } else if (scan_numbers(&rest, fields, FIELDS) == FIELDS) {
        uint32_t card = find_interned(&state->cards, name, (size_t)(colon - name));
        if (card != NO_INDEX)
            add_card(decoding, card, fields[RECEIVED] + fields[SENT]);
    } else if (length && !strchr(line, '|')) {
        skip_damaged(decoding, "a line is not part of a sample");
    }
}

static void summarise(struct decoding *decoding)
{
    struct state *state = decoding->state;
    end_sample(decoding);
    if (!state->rates.count)
        return;
    struct table *row =
        csv_row(decoding, "host_network_usage",
                "Device_id,Netcard Speed(KB/s),Peak Used Speed(KB/s),Recommend Speed(KB/s)");
    add_real(row, state->capacity / BYTES_PER_KB, 6);
    add_peak_and_advice(row, &state->rates, 1 / BYTES_PER_KB);
}

const struct kind HOST_NETWORK = {
    {"host_network.data"},         ON_HOST,
    "network samples are missing", .read_line = read_line,
    .finish = summarise,           .state_bytes = sizeof(struct state),
    .csvs = "host_network_usage"};
