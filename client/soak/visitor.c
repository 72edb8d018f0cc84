// A visitor has no callbacks: on each beat it writes and reads what its Script allows, on a socket that does not block.
// Once its time to misbehave is over it reads freely, until the script's goal is met or its patience runs out.
#include "client/soak/visitor.h"

#include "client/soak/observers.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

enum {
    SMALL_RECEIVE_BUFFER = 16 << 10, // so that the server soon notices a reader that lags
    READ_BYTES = 64 << 10,
    MOST_READS_PER_BEAT = 64,
};

enum { HALF_SENT_LIMIT_S = 10 }; // the server's default

struct Visitor {
    Soak *soak;
    VisitorKind kind;
    char who[32];
    Script script;
    int socket;
    size_t written;
    uint32_t writes;
    double created_s, behaves_from_s;
    double writing_s;          // how long its requests took to send, or have taken so far
    uint64_t behaved_since_us; // 0 while it misbehaves

    Text received;
    Scanner scanner;
    AtmosReplica *replica;
    uint32_t replies;
};

Visitor *visitor_create(Soak *soak, VisitorKind kind, Random *random) {
    Visitor *visitor = allocate_zeroed(1, sizeof *visitor);
    *visitor = (Visitor){.soak = soak,
                         .kind = kind,
                         .script = script_choose(soak, kind, random),
                         .socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    snprintf(visitor->who, sizeof visitor->who, "a client (%s)", visitor_kind_names[kind]);
    visitor->created_s = monotonic_s();
    visitor->behaves_from_s = visitor->created_s + visitor->script.misbehaves_s;
    if (visitor->script.goal == GOAL_FRESH_FRAME) visitor->replica = atmos_replica_create(NULL);

    setsockopt(visitor->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (visitor->script.read_per_beat != SIZE_MAX)
        setsockopt(visitor->socket, SOL_SOCKET, SO_RCVBUF, &(int){SMALL_RECEIVE_BUFFER}, sizeof(int));
    if (visitor->script.goal == GOAL_LEAVE)
        setsockopt(visitor->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
        .sin_port = htons(visitor->script.to_http ? soak->child.http.number : soak->child.rpc.number)};
    if (connect(visitor->socket, (const struct sockaddr *)&address, sizeof address) != 0 && errno != EINPROGRESS)
        soak_fail(soak, "%s could not connect: %s", visitor->who, strerror(errno));
    return visitor;
}

VisitorKind visitor_kind(const Visitor *visitor) { return visitor->kind; }

void visitor_destroy(Visitor *visitor) {
    close(visitor->socket);
    if (visitor->replica) atmos_replica_destroy(visitor->replica);
    msgpack_sbuffer_destroy(&visitor->script.sent);
    list_free(&visitor->received);
    free(visitor);
}

static void check_reply(Visitor *visitor, const char *bytes, size_t length) {
    msgpack_zone zone;
    msgpack_zone_init(&zone, 1024);
    RpcMessage message;
    Error error = {0};
    if (!rpc_unpack(bytes, length, &zone, &message, &error)) {
        soak_fail(visitor->soak, "%s got a message that is not msgpack-rpc: %s", visitor->who, error.message);
    } else if (message.kind == RPC_REPLY) {
        const uint32_t due = visitor->replies++;
        const ErrorCode wanted = due < 32 && visitor->script.forbidden >> due & 1 ? ERROR_FORBIDDEN : ERROR_NONE;
        const ErrorCode found = rpc_reply_succeeded(&message, &error) ? ERROR_NONE : error.code;
        if (message.id != due || found != wanted)
            soak_fail(visitor->soak, "%s awaited \"%s\" for request %u, and got \"%s\" for request %u", visitor->who,
                      error_code_word(wanted), due, error_code_word(found), (unsigned)message.id);
    }
    msgpack_zone_destroy(&zone);
}

static void take_messages(Visitor *visitor) {
    Text *received = &visitor->received;
    size_t taken = 0, length = 0;
    Error error = {0};
    for (;;) {
        const char *message = received->items + taken;
        const ScanResult scan =
            scan_message(&visitor->scanner, &server_message_limits, message, received->count - taken, &length, &error);
        if (scan == SCAN_REFUSED)
            soak_fail(visitor->soak, "%s got bytes that are no message: %s", visitor->who, error.message);
        if (scan != SCAN_COMPLETE) break;
        if (visitor->replies < visitor->script.requests) check_reply(visitor, message, length);
        AtmosError wrong;
        if (!atmos_replica_apply(visitor->replica, message, length, &wrong))
            note_replica_error(visitor->soak, visitor->who, &wrong);
        taken += length;
    }
    received->count -= (uint32_t)taken;
    memmove(received->items, received->items + taken, received->count);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Both are false once the server has closed the connection.
// Writes are paced by the clock, not by beats, or a busy soak would run into the limit on half-sent messages.
static bool write_some(Visitor *visitor) {
    const Script *script = &visitor->script;
    if (visitor->written < script->sent.size) visitor->writing_s = monotonic_s() - visitor->created_s;
    const double writes_due = visitor->writing_s * 1000 / BEAT_MS;
    for (; visitor->written < script->sent.size && visitor->writes < writes_due; visitor->writes++) {
        const size_t size = least(script->write_per_beat, script->sent.size - visitor->written);
        const ssize_t sent = send(visitor->socket, script->sent.data + visitor->written, size, MSG_NOSIGNAL);
        if (sent < 0) return errno == EAGAIN;
        visitor->written += (size_t)sent;
    }
    return true;
}

static bool read_some(Visitor *visitor) {
    size_t allowed = visitor->behaved_since_us ? SIZE_MAX : visitor->script.read_per_beat;
    for (unsigned reads = 0; allowed && reads < MOST_READS_PER_BEAT; reads++) {
        char bytes[READ_BYTES];
        const ssize_t size = recv(visitor->socket, bytes, least(allowed, sizeof bytes), 0);
        if (size <= 0) return size < 0 && errno == EAGAIN;
        allowed -= (size_t)size;
        if (!visitor->replica) continue;
        text_append(&visitor->received, bytes, (size_t)size);
        take_messages(visitor);
    }
    return true;
}

static bool has_fresh_frame(const Visitor *visitor) {
    const AtmosFrame *frame = atmos_replica_frame(visitor->replica);
    return frame && frame->time_us >= visitor->behaved_since_us && visitor->replies == visitor->script.requests;
}

bool visitor_beat(Visitor *visitor) {
    const Goal goal = visitor->script.goal;
    if (!write_some(visitor) || !read_some(visitor)) {
        // If the soak itself was held up in the middle of a request, the server was right to close it.
        if (goal == GOAL_FRESH_FRAME && visitor->writing_s < HALF_SENT_LIMIT_S)
            soak_fail(visitor->soak, "the server dropped %s", visitor->who);
        return false;
    }
    const double now_s = monotonic_s();
    if (!visitor->behaved_since_us) {
        if (now_s < visitor->behaves_from_s) return true;
        if (visitor->written < visitor->script.sent.size && goal != GOAL_LEAVE) return true;
        visitor->behaves_from_s = now_s;
        visitor->behaved_since_us = wall_clock_us();
    }
    if (goal == GOAL_LEAVE || (goal == GOAL_FRESH_FRAME && has_fresh_frame(visitor))) return false;
    if (now_s > visitor->behaves_from_s + PATIENCE_S)
        soak_fail(visitor->soak, "%s waited %d s for %s", visitor->who, PATIENCE_S,
                  goal == GOAL_CLOSED ? "the server to close its connection" : "a fresh frame");
    return true;
}
