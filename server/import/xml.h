// Streams the game's XML through Expat, within limits, and says plainly what is wrong with it.
#pragma once

#include "server/import/save.h"

enum { MAX_XML_DEPTH = 128 };

typedef enum {
    XML_SKIP,     // hear nothing more of this element
    XML_CHILDREN, // hear of its children, then of its end
    XML_TEXT,     // hear of its end, with its text
    XML_STOP,     // the handler has set the error
} XmlInterest;

typedef struct {
    XmlInterest (*start)(void *user, const char *tag, const char **attributes);
    // `text` is NULL after XML_CHILDREN, and is cut a little past MAX_SCRIPT_BYTES. False stops, like XML_STOP.
    bool (*end)(void *user, const char *text);
    void *user;
} XmlHandler;

bool xml_stream(ReadBytes *read_bytes, void *source, const XmlHandler *handler, Error *error);
