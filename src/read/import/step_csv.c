/* step_trace_time.csv and cluster_step_trace_time.csv, also as a spreadsheet saves them again. */
#include <ctype.h>
#include <strings.h>

#include "base/number.h"
#include "io/json.h"
#include "read/import/building.h"
#include "read/import/import.h"

enum { LARGEST_STEP_CSV = 256 << 20, LONGEST_LINE = 4 << 20, MOST_TITLE_ROWS = 20 };

/* The first three are in the order of enum share, and must be there. */
enum column { COMPUTING_TIME, EXPOSED_TIME, FREE_TIME, STEP, DEVICE, ROW_TYPE, ROW_INDEX, COLUMNS };

static const char *const HEADINGS[COLUMNS] = {
    "Computing", "Communication(Not Overlapped)", "Free", "Step", "Device_id", "Type", "Index"};

struct sheet {
    char *rest;
    char separator;
    uint32_t line, width, places[COLUMNS];
    name_list cells;
    const char *overlong; /* says which line was the first */
};

static char *trimmed(char *start, char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return start;
}

/* Splits the line in place. */
static void split_cells(struct sheet *sheet, char *line)
{
    sheet->cells.count = 0;
    for (bool more = true; more; line++) {
        char *start = line, *out = line;
        for (bool quoted = false; *line && (quoted || *line != sheet->separator); line++) {
            if (*line == '"')
                quoted = !quoted;
            else
                *out++ = *line;
        }
        more = *line;
        array_push(&sheet->cells, trimmed(start, out));
    }
}

static char *next_line(struct sheet *sheet)
{
    char *line = sheet->rest;
    size_t length = strcspn(line, "\r\n");
    if (!*line)
        return NULL;
    sheet->rest +=
        length + (line[length] == '\r' && line[length + 1] == '\n') + (line[length] != '\0');
    line[length] = '\0';
    sheet->line++;
    if (length <= LONGEST_LINE)
        return line;
    if (!sheet->overlong)
        sheet->overlong = format_text("line %u is longer than 4 MiB", sheet->line);
    return line + length;
}

static bool is_header(struct sheet *sheet, const char *line)
{
    for (const char *separator = ",;\t|"; *separator; separator++) {
        sheet->separator = *separator;
        split_cells(sheet, format_text("%s", line));
        sheet->width = sheet->cells.count;
        for (enum column column = 0; column < COLUMNS; column++) {
            uint32_t *place = &sheet->places[column];
            for (*place = 0; *place < sheet->width &&
                             strcasecmp(sheet->cells.at[*place], HEADINGS[column]) != 0;)
                ++*place;
        }
        if (sheet->places[COMPUTING_TIME] < sheet->width &&
            sheet->places[EXPOSED_TIME] < sheet->width && sheet->places[FREE_TIME] < sheet->width)
            return true;
    }
    return false;
}

static const char *cell_in(const struct sheet *sheet, enum column column)
{
    return sheet->places[column] < MIN(sheet->width, sheet->cells.count)
               ? sheet->cells.at[sheet->places[column]]
               : "";
}

/* Where commas do not separate cells, one may stand for the decimal point. */
static bool parse_time(const struct sheet *sheet, const char *cell, double *time)
{
    char *text = format_text("%s", cell), *comma = strchr(text, ',');
    if (comma && sheet->separator != ',' && !strchr(text, '.'))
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

static const char *read_row(const struct sheet *sheet, struct rank_index *index,
                            struct map *stage_of_rank)
{
    const char *number = cell_in(sheet, STEP), *type = cell_in(sheet, ROW_TYPE);
    struct rank_step step = {.number = parse_step(number)};
    if (strcasecmp(type, "stage") == 0) {
        note_stage(cell_in(sheet, ROW_INDEX), stage_of_rank);
        return NULL;
    }
    if (sheet->cells.count < sheet->width && sheet->cells.count <= sheet->places[FREE_TIME] + 1)
        return format_text("line %u is cut short", sheet->line);
    if (sheet->cells.count > sheet->width && *sheet->cells.at[sheet->width])
        return format_text("line %u has more cells than the header; is the decimal point a comma?",
                           sheet->line);
    for (enum column column = 0; column <= FREE_TIME; column++)
        if (!parse_time(sheet, cell_in(sheet, column), &step.time[column]))
            return format_text("line %u: %s is \"%.40s\", not a plain number of microseconds",
                               sheet->line, HEADINGS[column], cell_in(sheet, column));
    if (*number && step.number == NO_STEP)
        return format_text("line %u: Step is \"%.40s\", not a number", sheet->line, number);
    if (!*type && *cell_in(sheet, ROW_INDEX))
        return format_text("line %u has an Index, but no Type to say whether that is a rank",
                           sheet->line);
    int64_t rank = *type ? parse_step(cell_in(sheet, ROW_INDEX)) : NO_RANK;
    if (*type && rank == NO_RANK)
        return format_text("line %u: Index is \"%.40s\", not a rank", sheet->line,
                           cell_in(sheet, ROW_INDEX));
    add_step_row(rank_for(index, parse_step(cell_in(sheet, DEVICE)), rank), step);
    return NULL;
}

const char *read_step_csv(const char *path, struct job *job)
{
    struct buffer text = {0};
    const char *problem = read_text_file(path, LARGEST_STEP_CSV, &text);
    if (problem || strlen(text.at) < text.size)
        return problem ? problem : "not text: it holds NUL bytes, as UTF-16 or a workbook does";
    struct sheet sheet = {.rest = text.at};
    struct rank_index index = {path, .job = job};
    struct map stage_of_rank = {0};
    uint32_t first = job->ranks.count;
    char *line;
    while ((line = next_line(&sheet)) && !is_header(&sheet, line))
        if (sheet.line > MOST_TITLE_ROWS)
            *sheet.rest = '\0';
    if (!line)
        return sheet.overlong
                   ? sheet.overlong
                   : "no header with Computing, Communication(Not Overlapped) and Free; expected a "
                     "step_trace_time.csv";
    while ((line = next_line(&sheet))) {
        if (!line[strspn(line, " \t,;\"\x1A")])
            continue;
        split_cells(&sheet, line);
        const char *flaw = read_row(&sheet, &index, &stage_of_rank);
        problem = problem ? problem : flaw;
    }
    for (uint32_t i = first; i < job->ranks.count; i++) {
        uint32_t stage = map_get(&stage_of_rank, (uint64_t)job->ranks.at[i].number);
        job->ranks.at[i].placement.stage = stage == NO_INDEX ? -1 : (int64_t)stage;
    }
    buffer_release(&text);
    problem = problem ? problem : sheet.overlong;
    return problem || job->ranks.count > first ? problem : "has a header but no rows";
}
