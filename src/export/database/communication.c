/* Collectives and their tasks. An opId counts the collectives of all devices. */
#include "analyze/bandwidth.h"
#include "export/database/tables.h"

static void write_collectives(struct database *db, const struct profile *profile)
{
    int64_t id = 0;
    begin_table(
        db, "COMMUNICATION_OP",
        "opName INTEGER, startNs INTEGER, endNs INTEGER, connectionId INTEGER, groupName INTEGER, "
        "opId INTEGER PRIMARY KEY, relay INTEGER, retry INTEGER, dataType INTEGER, algType "
        "INTEGER, count NUMERIC, opType INTEGER, deviceId INTEGER, rankSize INTEGER");
    array_each (device, &profile->devices) {
        array_each (collective, &device->collectives) {
            db_name(db, collective->name);
            db_integer(db, collective->span.start);
            db_integer(db, collective->span.end);
            db_integer(db, call_number(profile, collective->call));
            db_name(db, collective->request.group);
            db_integer(db, id++);
            db_integer(db, collective->request.relay);
            db_integer(db, collective->request.retry);
            db_integer(db, collective->request.data_type);
            db_name(db, collective->request.algorithm);
            db_integer(db, (int64_t)collective->request.count);
            db_name(db, collective->op_type);
            db_integer(db, device->setup->id);
            db_integer(db, collective->ranks);
        }
    }
}

static void write_transfers(struct database *db, const struct profile *profile)
{
    int64_t first_id = 0;
    begin_indexed_table(
        db, "COMMUNICATION_TASK_INFO",
        "name INTEGER, globalTaskId INTEGER, taskType INTEGER, planeId INTEGER, groupName INTEGER, "
        "notifyId INTEGER, rdmaType INTEGER, srcRank INTEGER, dstRank INTEGER, transportType "
        "INTEGER, size INTEGER, dataType INTEGER, linkType INTEGER, opId INTEGER, isMaster "
        "INTEGER, bandwidth NUMERIC",
        "CREATE INDEX CommunicationTaskIndex ON COMMUNICATION_TASK_INFO (globalTaskId)",
        profile->devices.count == 1 && !profile->replays.entries.count);
    array_each (device, &profile->devices) {
        shared_rate_list rates = measure_shared_rates(profile, device);
        array_each (transfer, &device->transfers) {
            const struct collective *collective = &device->collectives.at[transfer->collective];
            const struct movement *movement = movement_of(profile, transfer);
            db_name(db, collective->name);
            db_integer(db, launch_number(profile, device->tasks.at[transfer->task].launch));
            db_name(db, movement->name);
            db_integer(db, transfer->plane);
            db_name(db, collective->request.group);
            db_integer(db, (int64_t)movement->notify);
            db_integer(db, movement->rdma);
            db_integer(db, movement->local_rank);
            db_integer(db, movement->remote_rank);
            db_integer(db, movement->transport);
            db_integer(db, (int64_t)movement->bytes);
            db_integer(db, movement->data_type);
            db_integer(db, movement->link);
            db_integer(db, first_id + transfer->collective);
            db_integer(db, transfer->is_master);
            db_real(db, transfer_rate(profile, device, &rates, transfer) * 1e9);
        }
        array_release(&rates);
        first_id += device->collectives.count;
    }
}

void write_communication_tables(struct database *db, const struct profile *profile)
{
    write_collectives(db, profile);
    write_transfers(db, profile);
}
