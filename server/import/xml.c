#include "server/import/xml.h"

#include "common/base/bounds.h"

#include <expat.h>

// Expat 2.9 deprecates these two for wider ones, which earlier versions lack.
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
#define XML_GetCurrentLineNumber XML_GetCurrentLineNumber64
#define XML_GetCurrentByteIndex XML_GetCurrentByteIndex64
#endif

#include <string.h>

enum {
    CHUNK_BYTES = 256 << 10,
    LONGEST_REFERENCE = 16,
    MAX_TOKEN_BYTES = 4 << 20, // Expat keeps a tag or comment whole, and may scan it again for each chunk
    MAX_TEXT_BYTES = MAX_SCRIPT_BYTES + 8,
};

typedef struct {
    XML_Parser parser;
    const XmlHandler *handler;
    Error *error;
    unsigned depth;
    unsigned deaf_depth; // that of the element whose children go unheard, or 0
    bool wants_text, has_root, stopped;
    Text text;
} Stream;

static void stop(Stream *stream) {
    stream->stopped = true;
    XML_StopParser(stream->parser, XML_FALSE);
}

static void on_text(void *user, const char *bytes, int length) {
    Stream *stream = user;
    const size_t room = MAX_TEXT_BYTES - stream->text.count;
    if (stream->depth == stream->deaf_depth)
        text_append(&stream->text, bytes, (size_t)length < room ? (size_t)length : room);
}

static void on_start(void *user, const char *tag, const char **attributes) {
    Stream *stream = user;
    if (stream->stopped) return;
    if (++stream->depth > MAX_XML_DEPTH) {
        error_set(stream->error, ERROR_LIMIT, NULL, "elements are nested over %d deep", MAX_XML_DEPTH);
        stop(stream);
        return;
    }
    if (stream->deaf_depth) return;
    stream->has_root = true;
    const XmlInterest interest = stream->handler->start(stream->handler->user, tag, attributes);
    if (interest == XML_STOP) stop(stream);
    if (interest != XML_CHILDREN) stream->deaf_depth = stream->depth;
    if (interest != XML_TEXT) return;
    stream->wants_text = true;
    stream->text.count = 0;
    text_append(&stream->text, "", 0);
    XML_SetCharacterDataHandler(stream->parser, on_text);
}

static void on_end(void *user, const char *tag) {
    (void)tag;
    Stream *stream = user;
    if (stream->stopped) return;
    const unsigned depth = stream->depth--;
    const char *text = NULL;
    if (stream->deaf_depth) {
        if (depth > stream->deaf_depth) return;
        stream->deaf_depth = 0;
        if (!stream->wants_text) return;
        stream->wants_text = false;
        XML_SetCharacterDataHandler(stream->parser, NULL);
        text = stream->text.items;
    }
    if (!stream->handler->end(stream->handler->user, text)) stop(stream);
}

// The game never writes one, and it is the only way to declare entities that expand.
static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id, int has_subset) {
    (void)system_id, (void)public_id, (void)has_subset;
    Stream *stream = user;
    error_set(stream->error, ERROR_BAD_REQUEST, NULL, "not a Stationeers save: it has a DOCTYPE, \"%.40s\"", name);
    stop(stream);
}

// The length of the character reference at `at` if XML forbids its character, else 0. The bytes end in a NUL.
static size_t illegal_reference_length(const char *at) {
    if (at[1] != '#') return 0;
    const bool is_hex = at[2] == 'x';
    const char *digits = at + 2 + is_hex;
    const size_t count = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    if (!count || digits[count] != ';') return 0;
    const unsigned long long point = strtoull(digits, NULL, is_hex ? 16 : 10);
    const bool is_legal = point == '\t' || point == '\n' || point == '\r' || (point >= 0x20 && point < 0xD800) ||
                          (point >= 0xE000 && point < 0xFFFE) || (point >= 0x10000 && point <= 0x10FFFF);
    return is_legal ? 0 : (size_t)(digits - at) + count + 1;
}

