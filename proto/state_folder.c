#include "proto/state_folder.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>

bool state_root(Text *path, Error *error) {
    const char *state_home = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state_home && *state_home)
        text_printf(path, "%s/atmosd", state_home);
    else if (home && *home)
        text_printf(path, "%s/.local/state/atmosd", home);
    else
        return failure(error, ERROR_NOT_FOUND, "neither XDG_STATE_HOME nor HOME is set; name a folder with --state");
    return true;
}

bool state_folder_address(const char *folder, char address[ADDRESS_BYTES], Error *error) {
    Text path = {0};
    text_printf(&path, "%s/" STATE_ADDRESS_FILE, folder);
    FILE *file = fopen(path.items, "re");
    const int cause = errno;
    list_free(&path);
    if (!file && cause != ENOENT && cause != ENOTDIR)
        return failure(error, ERROR_IO, "cannot read %s/" STATE_ADDRESS_FILE ": %s", folder, strerror(cause));
    const bool running = file && flock(fileno(file), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
                         fgets(address, ADDRESS_BYTES, file);
    if (file) fclose(file);
    if (!running) return failure(error, ERROR_NOT_FOUND, "no server is running in %s", folder);
    address[strcspn(address, "\n")] = '\0';
    return true;
}

bool state_folder_token(const char *folder, char token[TOKEN_BYTES], Error *error) {
    Text path = {0};
    text_printf(&path, "%s/" STATE_TOKEN_FILE, folder);
    const bool read = token_file_read(path.items, token, error);
    list_free(&path);
    return read;
}

bool token_file_read(const char *path, char token[TOKEN_BYTES], Error *error) {
    FILE *file = fopen(path, "re");
    if (!file) return failure(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_IO, "%s: %s", path, strerror(errno));
    unsigned char bytes[4096];
    size_t start = 0, end = fread(bytes, 1, sizeof bytes, file);
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return failure(error, ERROR_IO, "%s: %s", path, strerror(cause));

    const bool cut_short = end == sizeof bytes;
    if (end >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3)) start = 3;
    while (start < end && isspace(bytes[start])) start++;
    while (start < end && isspace(bytes[end - 1])) end--;
    if (start == end) return failure(error, ERROR_BAD_REQUEST, "%s is empty, and should hold a token", path);
    if (memchr(bytes, '\0', end))
        return failure(error, ERROR_BAD_REQUEST, "%s is UTF-16 or not text; save it as UTF-8", path);
    for (size_t i = start; i < end; i++)
        if (bytes[i] <= ' ' || bytes[i] > '~')
            return failure(error, ERROR_BAD_REQUEST, "%s: a token is one line of ASCII, without spaces", path);
    if (cut_short || end - start >= TOKEN_BYTES)
        return failure(error, ERROR_LIMIT, "%s: a token has at most %d characters", path, TOKEN_BYTES - 1);
    memcpy(token, bytes + start, end - start);
    token[end - start] = '\0';
    return true;
}

bool address_split(const char *address, char host[ADDRESS_BYTES], uint16_t *port, Error *error) {
    const char *colon = strrchr(address, ':');
    char *end = NULL;
    const unsigned long number = colon && isdigit((uint8_t)colon[1]) ? strtoul(colon + 1, &end, 10) : 0;
    if (!end || *end || number > UINT16_MAX || colon == address || colon - address >= ADDRESS_BYTES - 8)
        return failure(error, ERROR_BAD_REQUEST, "\"%s\" is not HOST:PORT, as in 127.0.0.1:7450", address);
    const int brackets = address[0] == '[' && colon[-1] == ']';
    snprintf(host, ADDRESS_BYTES, "%.*s", (int)(colon - address) - 2 * brackets, address + brackets);
    *port = (uint16_t)number;
    return true;
}
