/* Numbers in sentences. */
#pragma once

/* "1 kernel", "2 kernels", "3 copies". The count is rounded; the noun's last word is inflected. */
const char *counted(double count, const char *noun);

/* A share of a whole, as "40.1%". One that is neither nothing nor all never reads as if it were:
 * it is "under 0.1%" or "over 99.9%". */
const char *share_text(double part, double whole);
