#include "report/activity.h"

#include <math.h>

#include "base/sort.h"
#include "report/page.h"

DEFINE_ORDER(starts_before, struct track_slice, a->span.start < b->span.start)
DEFINE_ORDER(earlier, struct interval, a->start < b->start)

/* The first of `wanted` neighbours around that place, among `count`. */
static size_t first_around(size_t place, size_t wanted, size_t count)
{
    return MIN(place - MIN(place, wanted / 2), count - wanted);
}

/* The least power of two that no more than `most` of the slices last as long as. */
static int64_t shortest_to_keep(const slice_list *slices, size_t most)
{
    enum { BITS = 62 };
    size_t with_bits[BITS + 1] = {0}, longer = 0;
    array_each (slice, slices)
        with_bits[MIN(64 - __builtin_clzll((uint64_t)span_length(slice->span) | 1), BITS)]++;
    int bits = BITS;
    while (bits > 1 && (longer += with_bits[bits]) <= most)
        bits--;
    return INT64_C(1) << bits;
}

/* A table's row leads to the longest run of its subject. For each subject, that run's place plus
 * 1; nothing if there are more than `most` subjects. */
static index_array longest_of_subjects(const slice_list *slices, size_t most)
{
    index_array longest = {0};
    size_t subjects = 0;
    array_each (slice, slices) {
        while (longest.count <= slice->subject)
            array_push(&longest, 0);
        uint32_t *best = &longest.at[slice->subject];
        subjects += *best ? 0 : 1;
        if (!*best || span_length(slice->span) > span_length(slices->at[*best - 1].span))
            *best = array_index(slices, slice) + 1;
    }
    if (subjects > most)
        array_release(&longest);
    return longest;
}

struct slice_choice choose_slices(const slice_list *slices, size_t most, instant centre)
{
    struct slice_choice choice = {.complete = ALL_TIME};
    size_t first = 0, end = slices->count;
    index_array longest = {0};
    if (slices->count > most) {
        longest = longest_of_subjects(slices, most / 2);
        size_t wanted = most - most / 4;
        first = first_around(sort_rank((const char *)slices->at, slices->count, sizeof *slices->at,
                                       &(struct track_slice){.span.start = centre}, starts_before),
                             wanted, slices->count);
        end = first + wanted;
        choice.shortest = shortest_to_keep(slices, most / 4);
        choice.complete = (struct interval){
            first ? slices->at[first - 1].span.start + 1 : slices->at[0].span.start,
            end < slices->count ? slices->at[end].span.start : array_last(slices)->span.end + 1};
    }
    for (uint32_t i = 0; i < slices->count; i++)
        if ((i >= first && i < end) || span_length(slices->at[i].span) >= choice.shortest ||
            (longest.count && longest.at[slices->at[i].subject] == i + 1))
            array_push(&choice.places, i);
    array_release(&longest);
    return choice;
}

/* Junk may be any number, so the difference wraps. */
static int64_t since(instant origin, instant time)
{
    return (int64_t)((uint64_t)time - (uint64_t)origin);
}

void put_span(struct json *json, const char *key, struct interval span, instant origin)
{
    if (span.start > span.end || span.start == NO_INSTANT) {
        json_text(json, key, NULL);
        return;
    }
    json_begin_array(json, key);
    json_integer(json, NULL, since(origin, span.start));
    json_integer(json, NULL, since(origin, span.end));
    json_end_array(json);
}

static void pack_subjects(struct pack *pack, const struct slice_track *track,
                          const index_array *places)
{
    const struct table *all = track->subjects;
    struct table used = {.name = all->name, .columns = all->columns};
    uint32_t *numbers = memory_zeroed(table_rows(all), sizeof *numbers); /* counting from 1 */
    begin_numbers(pack, "subject", places->count);
    array_each (place, places) {
        uint32_t subject = track->slices.at[*place].subject;
        if (!numbers[subject]) {
            for (uint32_t i = 0; i < all->columns.count; i++)
                array_push(&used.cells, table_row(all, subject)[i]);
            numbers[subject] = table_rows(&used);
        }
        pack_number(pack, numbers[subject] - 1);
    }
    json_begin_object(&pack->json, "subjects");
    put_table(&pack->json, &used, SIZE_MAX, NULL);
    json_end_object(&pack->json);
    array_release(&used.cells);
    memory_release(numbers);
}

void pack_track(struct pack *pack, const struct slice_track *track,
                const struct slice_choice *choice, instant origin)
{
    const struct track_slice *slices = track->slices.at;
    const index_array *places = &choice->places;
    json_text(&pack->json, "name", track->subjects->name);
    json_unsigned(&pack->json, "total", track->slices.count);
    put_span(&pack->json, "complete", choice->complete, origin);
    json_integer(&pack->json, "shortest", choice->shortest);
    pack_subjects(pack, track, places);
    begin_numbers(pack, "pause", places->count); /* since the one before it ended */
    array_each (place, places) {
        pack_number(pack, since(origin, slices[*place].span.start));
        origin = slices[*place].span.end;
    }
    begin_numbers(pack, "length", places->count);
    array_each (place, places)
        pack_number(pack, span_length(slices[*place].span));
    begin_numbers(pack, "lane", places->count);
    array_each (place, places)
        pack_number(pack, slices[*place].lane);
    begin_numbers(pack, "step", places->count);
    array_each (place, places)
        pack_number(pack, (int32_t)slices[*place].step);
}

