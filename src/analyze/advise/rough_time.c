#include "analyze/advise/rough_time.h"

#include "base/scope.h"

const char *rough_time(double us)
{
    double value = us < 1e3 ? us : us < 1e6 ? us / 1e3 : us / 1e6;
    return format_text("%.*f %s", (value < 10) + (value < 100), value,
                       us < 1e3   ? "us"
                       : us < 1e6 ? "ms"
                                  : "s");
}
