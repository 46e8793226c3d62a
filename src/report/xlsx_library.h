/* The functions of libxlsxwriter. A shared one is loaded only to write a workbook: it brings
 * OpenSSL with it, which would cost every command 2 MB and a millisecond. */
#pragma once

#include <xlsxwriter.h>

#define EACH_XLSX_FUNCTION(X)                                                                      \
    X(chart_add_series)                                                                            \
    X(chart_axis_major_gridlines_set_line)                                                         \
    X(chart_axis_set_min)                                                                          \
    X(chart_axis_set_name)                                                                         \
    X(chart_axis_set_num_format)                                                                   \
    X(chart_axis_set_reverse)                                                                      \
    X(chart_series_set_categories)                                                                 \
    X(chart_series_set_name)                                                                       \
    X(chart_series_set_values)                                                                     \
    X(chart_title_set_name)                                                                        \
    X(format_set_bg_color)                                                                         \
    X(format_set_bold)                                                                             \
    X(format_set_indent)                                                                           \
    X(format_set_num_format)                                                                       \
    X(format_set_text_wrap)                                                                        \
    X(lxw_strerror)                                                                                \
    X(workbook_add_chart)                                                                          \
    X(workbook_add_format)                                                                         \
    X(workbook_add_worksheet)                                                                      \
    X(workbook_close)                                                                              \
    X(workbook_new_opt)                                                                            \
    X(worksheet_autofilter)                                                                        \
    X(worksheet_freeze_panes)                                                                      \
    X(worksheet_insert_chart_opt)                                                                  \
    X(worksheet_set_column)                                                                        \
    X(worksheet_write_number)                                                                      \
    X(worksheet_write_string)

#define POINTER_TO(name) __typeof__(name) *(name);
extern struct xlsx_library {
    EACH_XLSX_FUNCTION(POINTER_TO)
} xlsx;
#undef POINTER_TO

/* Fills `xlsx`. Returns NULL, or why it cannot. */
const char *load_xlsx_library(void);
