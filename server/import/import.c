#include "server/import/import.h"

#include "server/import/report.h"
#include "server/import/write_world.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

bool path_is_save(const char *path) {
    struct stat status;
    return !fnmatch("*.@(save|zip|xml|xml.gz)", path, FNM_EXTMATCH | FNM_CASEFOLD) ||
           (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

bool import_save(const char *path, Import *import, Error *error) {
    Save save;
    if (!save_read(path, &save, error)) return false;
    Base base;
    base_build(&save, &base);
    *import = (Import){.report = report_of(&base), .digest = base.save.digest};
    write_world(&base, &import->world);
    base_free(&base);
    return true;
}

void import_free(Import *import) {
    list_free(&import->world);
    json_decref(import->report);
    *import = (Import){0};
}

char *save_title_path(const char *path) {
    char *title = realpath(path, NULL);
    if (!title) return copy_string(path);
    if (!fnmatch("*.gz", title, FNM_CASEFOLD)) *strrchr(title, '.') = '\0';
    if (!fnmatch("*/world.xml", title, FNM_CASEFOLD)) *strrchr(title, '/') = '\0';
    return title;
}
