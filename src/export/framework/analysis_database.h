/* analysis.db: the step times and the communication, in the frameworks' schema. */
#pragma once

#include "export/exporter.h"

#define ANALYSIS_DATABASE_KIND "analysis_database"

/* Writes nothing if no device did any work. */
void write_step_database(const struct exporter *exporter, struct staging *staging);