struct merged_interval {
    struct interval span;
    int64_t empty; /* the part between the intervals that it stands for */
};

int64_t pack_band(struct pack *pack, const interval_list *set, size_t most, instant centre,
                  instant origin)
{
    ARRAY(struct merged_interval) merged = {0};
    size_t exact = most / 2, first = 0;
    int64_t reach = 0;
    if (set->count > most) {
        reach = (array_last(set)->end - set->at[0].start) / (int64_t)(most / 4 + 1) + 1;
        first = first_around(sort_rank((const char *)set->at, set->count, sizeof *set->at,
                                       &(struct interval){.start = centre}, earlier),
                             exact, set->count);
    }
    for (uint32_t i = 0; i < set->count; i++) {
        struct merged_interval *last = merged.count ? array_last(&merged) : NULL;
        struct interval next = set->at[i];
        if (last && (i < first || i > first + exact) && next.end - last->span.start < reach) {
            last->empty += next.start - last->span.end;
            last->span.end = next.end;
        } else {
            array_push(&merged, (struct merged_interval){next, 0});
        }
    }
    json_begin_object(&pack->json, NULL);
    begin_numbers(pack, "pause", merged.count);
    array_each (interval, &merged) {
        pack_number(pack, since(origin, interval->span.start));
        origin = interval->span.end;
    }
    begin_numbers(pack, "length", merged.count);
    array_each (interval, &merged)
        pack_number(pack, span_length(interval->span));
    begin_numbers(pack, "empty", merged.count);
    array_each (interval, &merged)
        pack_number(pack, interval->empty);
    json_end_object(&pack->json);
    array_release(&merged);
    return reach;
}

static void put_point(struct json *json, const struct curve_sample *point, instant origin)
{
    json_integer(json, NULL, since(origin, point->time));
    json_real(json, NULL, point->value, 3);
}

/* Of those points: the first, the lowest, the highest, the first unknown one, and the last. */
static void put_extremes(struct json *json, const struct curve_sample *first,
                         const struct curve_sample *end, instant origin)
{
    const struct curve_sample *low = first, *high = first, *unknown = first;
    for (const struct curve_sample *point = first; point < end; point++) {
        low = point->value < low->value || isnan(low->value) ? point : low;
        high = point->value > high->value || isnan(high->value) ? point : high;
        unknown = isnan(point->value) && !isnan(unknown->value) ? point : unknown;
    }
    for (const struct curve_sample *point = first; point < end; point++)
        if (point == first || point == low || point == high || point == unknown || point + 1 == end)
            put_point(json, point, origin);
}

static void put_curve(struct json *json, const struct counter_curve *curve, size_t most,
                      instant origin)
{
    enum { POINTS_OF_A_RUN = 4 };
    const curve_sample_list *points = &curve->points;
    size_t stride = points->count > most ? points->count / (most / POINTS_OF_A_RUN) + 1 : 1;
    size_t samples = 0;
    array_each (point, points)
        samples += isnan(point->value) ? 0 : 1;
    json_begin_object(json, NULL);
    json_text(json, "group", curve->group);
    json_text(json, "name", curve->name);
    json_text(json, "unit", curve->unit);
    json_bool(json, "is_total", curve->is_total);
    json_bool(json, "is_memory", curve->is_memory);
    json_unsigned(json, "samples", samples);
    json_bool(json, "is_thinned", stride > 1);
    json_begin_array(json, "points");
    for (size_t first = 0; first < points->count; first += stride)
        put_extremes(json, &points->at[first], points->at + MIN(first + stride, points->count),
                     origin);
    json_end_array(json);
    json_end_object(json);
}

void put_curves(struct json *json, const curve_list *curves, size_t most_points, instant origin)
{
    enum { FEWEST_POINTS = 32 };
    size_t room = MIN(curves->count, most_points / FEWEST_POINTS + 2), leading = 0;
    array_each (curve, curves)
        leading += curve->is_memory || curve->is_total;
    size_t each = MAX(most_points / MAX(room, 1), FEWEST_POINTS);
    size_t rooms[] = {room - MIN(room, leading), room}; /* totals and memory are the last to go */
    json_unsigned(json, "total_curves", curves->count);
    json_begin_array(json, "curves");
    array_each (curve, curves) {
        size_t *left = &rooms[curve->is_memory || curve->is_total];
        if (*left)
            put_curve(json, curve, each, origin);
        *left -= *left > 0;
    }
    json_end_array(json);
}
