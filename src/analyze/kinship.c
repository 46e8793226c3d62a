#include "analyze/kinship.h"

#include <math.h>

#include "base/labels.h"
#include "base/texts.h"

static bool share_a_job(const whereabouts_list *devices)
{
    struct interner folders = {0}, hosts = {0};
    struct map places = {0}, ranks = {0};
    double last_start = -INFINITY, first_end = INFINITY;
    bool any_communicates = false, any_is_alone = false;
    array_each (device, devices) {
        intern_text(&folders, path_without_made_up(device->path));
        map_put(&places, pair_key(intern_text(&hosts, device->host), (uint32_t)device->device), 0);
        if (device->rank >= 0)
            map_put(&ranks, (uint64_t)device->rank, 0);
        last_start = fmax(last_start, device->start_us);
        first_end = fmin(first_end, device->end_us);
        any_communicates |= device->communicates;
        any_is_alone |= device->rank < 0 && !device->communicates;
    }
    if (places.count == devices->count && last_start <= first_end) /* each on its device, at once */
        return true;
    if (folders.entries.count == 1)
        return any_communicates || ranks.count > 1 || places.count > 1;
    return !any_is_alone && (any_communicates || ranks.count > 1);
}

name_list label_unless_job(const whereabouts_list *devices)
{
    name_list paths = {0}, labels = {0};
    struct interner places = {0};
    array_each (device, devices)
        if (intern_text(&places, device->path) == paths.count)
            array_push(&paths, device->path);
    if (paths.count < 2 || share_a_job(devices))
        return labels;
    name_list of_path = label_paths(&paths);
    array_each (device, devices)
        array_push(&labels, of_path.at[intern_text(&places, device->path)]);
    return labels;
}
