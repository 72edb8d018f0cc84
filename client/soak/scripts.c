#include "client/soak/scripts.h"

#include <math.h>
#include <string.h>

#define LONGEST_STALL_S 40.0 // long enough for the demo's deltas to fill the kernel's buffers and the server's queue

const char *const visitor_kind_names[VISITOR_KIND_COUNT] = {
#define X(constant, name) #name,
    VISITOR_KINDS(X)
#undef X
};

static void append(Script *script, const char *bytes, size_t size) {
    if (size) msgpack_sbuffer_write(&script->sent, bytes, size);
}
static void append_text(Script *script, const char *text) { append(script, text, strlen(text)); }

static void append_noise(Script *script, Random *random, uint32_t most) {
    for (uint32_t left = random_below(random, most); left; left--)
        append(script, &(char){(char)random_next(random)}, 1);
}

static msgpack_packer start_request(Script *script, const char *method, size_t parameters) {
    msgpack_packer packer;
    msgpack_packer_init(&packer, &script->sent, msgpack_sbuffer_write);
    rpc_pack_request(&packer, script->requests++, method, parameters);
    return packer;
}

static void pack_coord(msgpack_packer *packer, AtmosCoord at) {
    msgpack_pack_array(packer, 3);
    msgpack_pack_int32(packer, at.x);
    msgpack_pack_int32(packer, at.y);
    msgpack_pack_int32(packer, at.z);
}

static void subscribe_to_all(Script *script) {
    msgpack_packer packer = start_request(script, "subscribe", 1);
    msgpack_pack_map(&packer, 1);
    pack_text(&packer, "cells");
    pack_bool(&packer, true);
}

static void subscribe_to_some(Script *script, const Soak *soak, Random *random) {
    const bool cells = random_below(random, 4) != 0;
    const AtmosCoord from = soak_cell(soak, random);
    const int32_t side = (int32_t)random_below(random, 8);
    msgpack_packer packer = start_request(script, "subscribe", 1);
    msgpack_pack_map(&packer, cells ? 3 : 1);
    pack_text(&packer, "every");
    // At a low rate, a visitor that skipped ticks would wait longer than the soak does.
    msgpack_pack_uint32(&packer, soak->plan.rate_hz < 2 ? 1 : 1 + random_below(random, 4));
    if (!cells) return;
    pack_text(&packer, "cells");
    pack_bool(&packer, true);
    pack_text(&packer, "region");
    msgpack_pack_array(&packer, 2);
    pack_coord(&packer, from);
    pack_coord(&packer, (AtmosCoord){from.x + side, from.y + side, from.z + side});
}

static void converse(Script *script, const Soak *soak, Random *random) {
    start_request(script, "hello", 0);
    msgpack_packer packer = start_request(script, "get", 1);
    pack_text(&packer, "world.Tick");
    script->forbidden |= 1U << script->requests;
    start_request(script, "pause", 0);
    subscribe_to_some(script, soak, random);
}

static void send_garbage(Script *script, Random *random) {
    static const char *const starts[] = {"\xC1", "GET / HTTP/1.1\r\n\r\n", "\x93\x07\x01\x02", "\x81\x01\x02"};
    append_text(script, RANDOM_ITEM(random, starts));
    append_noise(script, random, 8192);
}

// The server must refuse these from the header alone, since the rest never comes.
static void claim_too_much(Script *script, Random *random) {
    static const char *const headers[] = {"\xDD", "\xDF", "\xDB", "\xC6"}; // array, map, str and bin, of 32 bits
    start_request(script, "get", 1);
    if (random_below(random, 5) == 0) {
        for (unsigned depth = 0; depth < 200; depth++) append_text(script, "\x91");
        return;
    }
    append_text(script, RANDOM_ITEM(random, headers));
    append_text(script, random_below(random, 2) ? "\xFF\xFF\xFF\xFF" : "\x7F\xFF\xFF\xFF");
}

static void misuse_http(Script *script, const Soak *soak, Random *random) {
    const uint32_t way = random_below(random, 4);
    append_text(script, way == 0 ? "GET /ws" : "GET /metrics");
    append_text(script, " HTTP/1.1\r\nHost: ");
    append_text(script, soak->child.http.address);
    if (way == 0) {
        append_text(script, "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                            "Sec-WebSocket-Key: YXRtb3Mtc29hay1jaGFvcw==\r\n\r\n");
        append_noise(script, random, 512);
        script->write_per_beat = 64;
    } else if (way == 1) {
        append_text(script, "\r\nCookie: ");
        for (unsigned i = 0; i < 8192; i++) append_text(script, "oversized");
    } else if (way == 2) {
        append_noise(script, random, 512);
    } else {
        append_text(script, "\r\n\r\n");
    }
}

Script script_choose(const Soak *soak, VisitorKind kind, Random *random) {
    Script script = {.goal = GOAL_FRESH_FRAME, .write_per_beat = SIZE_MAX, .read_per_beat = SIZE_MAX};
    switch (kind) {
    case VISITOR_STALLED:
    case VISITOR_SLOW:
        subscribe_to_all(&script);
        script.read_per_beat = kind == VISITOR_STALLED ? 0 : 1U << random_below(random, 10);
        script.misbehaves_s = random_unit(random) * fmin(LONGEST_STALL_S, soak->plan.seconds / 2);
        break;
    case VISITOR_VANISHING:
        script.goal = GOAL_LEAVE;
        subscribe_to_all(&script);
        converse(&script, soak, random);
        script.sent.size = 1 + random_below(random, (uint32_t)script.sent.size);
        script.read_per_beat = random_below(random, 4096);
        script.misbehaves_s = random_unit(random) * random_unit(random);
        break;
    case VISITOR_JOINING: subscribe_to_some(&script, soak, random); break;
    case VISITOR_SPLIT:
        converse(&script, soak, random);
        script.write_per_beat = 1;
        break;
    case VISITOR_GARBAGE:
        script.goal = GOAL_CLOSED;
        send_garbage(&script, random);
        break;
    case VISITOR_OVERSIZED:
        script.goal = GOAL_CLOSED;
        claim_too_much(&script, random);
        break;
    case VISITOR_MANGLED:
        script.goal = GOAL_LEAVE;
        converse(&script, soak, random);
        for (uint32_t left = 1 + random_below(random, 3); left; left--) {
            const uint32_t at = random_below(random, (uint32_t)script.sent.size);
            script.sent.data[at] = (char)random_next(random);
        }
        script.misbehaves_s = 0.2;
        break;
    case VISITOR_HTTP:
        script.goal = GOAL_LEAVE;
        script.to_http = true;
        misuse_http(&script, soak, random);
        script.misbehaves_s = 0.2;
        break;
    case VISITOR_KIND_COUNT: abort();
    }
    return script;
}
