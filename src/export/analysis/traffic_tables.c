#include "export/analysis/traffic_tables.h"

#include "base/number.h"
#include "export/analysis/traffic_json.h"

/* Where one collective's rows go. */
struct traffic_rows {
    struct database *db;
    const char *name, *group;
    const struct collective_group *step; /* or NULL */
};

static struct database *begin_row(const struct traffic_rows *rows)
{
    db_text(rows->db, rows->name);
    db_text(rows->db, rows->group);
    return rows->db;
}

static void end_row(const struct traffic_rows *rows)
{
    if (!rows->step)
        return;
    db_text(rows->db, rows->step->step);
    db_text(rows->db, rows->step->type);
}

static void db_volume(struct database *db, enum channel channel, const struct volume *volume)
{
    db_text(db, CHANNEL_NAMES[channel]);
    db_real(db, volume->bytes / BYTES_PER_MB);
    db_real(db, volume->nanoseconds / NS_PER_MS);
    db_real(db, round_to(gigabytes_per_second(volume), 4));
}

static void put_times(const struct traffic_rows *rows, const struct traffic *traffic)
{
    const double times[] = {traffic->elapsed, traffic->transit, traffic->wait,
                            traffic->synchronization, idle_time(traffic)};
    instant whole_us = traffic->start / NS_PER_US;
    db_real(begin_row(rows), (double)whole_us + (double)(traffic->start % NS_PER_US) / NS_PER_US);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        db_real(rows->db, times[i] / NS_PER_MS);
    end_row(rows);
}

static void put_packets(const struct traffic_rows *rows, const struct traffic *traffic,
                        const struct packet_class *packets)
{
    const struct volume *all = &traffic->channels[packets->channel];
    db_volume(begin_row(rows), packets->channel, all);
    db_real(rows->db, round_to(large_packet_ratio(all), 4));
    db_real(rows->db, (double)packets->size / BYTES_PER_MB);
    db_integer(rows->db, (int64_t)packets->volume.packets);
    db_real(rows->db, packets->volume.nanoseconds / NS_PER_MS);
    end_row(rows);
}

static void put_bandwidths(const struct traffic_rows *rows, const struct traffic *traffic)
{
    array_each (packets, &traffic->packets)
        put_packets(rows, traffic, packets);
    if (traffic->channels[CHANNEL_SDMA].bytes > 0)
        put_packets(rows, traffic, &(struct packet_class){.channel = CHANNEL_SDMA});
}

static void put_link(const struct traffic_rows *rows, const struct link_load *link)
{
    db_integer(begin_row(rows), link->source);
    db_integer(rows->db, link->destination);
    db_volume(rows->db, link->channel, &link->volume);
    end_row(rows);
}

static void put_links(const struct traffic_rows *rows, const struct traffic *traffic)
{
    array_each (link, &traffic->links)
        put_link(rows, link);
}

static void put_each(struct database *db, const struct profile *profile,
                     const struct device *device, const collective_groups *groups,
                     void (*put)(const struct traffic_rows *rows, const struct traffic *traffic))
{
    for (uint32_t g = 0; g < (groups ? groups->count : 1); g++) {
        const struct collective_group *step = groups ? &groups->at[g] : NULL;
        for (uint32_t i = 0; i < (step ? step->collectives.count : device->collectives.count);
             i++) {
            const struct collective *collective =
                &device->collectives.at[step ? step->collectives.at[i] : i];
            struct traffic traffic = {0};
            add_traffic(&traffic, profile, device, collective);
            put(&(struct traffic_rows){db, profile_text(profile, collective->name),
                                       profile_text(profile, collective->request.group_hash), step},
                &traffic);
            traffic_release(&traffic);
        }
    }
}

#define NAME_COLUMNS "hccl_op_name TEXT, group_name TEXT, "
#define VOLUME_COLUMNS                                                                             \
    "transport_type TEXT, transit_size NUMERIC, transit_time NUMERIC, bandwidth NUMERIC"
#define LINK_COLUMNS NAME_COLUMNS "src_rank TEXT, dst_rank TEXT, " VOLUME_COLUMNS
#define STEP_COLUMNS ", step TEXT, type TEXT"

void write_traffic_times(struct database *db, const struct profile *profile,
                         const struct device *device, const collective_groups *groups)
{
    begin_table(db, "CommAnalyzerTime",
                format_text(NAME_COLUMNS
                            "start_timestamp NUMERIC, elapse_time NUMERIC, transit_time NUMERIC, "
                            "wait_time NUMERIC, synchronization_time NUMERIC, idle_time NUMERIC%s",
                            groups ? STEP_COLUMNS : ""));
    put_each(db, profile, device, groups, put_times);
    begin_table(db, "CommAnalyzerBandwidth",
                format_text(NAME_COLUMNS VOLUME_COLUMNS
                            ", large_packet_ratio NUMERIC, package_size "
                            "NUMERIC, count NUMERIC, total_duration NUMERIC%s",
                            groups ? STEP_COLUMNS : ""));
    put_each(db, profile, device, groups, put_bandwidths);
}

void write_traffic_links(struct database *db, const struct profile *profile,
                         const struct device *device)
{
    begin_table(db, "CommAnalyzerMatrix", LINK_COLUMNS);
    put_each(db, profile, device, NULL, put_links);
}

void write_ranked_links(struct database *db, const struct profile *profile,
                        const struct device *device, const collective_groups *groups)
{
    begin_table(db, "CommAnalyzerMatrix", LINK_COLUMNS STEP_COLUMNS ", op_name TEXT");
    array_each (step, groups) {
        ranked_links links = rank_links(profile, device, step);
        array_each (link, &links) {
            put_link(&(struct traffic_rows){db, link->name, profile_text(profile, link->group_hash),
                                            step},
                     &link->load);
            db_text(db,
                    link->collective == NO_INDEX ? "" : profile_text(profile, link->collective));
        }
        array_release(&links);
    }
}
