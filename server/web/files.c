#include "server/web/files.h"

#include <string.h>

const WebFile *web_file_find(const char *path) {
    for (const WebFile *file = web_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file;
    return NULL;
}
