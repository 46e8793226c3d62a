#include "read/import/sheet.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/words.h"

#define LARGEST_SHEET (UINT64_C(64) << 30)

enum { LONGEST_NUMBER = 64, NAME_COLUMN = 1 /* in the tables that have names */ };

static bool same_spelling(const char *cell, const char *spelling)
{
    for (;; cell++, spelling++) {
        cell += strspn(cell, " _\"");
        if ((*spelling == '(' && starts_with(cell, "\uFF08")) ||
            (*spelling == ')' && starts_with(cell, "\uFF09"))) {
            cell += strlen("\uFF08") - 1; /* as Chinese keyboards type them */
            continue;
        }
        spelling += strspn(spelling, " _");
        if (!*cell || !*spelling || *spelling == '|')
            return !*cell && (!*spelling || *spelling == '|');
        if (tolower((unsigned char)*cell) != tolower((unsigned char)*spelling))
            return false;
    }
}

static bool same_heading(const char *cell, const char *spellings)
{
    for (const char *at = spellings; at; at = strchr(at, '|') ? strchr(at, '|') + 1 : NULL)
        if (same_spelling(cell, at))
            return true;
    return false;
}

static bool find_columns(struct sheet *sheet, const name_list *cells)
{
    const struct sheet_layout *layout = sheet->layout;
    for (uint32_t column = 0; column < layout->columns; column++) {
        sheet->places[column] = NO_INDEX;
        for (uint32_t i = cells->count; i--;)
            if (same_heading(cells->at[i], layout->headings[column]))
                sheet->places[column] = i;
        if (column < layout->required && !has_column(sheet, column))
            return false;
    }
    for (sheet->width = cells->count; !*cells->at[sheet->width - 1];)
        sheet->width--;
    return true;
}

bool is_sheet(const struct sheet_layout *layout, const struct file_head *head)
{
    enum { MOST_LINES = 21 };
    struct sheet sheet = {.layout = layout};
    const char *line = head->bytes.at;
    bool found = false;
    for (int i = 0; i < MOST_LINES && *line && !found; i++) {
        size_t length = strcspn(line, "\r\n");
        char *text = format_text("%.*s", (int)length, line);
        name_list cells = split_list(text, ",;\t|");
        found = find_columns(&sheet, &cells);
        array_release(&cells);
        memory_release(text);
        line += length + strspn(line + length, "\r\n");
    }
    return found;
}

bool is_blank(const char *cell)
{
    return !*cell || ((*cell | 0x20) == 'n' && strcasecmp(cell, "N/A") == 0);
}

/* What a number shows about the marks of its file. */
enum mark_use { POINT_IS_DECIMAL = 1, POINT_GROUPS = 2, COMMA_IS_DECIMAL = 4, COMMA_GROUPS = 8 };

/* Whether the text up to `end` is digits in groups of three, between such marks. */
static bool is_grouped(const char *text, const char *end, char mark)
{
    size_t lead = strspn(text, "0123456789");
    if (!lead || lead > 3 || *text == '0')
        return false;
    for (text += lead; text < end; text += 4)
        if (*text != mark || strspn(text + 1, "0123456789") != 3)
            return false;
    return text == end;
}

/* 0 for a number without marks, and for one such as 1,234 that could be either. */
static unsigned marks_shown(const char *text)
{
    const char *point = strrchr(text, '.'), *comma = strrchr(text, ',');
    if (point && comma)
        return point > comma ? POINT_IS_DECIMAL | COMMA_GROUPS : COMMA_IS_DECIMAL | POINT_GROUPS;
    const char *mark = point ? point : comma;
    if (!mark || !isdigit((unsigned char)*text))
        return 0;
    if (!is_grouped(text, text + strlen(text), *mark))
        return point ? POINT_IS_DECIMAL : COMMA_IS_DECIMAL;
    return strchr(text, *mark) == mark ? 0 : point ? POINT_GROUPS : COMMA_GROUPS;
}

static bool is_header(void *context, const struct csv_record *row)
{
    return find_columns(context, &row->cells);
}

static const char *survey_row(void *context, const struct csv_record *row)
{
    struct sheet *sheet = context;
    sheet->row = row;
    for (uint32_t column = 0; column < sheet->layout->columns; column++)
        if (sheet->layout->numbers >> column & 1)
            sheet->marks |= marks_shown(cell_of(sheet, column));
    return NULL;
}

