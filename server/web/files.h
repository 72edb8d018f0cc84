// The viewer's files, which the build bundles from client/web and compiles in.
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; // as it is requested: "/" for the page, "/viewer.js"
    const char *media_type;
    const unsigned char *bytes;
    size_t size;
} WebFile;

// Ends in a row whose path is NULL. That is its only row when built with -DATMOS_WEB=OFF.
extern const WebFile web_files[];

const WebFile *web_file_find(const char *path); // NULL for none
