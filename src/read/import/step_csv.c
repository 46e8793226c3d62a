/* step_trace_time.csv and cluster_step_trace_time.csv, also as a spreadsheet saves them again. */
#include <inttypes.h>
#include <strings.h>

#include "base/number.h"
#include "io/csv_reader.h"
#include "read/import/building.h"
#include "read/import/import.h"

/* The first three are in the order of enum share, and must be there. */
enum column { COMPUTING_TIME, EXPOSED_TIME, FREE_TIME, STEP, DEVICE, ROW_TYPE, ROW_INDEX, COLUMNS };

static const char *const HEADINGS[COLUMNS] = {
    "Computing", "Communication(Not Overlapped)", "Free", "Step", "Device_id", "Type", "Index"};

struct step_sheet {
    uint32_t width, places[COLUMNS];
    const struct csv_record *row;
    struct rank_index index;
    struct map stage_of_rank;
};

static bool is_header(void *context, const struct csv_record *row)
{
    struct step_sheet *sheet = context;
    sheet->width = row->cells.count;
    for (enum column column = 0; column < COLUMNS; column++) {
        uint32_t *place = &sheet->places[column];
        for (*place = 0;
             *place < sheet->width && strcasecmp(row->cells.at[*place], HEADINGS[column]) != 0;)
            ++*place;
        if (column <= FREE_TIME && *place == sheet->width)
            return false;
    }
    return true;
}

static const char *cell_in(const struct step_sheet *sheet, enum column column)
{
    return sheet->places[column] < MIN(sheet->width, sheet->row->cells.count)
               ? sheet->row->cells.at[sheet->places[column]]
               : "";
}

/* Where commas do not separate cells, one may stand for the decimal point. */
static bool parse_time(const struct step_sheet *sheet, const char *cell, double *time)
{
    char *text = format_text("%s", cell), *comma = strchr(text, ',');
    if (comma && sheet->row->separator != ',' && !strchr(text, '.'))
        *comma = '.';
    bool valid = parse_real(text, time) && *time >= 0 && *time < 1e18;
    memory_release(text);
    return valid;
}

/* "(0, 1, 2, 3)": the ranks of one stage, which the lowest of them stands for. */
static void note_stage(const char *ranks, struct map *stage_of_rank)
{
    uint64_t rank, first = UINT64_MAX;
    while (*(ranks += strcspn(ranks, "0123456789")) && scan_unsigned(&ranks, &rank) &&
           rank < INT32_MAX) {
        first = first == UINT64_MAX ? rank : first;
        map_put(stage_of_rank, rank, (uint32_t)first);
    }
}

static const char *read_row(void *context, const struct csv_record *row)
{
    struct step_sheet *sheet = context;
    sheet->row = row;
    const char *number = cell_in(sheet, STEP), *type = cell_in(sheet, ROW_TYPE);
    struct rank_step step = {.number = parse_step(number)};
    if (strcasecmp(type, "stage") == 0) {
        note_stage(cell_in(sheet, ROW_INDEX), &sheet->stage_of_rank);
        return NULL;
    }
    if (row->cells.count < sheet->width && row->cells.count <= sheet->places[FREE_TIME] + 1)
        return format_text("line %" PRIu64 " is cut short", row->line);
    if (row->cells.count > sheet->width && *row->cells.at[sheet->width])
        return format_text("line %" PRIu64
                           " has more cells than the header; is the decimal point a comma?",
                           row->line);
    for (enum column column = 0; column <= FREE_TIME; column++)
        if (!parse_time(sheet, cell_in(sheet, column), &step.time[column]))
            return format_text("line %" PRIu64
                               ": %s is \"%.40s\", not a plain number of microseconds",
                               row->line, HEADINGS[column], cell_in(sheet, column));
    if (*number && step.number == NO_STEP)
        return format_text("line %" PRIu64 ": Step is \"%.40s\", not a number", row->line, number);
    if (!*type && *cell_in(sheet, ROW_INDEX))
        return format_text(
            "line %" PRIu64 " has an Index, but no Type to say whether that is a rank", row->line);
    int64_t rank = *type ? parse_step(cell_in(sheet, ROW_INDEX)) : NO_RANK;
    if (*type && rank == NO_RANK)
        return format_text("line %" PRIu64 ": Index is \"%.40s\", not a rank", row->line,
                           cell_in(sheet, ROW_INDEX));
    add_step_row(rank_for(&sheet->index, parse_step(cell_in(sheet, DEVICE)), rank), step);
    return NULL;
}

const char *read_step_csv(const char *path, struct job *job)
{
    static const struct csv_format FORMAT = {
        .largest = 256 << 20,
        .is_header = is_header,
        .no_header = "no header with Computing, Communication(Not Overlapped) and Free; expected a "
                     "step_trace_time.csv",
        .take = read_row,
    };
    struct step_sheet sheet = {.index = {path, .job = job}};
    uint32_t first = job->ranks.count;
    const char *problem = read_csv(path, &FORMAT, &sheet);
    for (uint32_t i = first; i < job->ranks.count; i++) {
        uint32_t stage = map_get(&sheet.stage_of_rank, (uint64_t)job->ranks.at[i].number);
        job->ranks.at[i].placement.stage = stage == NO_INDEX ? -1 : (int64_t)stage;
    }
    return problem || job->ranks.count > first ? problem : "has a header but no rows";
}