static const char *stream_sheet(struct sheet *sheet,
                                bool (*find_header)(void *context, const struct csv_record *row),
                                const char *(*take)(void *context, const struct csv_record *row))
{
    const struct sheet_layout *layout = sheet->layout;
    struct buffer wanted = {0};
    for (uint32_t i = 0; i < layout->required; i++)
        put_format(&wanted, "%s%.*s",
                   !i                         ? ""
                   : i + 1 < layout->required ? ", "
                                              : " and ",
                   (int)strcspn(layout->headings[i], "|"), layout->headings[i]);
    const struct csv_format format = {
        .largest = LARGEST_SHEET,
        .encoding = sheet->builder->encoding,
        .is_header = find_header,
        .no_header =
            format_text("no header with %s; expected a %s", buffer_text(&wanted), layout->what),
        .take = take,
    };
    return read_csv(sheet->path, &format, sheet);
}

/* The file's other numbers tell what the one mark of 1,234 or 1.234 is. 0 if they do not. */
static unsigned marks_of_file(struct sheet *sheet, char mark)
{
    if (mark == '.' && sheet->row->separator == ',' && !sheet->is_surveyed)
        return POINT_IS_DECIMAL;
    if (!sheet->is_surveyed) {
        struct sheet survey = *sheet;
        stream_sheet(&survey, is_header, survey_row);
        sheet->marks = survey.marks;
        sheet->is_surveyed = true;
    }
    bool has_commas = sheet->marks & (COMMA_IS_DECIMAL | POINT_GROUPS);
    bool has_points = sheet->marks & (POINT_IS_DECIMAL | COMMA_GROUPS);
    if (has_commas && has_points)
        return mark == ',' && !(sheet->marks & COMMA_GROUPS) ? COMMA_IS_DECIMAL : 0;
    if (has_commas || (!has_points && mark == ',' && sheet->row->separator == ';'))
        return COMMA_IS_DECIMAL;
    return has_points || mark == '.' ? POINT_IS_DECIMAL : 0;
}

enum spelling { SPELLED_PLAINLY, SPELLED_BADLY, SPELLED_AMBIGUOUSLY };

/* Makes `*text` a number with a decimal point and no groups, in `room` if it must change. */
static enum spelling respell(struct sheet *sheet, const char **text, char room[LONGEST_NUMBER])
{
    const char *cell = *text, *mark = strchr(cell, ',');
    if (!mark && sheet->row->separator == ',' && !sheet->is_surveyed)
        return SPELLED_PLAINLY;
    if (!mark && !(mark = strchr(cell, '.')))
        return SPELLED_PLAINLY;
    if (strlen(cell) >= LONGEST_NUMBER || !isdigit((unsigned char)*cell))
        return SPELLED_BADLY;
    unsigned marks = marks_shown(cell);
    if (!marks && !(marks = marks_of_file(sheet, *mark)))
        return SPELLED_AMBIGUOUSLY;
    char decimal = marks & (COMMA_IS_DECIMAL | POINT_GROUPS) ? ',' : '.';
    char group = decimal == ',' ? '.' : ',';
    const char *fraction = strchrnul(cell, decimal);
    if (strchr(cell, group) && !is_grouped(cell, fraction, group))
        return SPELLED_BADLY;
    for (*text = room; *cell; cell++)
        if (*cell != group || cell > fraction)
            *room++ = (char)(cell == fraction ? '.' : *cell);
    *room = '\0';
    return SPELLED_PLAINLY;
}

/* Today's instants have 19 digits, which a double would round. */
static bool parse_thousandths(const char *text, int64_t *thousandths, bool *has_exponent)
{
    const int64_t largest = 4000000000000000;
    int64_t whole = 0, fraction = 0;
    const char *at = text;
    double real;
    for (; isdigit((unsigned char)*at) && whole < largest; at++)
        whole = whole * 10 + (*at - '0');
    at += *at == '.' && at > text;
    for (int place = 0; place < 4; place++)
        fraction = fraction * 10 + (isdigit((unsigned char)*at) ? *at++ - '0' : 0);
    while (isdigit((unsigned char)*at))
        at++;
    if (!*at && at > text && whole < largest) {
        *thousandths = whole * 1000 + (fraction + 5) / 10;
        return true;
    }
    if (!parse_real(text, &real) || !(real >= 0 && real < (double)largest))
        return false;
    *has_exponent = true;
    *thousandths = llround(real * 1000);
    return true;
}

/* Some locales put a space that does not break between groups of thousands. */
static const char *without_group_spaces(const char *cell, char room[LONGEST_NUMBER])
{
    if (!strpbrk(cell, "\xC2\xE2") || strlen(cell) >= LONGEST_NUMBER)
        return cell;
    char *to = room;
    while (*cell) {
        size_t space = starts_with(cell, "\xC2\xA0")       ? 2
                       : starts_with(cell, "\xE2\x80\xAF") ? 3
                                                           : 0;
        if (space && strspn(cell + space, "0123456789") == 3)
            cell += space;
        *to++ = *cell++;
    }
    *to = '\0';
    return room;
}

