/* Joins the marks that a device passed to those that the host set. */
#include "base/sort.h"
#include "read/link/linker.h"

enum { TAG_MARK = 11, TAG_RANGE = 12 };

DEFINE_ORDER(passed_before, struct step_mark,
             a->index != b->index ? a->index < b->index : a->time < b->time)
DEFINE_ORDER(starts_before, struct device_mark, a->span.start < b->span.start)

void join_marks(struct linker *linker, struct device *device, const struct device_records *records)
{
    struct profile *profile = linker->profile;
    ARRAY(struct step_mark) passed = {0};
    struct map mark_of_id = {0};
    array_each (record, &records->marks)
        if (record->tag == TAG_MARK || record->tag == TAG_RANGE)
            array_push(&passed, *record);
    array_sort(&passed, passed_before);
    array_each (mark, &profile->marks)
        if (mark->has_domain && passed.count)
            map_put(&mark_of_id, mark->id, array_index(&profile->marks, mark));
    for (uint32_t i = 0; i < passed.count; i++) {
        const struct step_mark *first = &passed.at[i];
        /* The two ends of a range are different tasks; a replay runs the same task again. */
        if (i + 1 < passed.count && first[1].index == first->index &&
            task_key(first[1].id, 0) != task_key(first->id, 0))
            i++;
        struct device_mark found = {{first->time, passed.at[i].time},
                                    first->index,
                                    map_get(&mark_of_id, first->index),
                                    first->model,
                                    first->id};
        if (found.mark != NO_INDEX)
            profile->marks.at[found.mark].reached_device = true;
        array_push(&device->marks, found);
    }
    array_sort(&device->marks, starts_before);
    array_release(&passed);
    map_release(&mark_of_id);
}
