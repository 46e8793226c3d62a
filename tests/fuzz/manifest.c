/* What an export reads of the one before it: the manifest, and how much each other file holds. */
#include "export/manifest.h"
#include "base/texts.h"
#include "export/holding.h"
#include "target.h"

void fuzz_manifest(const struct trial *trial)
{
    name_list names = {0};
    list_folder(trial->in, false, &names);
    array_each (name, &names) {
        const char *path = path_join(trial->in, *name);
        if (!same_text(*name, "manifest.json")) {
            count_values(path, *name);
            continue;
        }
        struct earlier_export earlier = read_manifest(path, "");
        array_each (file, &earlier.files)
            require(*file->name != '/' && !strstr(format_text("/%s/", file->name), "/../"),
                    "a manifest cannot name a file outside its folder");
    }
}
