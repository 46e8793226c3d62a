/* Keeps the names of hosts and users, and paths, out of a report that is meant to be passed on. */
#pragma once

#include "base/names.h"
#include "model/setup.h"

/* The host and user that the capture, its path and this machine name. `run` may be NULL. */
name_list private_words(const struct setup *setup, const char *capture, const char *run);
/* The text, shortened if need be, or words that say that it is withheld. */
const char *disclosed(const name_list *private, const char *text);
