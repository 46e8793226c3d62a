/* The parts of the drop-in for msprof. */
#pragma once

#include "cli/captures.h"

/* Whether the word is a flag that only msprof has, for parsing or for collecting. */
bool is_msprof_flag(const char *word);

/* --reports: the layers that the file switches off or leaves out. False after printing why. */
bool read_hidden_layers(const char *path, name_list *hidden);

/* --query and --parse: a row for each model of each device. */
void print_query(capture_list captures, struct tally *tally);
