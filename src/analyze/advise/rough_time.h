/* Times in sentences. */
#pragma once

/* To about three digits, as in "1.25 ms". */
const char *rough_time(double us);
