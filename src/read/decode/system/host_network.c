/* host_network.data: each sample is a time and the lines of /proc/net/dev. */
#include "read/decode/system/proc.h"

static const struct sampled_kind SAMPLES =
    SAMPLED_KIND("host_network", {"usage", "%"}, {"traffic", "B/s"}, {"capacity", "B/s"});

/* A meter is a card whose speed info.json gives: `samples` is the last sample that it was in. */
struct network_sample {
    struct interner cards;
    double capacity; /* of them all, in bytes a second */
    uint64_t sample;
    instant time, earlier_time;
    double bytes;
    bool measured;
};

static void list_cards(struct decoding *decoding)
{
    struct network_sample *state = decoding->state;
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
    struct network_sample *state = decoding->state;
    if (state->measured && state->earlier_time != NO_INSTANT && state->time > state->earlier_time) {
        double rate = state->bytes * NS_PER_SECOND / (double)(state->time - state->earlier_time);
        keep_sample(decoding, &SAMPLES, state->earlier_time, ONLY_CHANNEL,
                    (double[]){100 * ratio(rate, state->capacity), rate, state->capacity});
    }
    state->bytes = 0;
    state->measured = false;
}

static void add_card(struct decoding *decoding, uint32_t id, double bytes)
{
    struct network_sample *state = decoding->state;
    struct meter *card = meter_of(decoding, id);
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
    struct network_sample *state = decoding->state;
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

const struct kind HOST_NETWORK = {SAMPLES_OF("network", ON_HOST, "host_network.data"),
                                  .read_line = read_line, .finish = end_sample,
                                  .state_bytes = sizeof(struct network_sample)};