// The game writes references such as &#xB; for what players type. Each becomes a space. Returns the new length.
static size_t blank_illegal_references(char *bytes, size_t length) {
    char *const end = bytes + length;
    char *kept_end = bytes, *unmoved = bytes;
    for (char *at = bytes; (at = memchr(at, '&', (size_t)(end - at))); at++) {
        const size_t illegal = illegal_reference_length(at);
        if (!illegal) continue;
        memmove(kept_end, unmoved, (size_t)(at - unmoved));
        kept_end += at - unmoved;
        *kept_end++ = ' ';
        unmoved = at + illegal;
    }
    if (kept_end != unmoved) memmove(kept_end, unmoved, (size_t)(end - unmoved));
    return (size_t)(kept_end - bytes) + (size_t)(end - unmoved);
}

// How many of the last bytes may be the start of a reference that the next chunk completes.
static size_t unfinished_reference_length(const char *bytes, size_t length) {
    for (size_t back = 1; back <= length && back < LONGEST_REFERENCE && bytes[length - back] != ';'; back++)
        if (bytes[length - back] == '&') return back;
    return 0;
}

static bool explain_failure(const Stream *stream, size_t total_bytes, bool at_end) {
    Error *error = stream->error;
    const enum XML_Error code = XML_GetErrorCode(stream->parser);
    const char *cause = XML_ErrorString(code);
    if (!total_bytes) return failure(error, ERROR_BAD_REQUEST, "not a Stationeers save: the file is empty");
    if (!stream->has_root && !stream->stopped)
        return failure(error, ERROR_BAD_REQUEST, "not a Stationeers save: it is neither a ZIP file nor XML (%s)",
                       cause);
    if (stream->stopped) return false;
    if (at_end && stream->depth)
        return failure(error, ERROR_BAD_REQUEST, "the save is truncated: world.xml ends early, after %zu bytes",
                       total_bytes);
    // A forbidden reference gets this far only in UTF-16.
    const bool may_be_encoding = code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_BAD_CHAR_REF;
    return failure(error, ERROR_BAD_REQUEST, "the save is damaged: world.xml is not valid XML at line %lu: %s%s",
                   (unsigned long)XML_GetCurrentLineNumber(stream->parser), cause,
                   may_be_encoding ? "; if it is in another encoding, save it as UTF-8" : "");
}

static bool pump(Stream *stream, ReadBytes *read_bytes, void *source) {
    char held[LONGEST_REFERENCE];
    size_t held_length = 0, total_bytes = 0;
    XML_Index fed_bytes = 0, parsed_bytes = 0;
    for (size_t fresh = 1; fresh;) {
        char *bytes = XML_GetBuffer(stream->parser, CHUNK_BYTES + LONGEST_REFERENCE + 1);
        if (!bytes) return failure(stream->error, ERROR_LIMIT, "there is not enough memory to read the save");
        memcpy(bytes, held, held_length);
        if (!read_bytes(source, bytes + held_length, CHUNK_BYTES, &fresh, stream->error)) return false;
        total_bytes += fresh;
        size_t length = held_length + fresh;
        held_length = fresh ? unfinished_reference_length(bytes, length) : 0;
        length -= held_length;
        memcpy(held, bytes + length, held_length);
        bytes[length] = '\0';
        length = blank_illegal_references(bytes, length);
        if (XML_ParseBuffer(stream->parser, (int)length, !fresh) != XML_STATUS_OK)
            return explain_failure(stream, total_bytes, !fresh);

        fed_bytes += (XML_Index)length;
        const XML_Index reached = XML_GetCurrentByteIndex(stream->parser); // -1 when Expat put the chunk off
        if (reached > parsed_bytes) parsed_bytes = reached;
        if (fed_bytes - parsed_bytes > MAX_TOKEN_BYTES)
            return failure(stream->error, ERROR_LIMIT, "not a Stationeers save: one tag or comment is over %d MiB",
                           MAX_TOKEN_BYTES >> 20);
    }
    return true;
}

bool xml_stream(ReadBytes *read_bytes, void *source, const XmlHandler *handler, Error *error) {
    // Naming UTF-8 overrules the declaration, which an editor leaves as it was. Expat still follows a byte-order mark.
    Stream stream = {.parser = XML_ParserCreate("UTF-8"), .handler = handler, .error = error};
    if (!stream.parser) return failure(error, ERROR_LIMIT, "there is not enough memory to read the save");
    XML_SetUserData(stream.parser, &stream);
    XML_SetElementHandler(stream.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(stream.parser, on_doctype);
    const bool ok = pump(&stream, read_bytes, source);
    XML_ParserFree(stream.parser);
    list_free(&stream.text);
    return ok;
}
