#include "export/analysis/traffic_tables.h"

#include "base/number.h"
#include "export/analysis/traffic_json.h"

/* Where one collective's rows go. */
struct rows {
    struct database *db;
    const char *name, *group;
};

static struct database *begin_row(const struct rows *rows)
{
    db_text(rows->db, rows->name);
    db_text(rows->db, rows->group);
    return rows->db;
}

static void db_volume(struct database *db, enum channel channel, const struct volume *volume)
{
    db_text(db, CHANNEL_NAMES[channel]);
    db_real(db, volume->bytes / BYTES_PER_MB);
    db_real(db, volume->nanoseconds / NS_PER_MS);
    db_real(db, round_to(gigabytes_per_second(volume), 4));
}

static void put_times(const struct rows *rows, const struct traffic *traffic)
{
    const double times[] = {traffic->elapsed, traffic->transit, traffic->wait,
                            traffic->synchronization, idle_time(traffic)};
    instant whole_us = traffic->start / NS_PER_US;
    db_real(begin_row(rows), (double)whole_us + (double)(traffic->start % NS_PER_US) / NS_PER_US);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        db_real(rows->db, times[i] / NS_PER_MS);
}

static void put_packets(const struct rows *rows, const struct traffic *traffic,
                        const struct packet_class *packets)
{
    const struct volume *all = &traffic->channels[packets->channel];
    db_volume(begin_row(rows), packets->channel, all);
    db_real(rows->db, round_to(large_packet_ratio(all), 4));
    db_real(rows->db, (double)packets->size / BYTES_PER_MB);
    db_integer(rows->db, (int64_t)packets->volume.packets);
    db_real(rows->db, packets->volume.nanoseconds / NS_PER_MS);
}

static void put_bandwidths(const struct rows *rows, const struct traffic *traffic)
{
    array_each (packets, &traffic->packets)
        put_packets(rows, traffic, packets);
    if (traffic->channels[CHANNEL_SDMA].bytes > 0)
        put_packets(rows, traffic, &(struct packet_class){.channel = CHANNEL_SDMA});
}

static void put_links(const struct rows *rows, const struct traffic *traffic)
{
    array_each (link, &traffic->links) {
        db_integer(begin_row(rows), link->source);
        db_integer(rows->db, link->destination);
        db_volume(rows->db, link->channel, &link->volume);
    }
}

static void put_each(struct database *db, const struct profile *profile,
                     const struct device *device,
                     void (*put)(const struct rows *rows, const struct traffic *traffic))
{
    array_each (collective, &device->collectives) {
        struct traffic traffic = {0};
        add_traffic(&traffic, profile, device, collective);
        put(&(struct rows){db, profile_text(profile, collective->name),
                           profile_text(profile, collective->request.group_hash)},
            &traffic);
        traffic_release(&traffic);
    }
}

void write_traffic_times(struct database *db, const struct profile *profile,
                         const struct device *device)
{
    begin_table(
        db, "CommAnalyzerTime",
        "hccl_op_name TEXT, group_name TEXT, start_timestamp NUMERIC, elapse_time NUMERIC, "
        "transit_time NUMERIC, wait_time NUMERIC, synchronization_time NUMERIC, idle_time NUMERIC");
    put_each(db, profile, device, put_times);
    begin_table(db, "CommAnalyzerBandwidth",
                "hccl_op_name TEXT, group_name TEXT, transport_type TEXT, transit_size NUMERIC, "
                "transit_time NUMERIC, bandwidth NUMERIC, large_packet_ratio NUMERIC, package_size "
                "NUMERIC, count NUMERIC, total_duration NUMERIC");
    put_each(db, profile, device, put_bandwidths);
}

void write_traffic_links(struct database *db, const struct profile *profile,
                         const struct device *device)
{
    begin_table(db, "CommAnalyzerMatrix",
                "hccl_op_name TEXT, group_name TEXT, src_rank TEXT, dst_rank TEXT, transport_type "
                "TEXT, transit_size NUMERIC, transit_time NUMERIC, bandwidth NUMERIC");
    put_each(db, profile, device, put_links);
}