const char *read_amount(struct sheet *sheet, uint32_t column, int64_t *thousandths)
{
    char room[LONGEST_NUMBER] = "", joined[LONGEST_NUMBER] = "";
    const char *cell = cell_of(sheet, column), *text = without_group_spaces(cell, joined);
    enum spelling spelling = respell(sheet, &text, room);
    if (spelling == SPELLED_PLAINLY && parse_thousandths(text, thousandths, &sheet->met_exponent))
        return NULL;
    if (sheet->first_flaw) /* only that one is told */
        return sheet->first_flaw;
    const char *heading = sheet->layout->headings[column];
    return format_text("%.*s is \"%.40s\", %s", (int)strcspn(heading, "|"), heading, cell,
                       spelling == SPELLED_AMBIGUOUSLY
                           ? "and nothing tells whether that mark is a decimal point or separates "
                             "thousands; save the file without thousands separators"
                           : "not a plain number");
}

double real_in(struct sheet *sheet, const char *cell)
{
    char room[LONGEST_NUMBER];
    double real;
    if (cell[0] == '0' && (!cell[1] || (cell[1] == '.' && cell[2] == '0' && !cell[3])))
        return 0; /* most metrics are */
    return respell(sheet, &cell, room) == SPELLED_PLAINLY && parse_real(cell, &real) &&
                   fabs(real) < 1e18
               ? real
               : NAN;
}

int64_t whole_in(struct sheet *sheet, uint32_t column)
{
    double real = real_in(sheet, cell_of(sheet, column));
    return real >= 0 && real <= UINT32_MAX && real == floor(real) ? (int64_t)real : -1;
}

static bool labels_totals(const char *cell)
{
    return same_heading(
        cell, "Total|Total:|Totals|Grand Total|Average|\u5408\u8BA1|\u603B\u8BA1|\u6C47\u603B");
}

/* A kernel may be called Total too, but it has more in its row than a label and sums. */
static bool is_row_of_totals(const struct sheet *sheet)
{
    const char *key = cell_of(sheet, sheet->layout->key), *name = cell_of(sheet, NAME_COLUMN);
    array_each (cell, &sheet->row->cells)
        if (!is_blank(*cell))
            return !isdigit((unsigned char)**cell) && labels_totals(*cell) &&
                   (*cell != name || !*key || key == name);
    return false;
}

static bool begin_sheet(void *context, const struct csv_record *row)
{
    struct sheet *sheet = context;
    if (!find_columns(sheet, &row->cells))
        return false;
    if (sheet->layout->begin)
        sheet->layout->begin(sheet, row);
    return true;
}

static const char *check_width(const struct sheet *sheet)
{
    const name_list *cells = &sheet->row->cells;
    if (cells->count < sheet->width)
        return "it is cut short, with fewer cells than the header";
    for (uint32_t i = sheet->width; i < cells->count; i++)
        if (*cells->at[i] && sheet->row->separator == ',' && isdigit((unsigned char)*cells->at[i]))
            return "it has more cells than the header; is the decimal point a comma?";
    return NULL;
}

static const char *take_row(void *context, const struct csv_record *row)
{
    struct sheet *sheet = context;
    sheet->row = row;
    const char *first = cell_of(sheet, 0);
    if (!isdigit((unsigned char)*first) && same_heading(first, sheet->layout->headings[0]))
        return NULL; /* files that were joined repeat their header */
    if (is_row_of_totals(sheet))
        return NULL;
    const char *flaw = check_width(sheet);
    flaw = flaw ? flaw : sheet->layout->take(sheet);
    sheet->builder->records += !flaw;
    sheet->builder->skipped += flaw != NULL;
    if (flaw && !sheet->first_flaw)
        sheet->first_flaw = format_text("line %" PRIu64 ": %s", row->line, flaw);
    return NULL;
}

const char *read_sheet(const struct sheet_layout *layout, struct builder *builder, const char *path,
                       void *context)
{
    struct sheet sheet = {.layout = layout, .builder = builder, .context = context, .path = path};
    const char *problem = stream_sheet(&sheet, begin_sheet, take_row);
    if (sheet.first_flaw)
        diagnose_format(&builder->profile->diagnostics, SEVERITY_WARNING, builder->file,
                        "%s; %s left out", sheet.first_flaw,
                        builder->skipped == 1
                            ? "that row is"
                            : format_text("%s are", counted((double)builder->skipped, "row")));
    return problem;
}
