// One attempt to connect, and the connection that it makes: whole messages in, bytes out.
#pragma once

#include "common/base/text.h"
#include "proto/rpc.h"

#include <uv.h>

typedef struct Link Link;

// None is called from within a function below, or after link_close. After `on_lost`, close the link.
typedef struct {
    void (*on_open)(void *owner);
    void (*on_message)(void *owner, const RpcMessage *message, size_t size);
    void (*on_lost)(void *owner, const Error *why); // ERROR_IO, unless what arrived was not msgpack-rpc
} LinkEvents;

// Tries the addresses of `host` one after another, until one answers.
Link *link_open(uv_loop_t *loop, const char *host, uint16_t port, const LinkEvents *events, void *owner);
void link_close(Link *link); // its memory is released as the loop runs on

// Both need a link that has opened.
void link_send(Link *link, Text *bytes); // takes them, and leaves `bytes` empty
void link_set_reading(Link *link, bool reading);
