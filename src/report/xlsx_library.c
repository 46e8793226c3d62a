#include "base/scope.h"

#ifdef MSPROF_PARSE_XLSX

#include <dlfcn.h>

#include "report/xlsx_library.h"

#ifdef MSPROF_PARSE_XLSX_FILE

struct xlsx_library xlsx;

const char *load_xlsx_library(void)
{
    void *library = dlopen(MSPROF_PARSE_XLSX_FILE, RTLD_NOW);
#define AND_FINDS(name) &&(xlsx.name = dlsym(library, #name))
    if (library EACH_XLSX_FUNCTION(AND_FINDS))
        return NULL;
    const char *cause = dlerror(); // NOLINT(concurrency-mt-unsafe): it is the thread's own
    return format_text("libxlsxwriter cannot be loaded: %s", cause ? cause : "out of memory");
}

#else

#define ADDRESS_OF(name) name,
struct xlsx_library xlsx = {EACH_XLSX_FUNCTION(ADDRESS_OF)};

const char *load_xlsx_library(void)
{
    return NULL;
}

#endif
#endif
