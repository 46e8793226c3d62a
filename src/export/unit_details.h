/* The named values of a CCU's mission and of a DPU's task, which the timeline and the database
 * both hold as JSON: as an object's members, or as an array in which each follows its name. */
#pragma once

#include "model/profile.h"

/* Each value is followed by a comma. */
struct detail_writer {
    struct buffer *out;
    bool of_database;
};

const char *mission_name(const struct ccu_mission *mission);
void put_mission_details(struct detail_writer to, const struct profile *profile,
                         const struct ccu_mission *mission);
void put_dpu_details(struct detail_writer to, const struct profile *profile,
                     const struct dpu_task *task);
