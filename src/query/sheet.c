#include "query/sheet.h"

struct row_sheet *new_sheet(enum relation_id table, uint32_t summary, const struct demand *demand)
{
    struct row_sheet *sheet = lasting((struct row_sheet){.table = table, .summary = summary});
    for (uint32_t i = 0; i < SCHEMA[table].field_count; i++)
        if (wants_field(demand, table, i))
            array_push(&sheet->columns, (struct sheet_column){.field = SCHEMA[table].fields[i]});
    return sheet;
}

static int64_t cell_of_text(struct row_sheet *sheet, const char *text)
{
    if (!text)
        return NO_VALUE;
    const char **kept = map_element(&sheet->text_at_address, (uintptr_t)text, &sheet->texts, text);
    return array_index(&sheet->texts, kept);
}

static int64_t cell_of_figure(struct row_sheet *sheet, const struct sql_field *field,
                              const struct facts *facts)
{
    const struct cell *cell = cell_named(facts->figures, facts->figure_row, field->figure);
    if (field->type == FIELD_TEXT)
        return cell_of_text(sheet, cell->type == CELL_TEXT ? cell->text : NULL);
    if (field->type == FIELD_REAL)
        return cell_of_real(cell_number(cell));
    return cell->type == CELL_INTEGER || cell->type == CELL_INSTANT ? cell->integer : NO_VALUE;
}

void add_facts(struct row_sheet *sheet, const struct facts *facts)
{
    enum { ROWS_BETWEEN_REPORTS = 1 << 16 };
    array_each (column, &sheet->columns) {
        const struct sql_field *field = &column->field;
        const void *member = (const char *)facts + field->offset;
        int64_t cell = field->figure                  ? cell_of_figure(sheet, field, facts)
                       : field->type == FIELD_INTEGER ? *(const int64_t *)member
                       : field->type == FIELD_REAL
                           ? cell_of_real(*(const double *)member)
                           : cell_of_text(sheet, *(const char *const *)member);
        array_push(&column->cells, cell);
    }
    if (++sheet->rows % ROWS_BETWEEN_REPORTS == 0)
        scope_report(0, 0);
}
