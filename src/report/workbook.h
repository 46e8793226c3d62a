/* An answer as an Excel workbook: the verdict, then a sheet for each table. */
#pragma once

#include "base/diagnostics.h"
#include "model/answer.h"

bool write_workbook(const char *path, const struct answer *answer, diagnostic_list *diagnostics);
