#include "export/database/tables.h"

static void write_part(struct database *db, const struct table *table)
{
    array_each (cell, &table->cells) {
        if (cell->type == CELL_TEXT)
            db_string(db, cell->text);
        else if (cell->type == CELL_REAL)
            db_real(db, cell->real);
        else if (cell->type == CELL_NONE)
            db_null(db);
        else
            db_integer(db, cell->integer);
    }
}

void write_sample_tables(struct database *db, const struct exporter *exporter)
{
    table_groups groups = group_by_name(&exporter->profile->samples.database_tables);
    array_each (parts, &groups) {
        struct buffer columns = {0};
        array_each (column, &parts->at[0]->columns)
            put_format(&columns, "%s%s", columns.size ? "," : "", *column);
        begin_table(db, parts->at[0]->name, buffer_text(&columns));
        array_each (table, parts)
            write_part(db, *table);
    }
}
