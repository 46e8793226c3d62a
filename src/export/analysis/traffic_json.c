#include "export/analysis/traffic_json.h"

#include "base/number.h"

enum { RATIO_DECIMALS = 4, TIME_DECIMALS = 9, SIZE_DECIMALS = 6 };

static void json_milliseconds(struct json *json, const char *key, double nanoseconds)
{
    json_real(json, key, nanoseconds / NS_PER_MS, TIME_DECIMALS);
}

static void json_share(struct json *json, const char *key, double part, double rest)
{
    json_real(json, key, part + rest > 0 ? part / (part + rest) : 0, RATIO_DECIMALS);
}

static void json_volume(struct json *json, const struct volume *volume, bool with_rate)
{
    json_real(json, "Transit Size(MB)", volume->bytes / BYTES_PER_MB, SIZE_DECIMALS);
    json_milliseconds(json, "Transit Time(ms)", volume->nanoseconds);
    if (with_rate)
        json_real(json, "Bandwidth(GB/s)", gigabytes_per_second(volume), RATIO_DECIMALS);
}

/* Megabytes as Python prints them, since the text is a key that consumers compare. */
static void put_size_key(struct buffer *out, uint64_t bytes)
{
    enum { SMALLEST_PLAIN = 100 };
    if (!bytes || bytes >= SMALLEST_PLAIN)
        put_real(out, (double)bytes / BYTES_PER_MB, SIZE_DECIMALS);
    else if (bytes < 10)
        put_format(out, "%ue-06", (unsigned)bytes);
    else if (bytes % 10)
        put_format(out, "%u.%ue-05", (unsigned)bytes / 10, (unsigned)bytes % 10);
    else
        put_format(out, "%ue-05", (unsigned)bytes / 10);
}

static void json_size_distribution(struct json *json, const struct traffic *traffic,
                                   enum channel channel)
{
    struct buffer key = {0};
    json_begin_object(json, "Size Distribution");
    array_each (packets, &traffic->packets) {
        if (packets->channel != channel)
            continue;
        key.size = 0;
        put_size_key(&key, packets->size);
        json_begin_array(json, buffer_text(&key));
        json_unsigned(json, NULL, packets->volume.packets);
        json_milliseconds(json, NULL, packets->volume.nanoseconds);
        json_end_array(json);
    }
    json_end_object(json);
    buffer_release(&key);
}

static void json_times(struct json *json, const char *key, const struct traffic *traffic,
                       bool is_sum)
{
    json_begin_object(json, key);
    json_begin_object(json, "Communication Time Info");
    if (!is_sum)
        json_microseconds(json, "Start Timestamp(us)", traffic->start);
    json_milliseconds(json, "Elapse Time(ms)", traffic->elapsed);
    json_milliseconds(json, "Transit Time(ms)", traffic->transit);
    json_milliseconds(json, "Wait Time(ms)", traffic->wait);
    json_milliseconds(json, "Synchronization Time(ms)", traffic->synchronization);
    json_milliseconds(json, "Idle Time(ms)", idle_time(traffic));
    json_share(json, "Wait Time Ratio", traffic->wait, traffic->transit);
    json_share(json, "Synchronization Time Ratio", traffic->synchronization, traffic->transit);
    json_end_object(json);
    json_begin_object(json, "Communication Bandwidth Info");
    for (enum channel channel = 0; channel < (enum channel)DEVICE_CHANNELS; channel++) {
        json_begin_object(json, CHANNEL_NAMES[channel]);
        json_volume(json, &traffic->channels[channel], !is_sum);
        if (!is_sum)
            json_real(json, "Large Packet Ratio", large_packet_ratio(&traffic->channels[channel]),
                      RATIO_DECIMALS);
        json_size_distribution(json, traffic, channel);
        json_end_object(json);
    }
    json_end_object(json);
    json_end_object(json);
}

void json_times_and_bandwidths(struct json *json, const char *key, const struct traffic *traffic)
{
    json_times(json, key, traffic, false);
}

void json_summed_times(struct json *json, const char *key, const struct traffic *traffic)
{
    json_times(json, key, traffic, true);
}

void json_link(struct json *json, const struct link_load *link, const char *collective)
{
    char *ranks = format_text("%u-%u", link->source, link->destination);
    json_begin_object(json, ranks);
    json_text(json, "Transport Type", CHANNEL_NAMES[link->channel]);
    json_volume(json, &link->volume, true);
    if (collective)
        json_text(json, "Op Name", collective);
    json_end_object(json);
    memory_release(ranks);
}

void json_links(struct json *json, const char *key, const struct traffic *traffic)
{
    json_begin_object(json, key);
    array_each (link, &traffic->links)
        json_link(json, link, NULL);
    json_end_object(json);
}

void json_collective(struct json *json, const struct profile *profile, const struct device *device,
                     const struct collective *collective, put_traffic *put)
{
    struct traffic traffic = {0};
    char *key = format_text("%s@%s", profile_text(profile, collective->name),
                            profile_text(profile, collective->request.group_hash));
    add_traffic(&traffic, profile, device, collective);
    put(json, key, &traffic);
    traffic_release(&traffic);
    memory_release(key);
}
