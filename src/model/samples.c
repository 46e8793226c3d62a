#include "model/samples.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

void add_point(struct series *series, instant time, struct data_channel channel,
               const double *values)
{
    uint32_t name = intern_text(&series->channel_names, channel.name);
    channel.name = interned(&series->channel_names, name);
    const struct data_channel *known = map_element(
        &series->channel_of_key, pair_key((uint32_t)channel.id, name), &series->channels, channel);
    array_push(&series->points,
               (struct series_point){time, .channel = array_index(&series->channels, known)});
    for (uint32_t i = 0; i < series->kind->width; i++)
        array_push(&series->values, values[i]);
}

uint32_t find_quantity(const struct sampled_kind *kind, const char *name)
{
    uint32_t place = 0;
    while (place < kind->width && strcmp(kind->quantities[place].name, name) != 0)
        place++;
    assert(place < kind->width);
    return place;
}

const char *channel_label(const struct data_channel *channel)
{
    if (channel->id == UNNUMBERED)
        return channel->name;
    return format_text("%" PRId64 "%s%s", channel->id, *channel->name ? " " : "", channel->name);
}
